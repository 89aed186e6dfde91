package ocr

import (
	"encoding/xml"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

// A word is as tesseract reports it.
type word struct {
	text       string
	confidence float64
}

// nextPage reads no further than the end of a page, which hOCR, unlike tesseract's other formats, marks.
func nextPage(hocr *xml.Decoder) ([]word, error) {
	for {
		token, err := hocr.Token()
		if err != nil {
			return nil, err
		}
		if start, ok := token.(xml.StartElement); ok && start.Name.Local == "div" {
			return decodePage(hocr, start)
		}
	}
}

func decodePage(hocr *xml.Decoder, start xml.StartElement) (words []word, err error) {
	var page struct {
		Words []struct {
			Title string `xml:"title,attr"`
			Text  string `xml:",chardata"`
		} `xml:"div>p>span>span"`
	}
	if err := hocr.DecodeElement(&page, &start); err != nil {
		return nil, err
	}
	for _, span := range page.Words {
		w := word{text: strings.TrimSpace(span.Text)}
		_, percent, _ := strings.Cut(span.Title, "x_wconf ")
		if _, err := fmt.Sscanf(percent, "%f", &w.confidence); err != nil {
			return nil, fmt.Errorf("a word is described as %q", span.Title)
		}
		if w.confidence /= 100; w.text != "" {
			words = append(words, w)
		}
	}
	return words, nil
}

// join makes a line of words. Its confidence is halfway between their mean and their worst.
// Tesseract cuts Chinese into words too, so a space is put between it and Latin only if the line has gaps.
func join(words []word, gaps bool) Line {
	if len(words) == 0 {
		return Line{}
	}
	var text strings.Builder
	sum, worst := 0.0, 1.0
	for i, w := range words {
		if i > 0 && spaced(words[i-1], w, gaps) {
			text.WriteByte(' ')
		}
		text.WriteString(w.text)
		sum, worst = sum+w.confidence, min(worst, w.confidence)
	}
	return Line{text.String(), (sum/float64(len(words)) + worst) / 2}
}

func spaced(a, b word, gaps bool) bool {
	last, _ := utf8.DecodeLastRuneInString(a.text)
	first, _ := utf8.DecodeRuneInString(b.text)
	if unspaced(last) != unspaced(first) {
		return gaps && !unicode.IsPunct(last) && !unicode.IsPunct(first)
	}
	return !unspaced(last)
}

// unspaced reports whether r is of a script that is written without spaces, or is its punctuation.
func unspaced(r rune) bool {
	return unicode.In(r, unicode.Han, unicode.Hiragana, unicode.Katakana) || strings.ContainsRune("ー、。，：；！？（）《》「」【】", r)
}
