package main

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// inCalc is an errand that is to turn one table into another.
func inCalc(sentence, name string, before, want table) errand {
	return errand{
		sentence: sentence,
		launch:   []string{"localc " + name},
		given:    files{name: before.spreadsheet()},
		outputs:  []string{name},
		judge: func(now files, _ string) error {
			content, err := readPart(now[name], "content.xml")
			values, _ := readCells(content)
			return worst(err, progressOfAll(values, before.cells(), want.cells()))
		},
	}
}

func wholeNumber(cell string) int {
	n, _ := strconv.Atoi(cell)
	return n
}

// set_value, Ctrl+S.
func correctPrice(_ context.Context, s scene) errand {
	rows := pick(s,
		[]string{"Item,Stock,Price", "Desk lamp,14,24.5", "Floor lamp,6,79", "Bookend,40,8.25", "Wall clock,11,31", "Door mat,23,12.75"},
		[]string{"Item,Stock,Price", "Teapot,9,27", "Mug,58,6.5", "Tray,17,14.25", "Milk jug,12,11", "Sugar bowl,15,9.75", "Water jug,7,18", "Coaster,90,1.5"})
	row, price := pick(s, 2, 6), pick(s, "84.95", "19.45")
	want := tableOf(rows...)
	want[row][2] = price
	sentence := fmt.Sprintf("In prices.ods, change the price of the %s to %s, and save it.", strings.ToLower(want[row][0]), price)
	return inCalc(sentence, "prices.ods", tableOf(rows...), want)
}

// Data, Sort, the first key, the second, its direction, OK, Ctrl+S.
func sortStaff(_ context.Context, s scene) errand {
	before := tableOf("Name,Department,Office,Salary")
	names := strings.Fields("Imani Boris Chen Dalia Emeka Farah Goran Hana Arjun Jonas Keiko Luis Mirela Noor Oskar Priya Quentin Rosa")
	for i, name := range names[:pick(s, 15, 18)] {
		department := []string{"Sales", "Finance", "Support", "Design"}[(i*i+i/2+s.seed)%4]
		before = append(before, []string{name, department, []string{"Oslo", "Leeds", "Porto"}[(i+s.seed)%3], strconv.Itoa(38000 + (i*7+s.seed*5)%19*1250)})
	}
	column, sign := pick(s, 1, 2), pick(s, -1, 1)
	want := slices.Clone(before)
	slices.SortFunc(want[1:], func(a, b []string) int {
		return cmp.Or(cmp.Compare(a[column], b[column]), sign*cmp.Compare(wholeNumber(a[3]), wholeNumber(b[3])))
	})
	sentence := fmt.Sprintf("Sort the people in staff.ods by %s from A to Z, and within each by salary with the %s first. Then save it.",
		strings.ToLower(before[0][column]), pick(s, "highest", "lowest"))
	return inCalc(sentence, "staff.ods", before, want)
}

// Three times to the next page, focus, type the rows, Ctrl+S.
func enterInvoices(_ context.Context, s scene) errand {
	invoices := pick(s,
		tableOf("K-2207,Marsh Timber,410", "K-2215,Elm Street Print,1265", "K-2231,Vega Couriers,85", "K-2240,Marsh Timber,730"),
		tableOf("R-5102,Pinto Glass,955", "R-5118,Ashby Cleaning,140", "R-5123,Lund Electric,2310", "R-5139,Pinto Glass,65", "R-5144,Tern Travel,580"))
	entered := pick(s, 1, 0)
	before := pick(s,
		tableOf("Invoice,Supplier,Amount due", "K-2188,Vega Couriers,54"),
		tableOf("Invoice,Supplier,Amount due", "R-5077,Tern Travel,372", "R-5090,Lund Electric,1188"))
	var pages [][]string
	var missing table
	for i, invoice := range invoices {
		net := wholeNumber(invoice[2])
		row := []string{invoice[0], invoice[1], strconv.Itoa(net + net/5)}
		pages = append(pages, []string{invoice[1], "Invoice " + invoice[0], "", fmt.Sprintf("Goods and services: %d.00", net), fmt.Sprintf("VAT at 20%%: %d.00", net/5), "Amount due: " + row[2] + ".00"})
		if i == entered {
			before = append(before, row)
		} else {
			missing = append(missing, row)
		}
	}
	name, ledger := pick(s, "march.pdf", "october.pdf"), "ledger.ods"
	sentence := fmt.Sprintf("Some of the invoices in %s are not yet in %s. Add those below the last row, in the order of the PDF, and save it.", name, ledger)
	e := inCalc(sentence, ledger, before, slices.Concat(before, missing))
	e.given[name], e.launch = pdf(pages), append(e.launch, "qpdfview "+name)
	return e
}

// Type the column; Insert Chart, the type, Data Range, set it, Chart Elements, type the title with Enter; Ctrl+S.
func salesChart(_ context.Context, s scene) errand {
	rows := pick(s,
		[]string{"Region,Spring,Summer,Autumn", "North,120,185,140", "South,210,260,195", "East,95,130,88", "West,160,172,201"},
		[]string{"Product,January,February,March", "Bikes,34,41,77", "Helmets,52,48,90", "Locks,61,39,58", "Lights,83,66,45", "Pumps,19,24,37"})
	before, want := tableOf(rows...), tableOf(rows...)
	want[0] = append(want[0], "Total")
	for y, row := range before[1:] {
		want[y+1] = append(want[y+1], strconv.Itoa(wholeNumber(row[1])+wholeNumber(row[2])+wholeNumber(row[3])))
	}
	const name = "sales.ods"
	title, subject := pick(s, "Sales by region", "First quarter"), strings.ToLower(before[0][0])
	e := inCalc(fmt.Sprintf("In %s, add a column \"Total\" on the right, with formulas that sum each row. Then add a %s chart titled %q that shows only the total of each %s, labelled by %[4]s, and save.",
		name, pick(s, "pie", "line"), title, subject), name, before, want)
	judgeValues := e.judge
	e.judge = func(now files, answer string) error {
		content, err := readPart(now[name], "content.xml")
		verdicts := []error{err, judgeValues(now, answer)}
		values, formulas := readCells(content)
		for y := 1; y < len(want); y++ {
			if total := address(4, y); values[total] != "" && !strings.Contains(formulas[total], "[") {
				verdicts = append(verdicts, fmt.Errorf("%s is not worked out from other cells", total))
			}
		}
		charts := content.all("object")
		if len(charts) != 1 {
			return worst(append(verdicts, progress("the number of charts", len(charts), 0, 1))...)
		}
		chart, err := readPart(now[name], strings.TrimPrefix(charts[0].attribute("href"), "./")+"/content.xml")
		var plotted []string
		for _, series := range chart.all("series") {
			plotted = append(plotted, series.attribute("values-cell-range-address"))
		}
		return worst(append(verdicts, err,
			progress("the chart's type", chart.first("series").attribute("class"), "", pick(s, "chart:circle", "chart:line")),
			progress("the chart's title", chart.first("title").text(), "", title),
			progress("the chart's data", strings.Join(plotted, " "), "", fmt.Sprintf("Sheet1.E2:Sheet1.E%d", len(want))),
			progress("the chart's labelling", chart.first("categories").attribute("cell-range-address"), "", fmt.Sprintf("Sheet1.A2:Sheet1.A%d", len(want))))...)
	}
	return e
}

// For each heading a click and Ctrl+1; Alt+Shift+P, Page, Landscape, OK; Ctrl+S.
func formatReport(_ context.Context, s scene) errand {
	name := pick(s, "report.odt", "plan.odt")
	paragraphs := pick(s,
		[]string{"This report covers the move to the new warehouse.", "Findings", "Orders now leave a day earlier.", "Heating costs more than we planned.", "Next steps", "We will ask for three quotes for insulation."},
		[]string{"The garden club meets on the first Monday of each month.", "Guests are welcome.", "Spring planting", "Beans and peas go in after the last frost.", "Budget", "Seeds and tools come to 340 euros.", "The rest is kept for repairs."})
	headings := pick(s, []string{"Findings", "Next steps"}, []string{"Spring planting", "Budget"})
	var body string
	before, want := map[string]string{}, map[string]string{}
	for i, text := range paragraphs {
		body += "<text:p>" + text + "</text:p>"
		before[paragraphName(i)], want[paragraphName(i)] = text, text
		if slices.Contains(headings, text) {
			want[paragraphName(i)] = "heading 1: " + text
		}
	}
	return errand{
		sentence: fmt.Sprintf("In %s, make the lines %q and %q first-level headings, turn the page to landscape, and save it.", name, headings[0], headings[1]),
		launch:   []string{"lowriter " + name},
		given:    files{name: odf("text", "", body)},
		outputs:  []string{name},
		judge: func(now files, _ string) error {
			content, contentErr := readPart(now[name], "content.xml")
			styles, stylesErr := readPart(now[name], "styles.xml")
			return worst(contentErr, stylesErr, progressOfAll(readParagraphs(content), before, want),
				progress("the orientation", orientation(content, styles), "portrait", "landscape"))
		},
	}
}

func paragraphName(index int) string { return fmt.Sprint("paragraph ", index+1) }

func readParagraphs(content element) map[string]string {
	paragraphs := map[string]string{}
	for i, paragraph := range content.all("p", "h") {
		paragraphs[paragraphName(i)] = paragraph.text()
		if paragraph.name == "h" {
			paragraphs[paragraphName(i)] = "heading " + paragraph.attribute("outline-level") + ": " + paragraph.text()
		}
	}
	return paragraphs
}

// orientation is the first page's, whether its style was changed or another style was applied.
func orientation(content, styles element) string {
	pageStyle := content.defined("style", content.first("p").attribute("style-name")).attribute("master-page-name")
	layout := styles.defined("master-page", cmp.Or(pageStyle, "Standard")).attribute("page-layout-name")
	return cmp.Or(styles.defined("page-layout", layout).first("page-layout-properties").attribute("print-orientation"), "portrait")
}
