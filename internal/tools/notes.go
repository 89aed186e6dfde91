package tools

import (
	"encoding/json"

	"github.com/runtask/runtask/platform"
)

// The notes that the tools keep on a desktop, so that each call may come from another process.
const (
	stopNote    = "stop"
	rosterNote  = "elements"
	viewNote    = "view"
	openedNote  = "opened"
	journalNote = "journal"
)

// readNote takes a note that cannot be read for none. A desktop that is gone shows in the next call to it.
func readNote[T any](seat platform.Seat, name string) (note T) {
	if data, _ := seat.Note(name); json.Unmarshal(data, &note) != nil {
		return *new(T)
	}
	return note
}

func writeNote(seat platform.Seat, name string, note any) error {
	data, _ := json.Marshal(note) // notes are plain data
	return seat.SetNote(name, data)
}
