package main

import (
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"path"
	"slices"
	"text/tabwriter"
	"time"

	"github.com/runtask/runtask/internal/excerpt"
)

// A tally sums up runs.
type tally struct {
	runs, successes, falselyCompleted int
	replayed, replayedWrongly         int
	actions, calls, input, output     int
	time, modelTime                   time.Duration
	// Of the successes alone: their actions, and the fewest that would have done.
	spent, fewest int
}

func (s *tally) add(t task, o outcome) {
	count := func(counter *int, holds bool) {
		if holds {
			*counter++
		}
	}
	s.runs++
	count(&s.successes, o.isSuccess())
	count(&s.falselyCompleted, o.isFalselyCompleted())
	count(&s.replayed, o.isReplayed())
	count(&s.replayedWrongly, o.isReplayedWrongly())
	r := o.Result
	s.actions, s.calls, s.input, s.output = s.actions+o.actions(), s.calls+r.ModelCalls, s.input+r.Tokens.Input, s.output+r.Tokens.Output
	s.time, s.modelTime = s.time+r.Time.Total, s.modelTime+r.Time.Model
	if o.isSuccess() {
		s.spent, s.fewest = s.spent+o.actions(), s.fewest+t.fewest
	}
}

const columns = "success\tfalse completed\tsteps\tcalls\ttokens in\tout\ttime\twithout the model"

func (s *tally) String() string {
	return fmt.Sprintf("%d of %d\t%d\t%d\t%d\t%d\t%d\t%.0fs\t%.1fs", s.successes, s.runs, s.falselyCompleted,
		s.actions, s.calls, s.input, s.output, s.time.Seconds(), (s.time - s.modelTime).Seconds())
}

// printTable prints each run that has been made, and the sums for each group: first runs, and then replays.
func printTable(w io.Writer, e examiner, tasks []task) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	for _, part := range []struct {
		seed    int
		heading string
		more    func(*tally) string
	}{
		{firstSeed, "FIRST RUN\t" + columns + "\tsteps over fewest", func(s *tally) string {
			return fmt.Sprintf("%d/%d = %.2f", s.spent, s.fewest, float64(s.spent)/float64(max(1, s.fewest)))
		}},
		{replaySeed, "REPLAY\t" + columns + "\treplayed\thanded over\twrong", func(s *tally) string {
			return fmt.Sprintf("%d\t%d\t%d", s.replayed, s.runs-s.replayed-s.replayedWrongly, s.replayedWrongly)
		}},
	} {
		fmt.Fprintln(table, part.heading+"\t")
		sums := map[string]*tally{}
		for _, t := range tasks {
			o, err := e.load(t, part.seed)
			if errors.Is(err, fs.ErrNotExist) {
				continue
			} else if err != nil {
				return fmt.Errorf("%s: %w", t.id(), err)
			}
			var alone tally
			alone.add(t, o)
			fmt.Fprintf(table, "%s\t%s\t%s\t%s %s\n", t.id(), &alone, part.more(&alone), cmp.Or(string(o.Result.Reason), "completed"), excerpt.Cut(o.Amiss, 80))
			group := path.Dir(t.id())
			sums[group] = cmp.Or(sums[group], &tally{})
			sums[group].add(t, o)
		}
		for _, group := range slices.Sorted(maps.Keys(sums)) {
			fmt.Fprintf(table, "ALL %s\t%s\t%s\t\n", group, sums[group], part.more(sums[group]))
		}
		fmt.Fprintln(table)
	}
	return table.Flush()
}
