#!/bin/sh
# Replays the calculator example with two numbers. Usage: demo.sh RUN-TASK LEFT RIGHT
set -eu
cd "$(dirname "$0")/.."

for number in "$2" "$3"; do
	case $number in
	'' | *[!0-9]* | 0?* | ???????*) echo "LEFT and RIGHT are whole numbers of up to six digits, and not \"$number\"" >&2 && exit 2 ;;
	esac
done

"$1" goal examples/replay/multiply.yaml --headless --frozen --var left="$2" --var right="$3" --var product=$(($2 * $3))
cat <<END

The calculator shows $(($2 * $3)). This was a replay, and no model was asked: a model worked the task out
once, with 23 and 19, and its steps are in examples/replay/multiply.recipe.yaml.

  make demo LEFT=365 RIGHT=24   replays it with other numbers
  bin/run-task setup            gets a model, for new tasks
END
