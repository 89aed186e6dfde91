package ocr

import (
	"context"
	"image"
	"slices"
	"strings"
	"unicode"
)

// decipher reads one line: by its shape if that is enough, or else in each language.
func decipher(ctx context.Context, p *pool, languages []string, line ink) (Line, error) {
	line = line.withoutUnderlines()
	line = line.cut(line.extent(line.bounds(), faint))
	if line.w == 0 {
		return Line{}, nil
	}
	if sign := signOf(line); sign != "" {
		return Line{sign, 0.9}, nil
	}
	best, err := readForeign(ctx, p, languages, line)
	if err != nil {
		return Line{}, err
	}
	latin := languages[0]
	if slices.Contains(languages, english) {
		latin = english
	}
	if best.Confidence < sure || line.w < 2*line.h {
		plain, err := vote(ctx, p, latin, line, viewsFor(line))
		if err != nil {
			return Line{}, err
		}
		// English reads Öffnen as Offnen with no doubt at all, so a letter that it lacks counts for something.
		if best.Text == "" || plain.Confidence > best.Confidence+0.1 || line.w < line.h*5/4 && plain.Confidence >= sure {
			best = plain
		}
	}
	if isIcon(line, best.Text) {
		best.Confidence /= 3
	}
	return rereadBrackets(ctx, p, latin, line, best)
}

// readForeign returns the surest reading that has a letter which English lacks, if there is one.
func readForeign(ctx context.Context, p *pool, languages []string, line ink) (best Line, err error) {
	isForeign := func(r rune) bool { return r > unicode.MaxASCII && unicode.IsLetter(r) }
	for _, language := range languages {
		if language == english || line.w < 10 { // too narrow for 了 or 工, so it is 7 or 1
			continue
		}
		reading, err := vote(ctx, p, language, line, foreignViews())
		if err != nil {
			return Line{}, err
		}
		if strings.ContainsFunc(reading.Text, isForeign) && reading.Confidence > best.Confidence {
			best = reading
		}
	}
	return best, nil
}

// rereadBrackets mends the access key that ends a Chinese label, as in 文件(F). The Chinese data takes F) for P) or 有.
func rereadBrackets(ctx context.Context, p *pool, latin string, line ink, reading Line) (Line, error) {
	label, key, found := strings.Cut(reading.Text, "(")
	if !found || len(key) > len("有)...") || !strings.ContainsFunc(label, unspaced) {
		return reading, nil
	}
	for _, piece := range slices.Backward(line.pieces()) {
		rest := line.w - piece.Min.X
		if rest < line.h*3/4 || rest > 3*line.h || piece.Dx()*5 > line.h*2 || piece.Dy()*3 < line.h*2 {
			continue // not an opening bracket
		}
		end := line.cut(line.extent(image.Rect(piece.Min.X, 0, line.w, line.h), faint))
		again, err := vote(ctx, p, latin, end, viewsFor(end))
		if err != nil {
			return Line{}, err
		}
		if strings.HasPrefix(again.Text, "(") && strings.Index(again.Text, ")") == 2 {
			return Line{label + again.Text, max(reading.Confidence, (again.Confidence+reading.Confidence)/2)}, nil // the doubt was of the key
		}
	}
	return reading, nil
}
