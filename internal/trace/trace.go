// Package trace writes the record of a run as it goes: one JSON object a line,
// with the pictures and the launched apps' output beside it.
//
// docs/trace.md describes the format.
package trace

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/secret"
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
	outputs  []string
	secrets  secret.Set
}

// Create makes a folder for a run under runs, and writes the first record. No secret is written there.
func Create(runs string, start any, secrets secret.Set) (*Writer, error) {
	w := &Writer{began: time.Now(), secrets: secrets}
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
	var line bytes.Buffer
	encoder := json.NewEncoder(&line)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(r)
	if err == nil {
		_, err = w.file.Write(w.secrets.RedactJSON(line.Bytes()))
	}
	return cannotWrite(err)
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
	path := filepath.Join(w.Dir, fmt.Sprintf("app-%d.log", len(w.outputs)+1))
	w.outputs = append(w.outputs, path)
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	return file, cannotWrite(err)
}

// Close ends the trace.
func (w *Writer) Close() error {
	err := w.file.Close()
	if !w.secrets.IsEmpty() {
		for _, path := range w.outputs {
			err = errors.Join(err, w.redactOutput(path))
		}
	}
	return cannotWrite(err)
}

// redactOutput puts a new file in the place of an app's output. An app that
// outlives the run goes on writing to the old one, which nobody can open.
func (w *Writer) redactOutput(path string) error {
	const mostKept = 16 << 20
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	text, err := io.ReadAll(io.LimitReader(file, mostKept))
	return errors.Join(err, os.Remove(path), os.WriteFile(path, []byte(w.secrets.Redact(string(text))), 0o600))
}

func cannotWrite(err error) error {
	if err == nil {
		return nil
	}
	return fault.New(fault.Usage, "cannot write the trace: %w", err).WithHint("set RUN_TASK_HOME to a folder that has room")
}
