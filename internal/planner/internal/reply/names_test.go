package reply

import (
	"fmt"
	"testing"

	"github.com/runtask/runtask/providers"
)

func TestReadNames(t *testing.T) {
	const both = "{map[3:Search] [7]}"
	for text, want := range map[string]string{
		`{"controls": [{"mark": 3, "name": "Search"}], "content": [7]}`:                             both,
		"Sure:\n```json\n[{'id': '3', 'label': 'Search'}, {'id': 7, 'content': true}]\n```":         both,
		`{"names": {"3": "Search", "4": null}, "changing": [{"mark": 7}]}`:                          both,
		`{"controls": [{"mark": 3, "name": "Search"}, {"mark": 3, "name": "Zoom"}], "content": []}`: "",
		`{"controls": [], "content": []}`:                                                           "",
		`They are icons.`:                                                                           "",
	} {
		if got, err := ReadNames(providers.Reply{Text: text}); (err != nil) != (want == "") || err == nil && fmt.Sprint(got) != want {
			t.Errorf("%s: got %v, %v", text, got, err)
		}
	}
}
