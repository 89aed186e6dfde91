# Removes the private desktop in the folder $1 once standard input closes, which
# it does however the owner ends. The owner writes two lines as it learns them:
# the desktop's process group, and the display's socket.
trap '' HUP INT TERM
dir=$1
read -r group
read -r socket
while read -r _; do :; done

# A program that left the group is known by the environment it inherited from us.
signal_all() {
	[ -n "$group" ] && kill -s "$1" -- "-$group"
	for environ in $(grep -lszxF "XDG_RUNTIME_DIR=$dir/run" /proc/[0-9]*/environ); do
		pid=${environ#/proc/}
		kill -s "$1" "${pid%/environ}"
	done
}

# Xvfb removes its own socket, if it is asked and given a moment.
signal_all TERM
signal_all CONT
tries=100
while [ -S "$socket" ] && kill -s 0 "$group" && [ $((tries -= 1)) -gt 0 ]; do sleep 0.01; done
signal_all KILL

# A dying app may still write a file, or leave a folder that it made read-only.
for _ in 1 2 3 4 5; do
	rm -rf "$dir" && exit 0
	chmod -R u+rwx "$dir"
	sleep 0.1
done
exit 1
