package ocr

import (
	"context"
	"strings"
	"unicode"
)

// sure is the confidence above which tesseract is seldom wrong about words.
const sure = 0.85

// viewsFor lists the views that read such a line best, in the order in which to try them.
func viewsFor(line ink) []view {
	if line.w <= line.h*5/4 {
		return []view{
			{18, 1, 0.55, 1, "25", "47"},
			{18, 1, 0.55, 1, "THE", "END"},
			{18, 1, 0.55, 1, "", ""},
			{24, 1.25, 0.6, 1.5, "25", ""},
			{30, 1.1, 0.45, 1.6, "", ""},
		}
	}
	return []view{
		{18, 1, 0.55, 1, "", ""},
		{24, 1.25, 0.6, 1.5, "25", "47"},
		{20, 1.15, 0.5, 1.3, "25", ""},
		{24, 1.25, 0.6, 1.5, "", ""},
		{24, 1, 0.4, 1, "25", "47"},
	}
}

func foreignViews() []view {
	return []view{{32, 1, 0.4, 1, "", ""}, {26, 1.2, 0.4, 1.5, "", ""}, {40, 1, 0.5, 1.2, "", ""}}
}

// vote reads a line in one view after another, until the readings leave no doubt.
func vote(ctx context.Context, p *pool, language string, line ink, views []view) (Line, error) {
	var readings []Line
	pieces := line.pieces()
	for _, v := range views {
		words, err := p.read(ctx, language, v.page(line))
		if err != nil {
			return Line{}, err
		}
		reading := mend(join(v.unframe(words), hasSpace(pieces, line.h)), line, pieces)
		if readings = append(readings, reading); settled(readings) {
			break
		}
	}
	return count(readings), nil
}

// settled takes one sure reading for words, which tesseract's dictionary has checked. All else needs two.
func settled(readings []Line) bool {
	first := readings[0]
	if len(readings) == 1 {
		return first.Confidence >= sure && len(first.Text) > 3 && !strings.ContainsFunc(first.Text, unicode.IsDigit)
	}
	return count(readings).Confidence >= sure
}

// count returns the reading with the most weight. Its confidence is the best that it had,
// times its share of the weight. Readings that differ only in case are no rivals.
func count(readings []Line) (winner Line) {
	weight := func(matches func(Line) bool) (sum float64) {
		for _, r := range readings {
			if matches(r) {
				sum += r.Confidence + 0.2 // even an unsure reading is a vote
			}
		}
		return sum
	}
	total, most := weight(func(Line) bool { return true }), 0.0
	for _, r := range readings {
		alike := weight(func(o Line) bool { return strings.EqualFold(o.Text, r.Text) })
		score := alike + weight(func(o Line) bool { return o.Text == r.Text })/100 + r.Confidence/1e4
		if r.Text != "" && score > most {
			winner, most = Line{r.Text, r.Confidence * alike / total}, score
		}
	}
	return winner
}
