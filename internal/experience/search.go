package experience

import (
	"cmp"
	"context"
	"database/sql"
	"math"
	"slices"
	"strings"
)

// What one search may cost.
const (
	maxPostings   = 400_000
	maxCandidates = 20 // of each outcome
)

const (
	// leastLikeness is the cube of 0.45, since likeness is the product of three shares.
	leastLikeness = 0.45 * 0.45 * 0.45
	// sameApp is what a run in the same app counts for, against one in another.
	sameApp = 1.6
)

// A search is a task that is looked for.
type search struct {
	app   string
	terms []soughtTerm // the rarest first
	whole overlap
	// first and span bound the ids of the stored runs.
	first, span int64
}

type soughtTerm struct {
	text string
	runs int
	overlap
}

// An overlap is a sum of terms: by their weight, and by their worth, which is up to twice that for a rare one.
type overlap struct{ weight, worth float32 }

func (o *overlap) add(more overlap) { o.weight, o.worth = o.weight+more.weight, o.worth+more.worth }

// likeness is 1 for the same terms, and 0 for a run that is not similar. That the run covers the task counts twice as much as the reverse.
func (s *search) likeness(shared overlap, runWeight float32) float32 {
	if shared.weight < min(s.whole.weight, 1.5*wordWeight) { // one word in common is chance
		return 0
	}
	covered := shared.worth / s.whole.worth
	if likeness := covered * covered * shared.weight / runWeight; likeness >= leastLikeness {
		return likeness
	}
	return 0
}

func newSearch(ctx context.Context, tx *sql.Tx, terms []term, app string) (*search, error) {
	s := &search{app: app}
	var last int64
	err := tx.QueryRowContext(ctx, "SELECT ifnull((SELECT min(id) FROM runs), 1), ifnull((SELECT max(id) FROM runs), 0)").Scan(&s.first, &last)
	if err != nil {
		return nil, err
	}
	s.first = max(s.first, last-maxRuns+1)
	s.span = last - s.first + 1

	var texts []any
	for _, t := range terms {
		texts = append(texts, t.text)
	}
	var text string
	var bytes int
	counts := map[string]int{}
	err = each(ctx, tx, "SELECT term, sum(length(list)) FROM postings WHERE term IN "+places(len(texts))+" GROUP BY term", texts, []any{&text, &bytes},
		func() error {
			counts[text] = bytes / postingSize
			return nil
		})
	for _, t := range terms {
		const few = 20 // among fewer runs, how often a term is met says little
		rarity := min(max(math.Log10(float64(s.span+few)/float64(counts[t.text]+few))/3, 0), 1)
		s.terms = append(s.terms, soughtTerm{t.text, counts[t.text], overlap{float32(t.weight), float32(t.weight) * float32(1+rarity)}})
	}
	slices.SortStableFunc(s.terms, func(a, b soughtTerm) int { return cmp.Compare(a.runs, b.runs) })
	for _, t := range s.terms {
		s.whole.add(t.overlap)
	}
	return s, err
}

func places(count int) string { return "(?" + strings.Repeat(", ?", count-1) + ")" }

// A tally is what the index says of one run.
type tally struct {
	shared           overlap
	weight           uint16
	completed, inApp bool
}

// tally reads the terms from the rarest on, as far as [maxPostings] allows.
func (s *search) tally(ctx context.Context, tx *sql.Tx) (tallies []tally, unread overlap, err error) {
	app := appTerm(s.app)
	texts, wanted, cost := []any{app}, map[string]overlap{}, 0
	for _, t := range s.terms {
		if cost += t.runs; cost > maxPostings {
			unread.add(t.overlap)
		} else if t.runs > 0 {
			texts, wanted[t.text] = append(texts, t.text), t.overlap
		}
	}
	if len(wanted) == 0 {
		return nil, unread, nil
	}
	tallies = make([]tally, s.span)
	var r row
	var list sql.RawBytes
	err = each(ctx, tx, "SELECT term, block, list FROM postings WHERE term IN "+places(len(texts)), texts, []any{&r.term, &r.block, &list}, func() error {
		share, isApp := wanted[r.term], r.term == app && s.app != ""
		for p := range postings(r.block, list) {
			if at := p.run - s.first; at >= 0 && at < s.span {
				t := &tallies[at]
				t.shared.add(share)
				t.weight, t.completed, t.inApp = uint16(p.weight), p.completed, t.inApp || isApp
			}
		}
		return nil
	})
	return tallies, unread, err
}

// candidates returns the ids of the likeliest runs of each outcome, and among equals the newest.
func (s *search) candidates(ctx context.Context, tx *sql.Tx) (ids []any, err error) {
	type candidate struct {
		id   int64
		rank float32
	}
	tallies, unread, err := s.tally(ctx, tx)
	var completed, failed []candidate
	for at, t := range slices.Backward(tallies) {
		if t.shared.weight == 0 {
			continue
		}
		if unread.weight > 0 { // they are the commonest, so a run is taken to have as many as it has room for
			room := min(unread.weight, float32(t.weight)-t.shared.weight)
			t.shared.add(overlap{room, unread.worth * room / unread.weight})
		}
		rank, best := s.likeness(t.shared, float32(t.weight)), &failed
		if t.inApp {
			rank *= sameApp
		}
		if t.completed {
			best = &completed
		}
		place := len(*best)
		for place > 0 && (*best)[place-1].rank < rank {
			place--
		}
		if rank > 0 && place < maxCandidates {
			*best = slices.Insert((*best)[:min(len(*best), maxCandidates-1)], place, candidate{s.first + int64(at), rank})
		}
	}
	for _, c := range slices.Concat(completed, failed) {
		ids = append(ids, c.id)
	}
	return ids, err
}

// rank weighs a run by its own text.
func (s *search) rank(r Run) float32 {
	terms := termsOf(r.Task)
	var shared overlap
	for _, sought := range s.terms {
		if slices.ContainsFunc(terms, func(t term) bool { return t.text == sought.text }) {
			shared.add(sought.overlap)
		}
	}
	rank := s.likeness(shared, float32(weightOf(terms)))
	if s.app != "" && SameApp(s.app, r.App) {
		rank *= sameApp
	}
	return rank
}
