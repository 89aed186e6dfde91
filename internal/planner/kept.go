package planner

import (
	"fmt"
	"sort"
	"strings"

	"github.com/runtask/runtask/internal/excerpt"
)

// Kept is the text that a read has kept under a name.
type Kept struct{ Name, Text string }

// describeKept shows every name, most of what was read last, and the start of the rest.
// Where that takes more than limit bytes, the longest texts are cut to an equal share.
func describeKept(kept []Kept, limit int) []string {
	const mostOfLast, mostOfOthers = 4000, 600
	within := func(share int) (lines []string) {
		for i, k := range kept {
			if i < len(kept)-1 {
				lines = append(lines, k.describe(min(share, mostOfOthers)))
			} else {
				lines = append(lines, k.describe(share))
			}
		}
		return lines
	}
	return within(sort.Search(mostOfLast, func(share int) bool { return len(strings.Join(within(share+1), "\n")) > limit }))
}

func (k Kept) describe(shown int) string {
	const mostOfEnd, worthAnEnd = 200, 100
	line := excerpt.Quote(k.Name, 60) + " = " + excerpt.Quote(k.Text, shown)
	if shown < worthAnEnd || len(excerpt.Head(k.Text, shown)) == len(k.Text) {
		return line
	}
	runes := []rune(k.Text)
	end := string(runes[len(runes)-min(shown/3, mostOfEnd):])
	return line + fmt.Sprintf(" (%d lines in all, which end with %s)", strings.Count(k.Text, "\n")+1, excerpt.Quote(end, mostOfEnd))
}
