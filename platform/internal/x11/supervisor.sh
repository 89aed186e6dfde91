# Removes the private desktop in the folder $1 once standard input closes, which
# it does however the owner ends, and any lease has run out. The owner writes two
# lines as it learns them: the desktop's process group, and the display's socket.
trap '' HUP INT TERM
dir=$1
read -r group
read -r socket
while read -r _; do :; done

# The lease is counted down, so that neither the clock nor a suspended machine ends it.
last=
while read -r seconds stamp <"$dir/lease"; do
	[ "$stamp" = "$last" ] || left=$((seconds * 4))
	last=$stamp
	[ $((left -= 1)) -ge 0 ] || break
	sleep 0.25
done
rm -f "$dir/entrance"

# A program that left the group is known by the environment it inherited from us.
members() {
	grep -lszxF "XDG_RUNTIME_DIR=$dir/run" /proc/[0-9]*/environ | cut -d/ -f3
}

signal_all() {
	[ -n "$group" ] && kill -s "$1" -- "-$group"
	for pid in $(members); do kill -s "$1" "$pid"; done
}

# LibreOffice listens in /tmp whatever TMPDIR says, and does not tidy up when it is ended.
for pid in $(members); do readlink "/proc/$pid/fd/"*; done | awk '
	FILENAME == "-" { ours[$0] }
	$8 ~ "^/tmp/OSL_PIPE_[A-Za-z0-9_]*$" && ("socket:[" $7 "]") in ours { print $8 }
' - /proc/net/unix | xargs rm -f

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
