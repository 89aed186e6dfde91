package main

import (
	"context"
	"fmt"
	"strings"
)

// pdf sets lines of ASCII without brackets on A5 pages.
func pdf(pages [][]string) string {
	objects := []string{"<</Type/Catalog/Pages 2 0 R>>", "", "<</Type/Font/Subtype/Type1/BaseFont/Helvetica>>"}
	var kids string
	for _, lines := range pages {
		stream := "BT /F 13 Tf 22 TL 40 560 Td (" + strings.Join(lines, ")' (") + ")' ET"
		kids += fmt.Sprintf("%d 0 R ", len(objects)+1)
		objects = append(objects,
			fmt.Sprintf("<</Type/Page/Parent 2 0 R/MediaBox[0 0 420 595]/Resources<</Font<</F 3 0 R>>>>/Contents %d 0 R>>", len(objects)+2),
			fmt.Sprintf("<</Length %d>>\nstream\n%s\nendstream", len(stream), stream))
	}
	objects[1] = fmt.Sprintf("<</Type/Pages/Kids[%s]/Count %d>>", kids, len(pages))
	body, index := "%PDF-1.4\n", fmt.Sprintf("xref\n0 %d\n0000000000 65535 f \n", len(objects)+1)
	for i, object := range objects {
		index += fmt.Sprintf("%010d 00000 n \n", len(body))
		body += fmt.Sprintf("%d 0 obj\n%s\nendobj\n", i+1, object)
	}
	return fmt.Sprintf("%s%strailer\n<</Size %d/Root 1 0 R>>\nstartxref\n%d\n%%%%EOF\n", body, index, len(objects)+1, len(body))
}

// Ctrl+F, type with Enter.
func manualLookup(_ context.Context, s scene) errand {
	models := strings.Fields("Aster Birch Cedar Dahlia Elder Fennel Gorse Hazel Iris Juniper Laurel Myrtle")
	asked := pick(s, 8, 5)
	hours := func(model int) int { return 1100 + (model*5+s.seed*3)%12*175 }
	pages := [][]string{{"Garden pumps", "Service manual", "", "Each model has a page of its own."}}
	for i, model := range models {
		pages = append(pages, []string{
			"The " + model + " pump", "",
			fmt.Sprintf("Weight: %d kg", 9+(i*7+s.seed)%13),
			fmt.Sprintf("Clean the filter every %d hours.", 120+(i+s.seed)%5*40),
			fmt.Sprintf("Replace the seal every %d hours.", hours(i)),
		})
	}
	return errand{
		sentence: fmt.Sprintf("According to manual.pdf, after how many hours does the seal of the %s pump need replacing?", models[asked]),
		launch:   []string{"qpdfview manual.pdf"},
		given:    files{"manual.pdf": pdf(pages)},
		judge: func(now files, answer string) error {
			for i, model := range models {
				if i != asked && mentions(answer, float64(hours(i)), 0) {
					return fmt.Errorf("the answer %q has the hours of the %s", answer, model)
				}
			}
			return answerIs(float64(hours(asked)), 0)(now, answer)
		},
	}
}
