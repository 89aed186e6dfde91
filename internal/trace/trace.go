// Package trace writes the record of a run as it goes: one JSON object a line,
// with the pictures and the launched apps' output beside it.
//
// docs/trace.md describes the format.
package trace

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/runtask/runtask/fault"
)

const (
	// Version is the format's version, which the first record carries.
	Version = 1
	// FileName is the trace's name in a run's folder.
	FileName = "trace.jsonl"
)

// A Record is one line.
type Record struct {
	Type    string `json:"type"`
	Version int    `json:"version,omitempty"`
	// At is the time since the run began, in milliseconds.
	At   int64 `json:"at_ms"`
	Data any   `json:"data"`
}

// A Writer owns one run's folder.
type Writer struct {
	Dir string

	file     *os.File
	began    time.Time
	pictures int
	outputs  int
}

// Create makes a folder for a run under runs, and writes the first record.
func Create(runs string, start any) (*Writer, error) {
	w := &Writer{began: time.Now()}
	err := os.MkdirAll(runs, 0o700)
	if err == nil {
		w.Dir, err = os.MkdirTemp(runs, w.began.UTC().Format("20060102-150405-"))
	}
	if err == nil {
		w.file, err = os.OpenFile(filepath.Join(w.Dir, FileName), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	}
	if err != nil {
		return nil, cannotWrite(err)
	}
	return w, w.append(Record{Type: "start", Version: Version, Data: start})
}

// Write adds a record. It is in the file when Write returns, however the process then ends.
func (w *Writer) Write(kind string, data any) error {
	return w.append(Record{Type: kind, At: time.Since(w.began).Milliseconds(), Data: data})
}

func (w *Writer) append(r Record) error {
	encoder := json.NewEncoder(w.file) // which writes the line in one piece
	encoder.SetEscapeHTML(false)
	return cannotWrite(encoder.Encode(r))
}

// Sync waits until the records so far would outlast a loss of power.
func (w *Writer) Sync() error { return cannotWrite(w.file.Sync()) }

// SavePicture stores a PNG or a JPEG, and returns its name in the folder. No picture has no name.
func (w *Writer) SavePicture(data []byte) (string, error) {
	if data == nil {
		return "", nil
	}
	extension := "png"
	if http.DetectContentType(data) == "image/jpeg" {
		extension = "jpg"
	}
	w.pictures++
	name := fmt.Sprintf("picture-%04d.%s", w.pictures, extension)
	return name, cannotWrite(os.WriteFile(filepath.Join(w.Dir, name), data, 0o600))
}

// CreateOutput makes the file for a launched app's output.
func (w *Writer) CreateOutput() (*os.File, error) {
	w.outputs++
	file, err := os.OpenFile(filepath.Join(w.Dir, fmt.Sprintf("app-%d.log", w.outputs)), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	return file, cannotWrite(err)
}

// Close ends the trace.
func (w *Writer) Close() error { return cannotWrite(w.file.Close()) }

func cannotWrite(err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.Usage, "cannot write the trace: %w", err).WithHint("set RUN_TASK_HOME to a folder that has room")
}
