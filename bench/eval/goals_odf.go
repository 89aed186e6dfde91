package main

import (
	"archive/zip"
	"encoding/xml"
	"errors"
	"fmt"
	"hash/crc32"
	"html"
	"io"
	"io/fs"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// zipped packs files without compression, and in reverse order, since ODF wants its mimetype first and plain.
func zipped(content files) string {
	var packed strings.Builder
	archive := zip.NewWriter(&packed)
	for _, name := range slices.Backward(slices.Sorted(maps.Keys(content))) {
		data := []byte(content[name])
		// Writing to memory does not fail. Only a raw entry has its size in front, which LibreOffice insists on.
		w, _ := archive.CreateRaw(&zip.FileHeader{
			Name: name, ReaderVersion: 20, ModifiedDate: 46<<9 | 1<<5 | 1, //nolint:staticcheck // a raw entry ignores Modified
			CRC32: crc32.ChecksumIEEE(data), CompressedSize64: uint64(len(data)), UncompressedSize64: uint64(len(data)),
		})
		_, _ = w.Write(data)
	}
	_ = archive.Close()
	return packed.String()
}

// odf makes a document of a kind, "text" or "spreadsheet".
func odf(kind, styles, body string) string {
	const space = "urn:oasis:names:tc:opendocument:xmlns:"
	mime := "application/vnd.oasis.opendocument." + kind
	return zipped(files{
		"mimetype": mime,
		"META-INF/manifest.xml": fmt.Sprintf(`<m:manifest xmlns:m="%smanifest:1.0" m:version="1.2">
<m:file-entry m:full-path="/" m:media-type="%s"/><m:file-entry m:full-path="content.xml" m:media-type="text/xml"/></m:manifest>`, space, mime),
		"content.xml": fmt.Sprintf(`<office:document-content office:version="1.2" xmlns:office="%[1]soffice:1.0"
xmlns:table="%[1]stable:1.0" xmlns:text="%[1]stext:1.0" xmlns:style="%[1]sstyle:1.0">
<office:automatic-styles>%[3]s</office:automatic-styles><office:body><office:%[2]s>%[4]s</office:%[2]s></office:body>
</office:document-content>`, space, kind, styles, body),
	})
}

// A table is rows of cells. Numbers are written in their shortest form.
type table [][]string

// tableOf splits rows at commas.
func tableOf(rows ...string) (t table) {
	for _, row := range rows {
		t = append(t, strings.Split(row, ","))
	}
	return t
}

func (t table) spreadsheet() string {
	body := `<table:table table:name="Sheet1"><table:table-column table:style-name="wide" table:number-columns-repeated="6"/>`
	for _, row := range t {
		body += "<table:table-row>"
		for _, cell := range row {
			value := `office:value-type="string"`
			if _, err := strconv.ParseFloat(cell, 64); err == nil {
				value = `office:value-type="float" office:value="` + cell + `"`
			}
			body += "<table:table-cell " + value + "><text:p>" + html.EscapeString(cell) + "</text:p></table:table-cell>"
		}
		body += "</table:table-row>"
	}
	return odf("spreadsheet", `<style:style style:name="wide" style:family="table-column"><style:table-column-properties style:column-width="3.6cm"/></style:style>`, body+"</table:table>")
}

// cells has values by address, such as "B7".
type cells map[string]string

func address(column, row int) string { return fmt.Sprintf("%c%d", 'A'+column, row+1) }

func (t table) cells() cells {
	all := cells{}
	for y, row := range t {
		for x, cell := range row {
			all[address(x, y)] = cell
		}
	}
	return all
}

// readCells returns what the sheets hold. A number that was stored as text has an apostrophe in front, as in Calc.
func readCells(content element) (values, formulas cells) {
	values, formulas = cells{}, cells{}
	y := 0
	for _, row := range content.all("table-row") {
		for range min(row.count("number-rows-repeated"), 1000) {
			x := 0
			for _, cell := range row.all("table-cell") {
				for range min(cell.count("number-columns-repeated"), 26) {
					if value := cell.value(); value != "" {
						values[address(x, y)], formulas[address(x, y)] = value, cell.attribute("formula")
					}
					x++
				}
			}
			y++
		}
	}
	return values, formulas
}

// An element is one of an XML file, or with no name, a run of text. Name spaces are ignored.
type element struct {
	name, characters string
	attributes       []xml.Attr
	children         []element
}

// readPart parses one XML file of a document. A part that is not there is empty.
func readPart(document, name string) (element, error) {
	archive, err := zip.NewReader(strings.NewReader(document), int64(len(document)))
	if err != nil {
		return element{}, fmt.Errorf("the document is gone, or in another format: %w", err)
	}
	part, err := archive.Open(name)
	if errors.Is(err, fs.ErrNotExist) {
		return element{}, nil
	} else if err != nil {
		return element{}, err
	}
	defer part.Close()
	return readElement(xml.NewDecoder(part), xml.StartElement{})
}

func readElement(decoder *xml.Decoder, start xml.StartElement) (element, error) {
	e := element{name: start.Name.Local, attributes: start.Attr}
	for {
		token, err := decoder.Token()
		if errors.Is(err, io.EOF) {
			return e, nil
		} else if err != nil {
			return e, err
		}
		switch token := token.(type) {
		case xml.StartElement:
			child, err := readElement(decoder, token)
			if err != nil {
				return e, err
			}
			e.children = append(e.children, child)
		case xml.CharData:
			e.children = append(e.children, element{characters: string(token)})
		case xml.EndElement:
			return e, nil
		}
	}
}

// all returns the outermost elements within it that have one of the names.
func (e element) all(names ...string) (found []element) {
	for _, child := range e.children {
		if slices.Contains(names, child.name) {
			found = append(found, child)
		} else {
			found = append(found, child.all(names...)...)
		}
	}
	return found
}

// first is empty if there is no such element.
func (e element) first(name string) element { return append(e.all(name), element{})[0] }

// defined returns the element that has a name attribute, as styles do.
func (e element) defined(kind, name string) element {
	for _, candidate := range e.all(kind) {
		if candidate.attribute("name") == name {
			return candidate
		}
	}
	return element{}
}

func (e element) attribute(name string) string {
	for _, a := range e.attributes {
		if a.Name.Local == name {
			return a.Value
		}
	}
	return ""
}

func (e element) count(attribute string) int {
	n, _ := strconv.Atoi(e.attribute(attribute))
	return max(n, 1)
}

func (e element) text() string {
	text := e.characters
	for _, child := range e.children {
		text += child.text()
	}
	return text
}

func (e element) value() string {
	if number := e.attribute("value"); number != "" {
		return number
	}
	var text string
	for _, child := range e.children {
		if child.name == "p" { // and not a chart that is anchored here
			text += child.text()
		}
	}
	if _, err := strconv.ParseFloat(text, 64); err == nil {
		return "'" + text
	}
	return strings.TrimSpace(text)
}
