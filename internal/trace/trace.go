// Package trace writes the record of a run as it goes: one JSON object a line,
// with the pictures and the launched apps' output beside it.
//
// docs/trace.md describes the format.
package trace

import (
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/home"
	"github.com/runtask/runtask/internal/secret"
	"github.com/runtask/runtask/internal/som"
)

const (
	// Version is the format's version, which the first record carries.
	Version = 1
	// FileName is the trace's name in a run's folder.
	FileName = "trace.jsonl"
	// lockName is locked for as long as the run's process lives, however that ends.
	lockName = "lock"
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
	lock     *flock.Flock
	darkroom darkroom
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
		w.lock = flock.New(filepath.Join(w.Dir, lockName))
		_ = w.lock.Lock() // where a file system has no locks, the run only looks interrupted until it ends
		w.file, err = os.OpenFile(filepath.Join(w.Dir, FileName), os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	}
	if err != nil {
		return nil, cannotWrite(err)
	}
	if err := w.append(Record{Type: "start", Version: Version, Data: start}); err != nil {
		_ = w.close()
		return nil, err
	}
	w.openAlbum()
	return w, nil
}

// IsLive reports whether the run in a folder is still being written.
func IsLive(dir string) bool {
	lock := flock.New(filepath.Join(dir, lockName), flock.SetFlag(os.O_RDONLY))
	defer lock.Close()
	isFree, err := lock.TryRLock()
	return err == nil && !isFree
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

// Fail records where the run went wrong, with a picture of a frame, which may be nil.
func (w *Writer) Fail(f *som.Frame, err error) error {
	return w.Write("failure", Failure{w.saveScreen(f), fault.From(err)})
}

// SavePicture stores a PNG or a JPEG as a model got it, and returns its name in the folder. No picture has no name.
func (w *Writer) SavePicture(data []byte) (string, error) {
	if data == nil {
		return "", nil
	}
	w.pictures++
	return w.storePicture(fmt.Sprintf("picture-%04d", w.pictures), data)
}

func (w *Writer) storePicture(stem string, data []byte) (string, error) {
	name := stem + ".png"
	if http.DetectContentType(data) == "image/jpeg" {
		name = stem + ".jpg"
	}
	return name, cannotWrite(os.WriteFile(filepath.Join(w.Dir, name), data, 0o600))
}

// Launching records an app that is about to start, and makes the file for its output.
func (w *Writer) Launching(args []string) (*os.File, error) { return w.starting("launch", "app", args) }

// Running does the same for a command, which an [Exit] follows.
func (w *Writer) Running(args []string) (*os.File, error) {
	return w.starting("command", "command", args)
}

func (w *Writer) starting(kind, stem string, args []string) (*os.File, error) {
	name := fmt.Sprintf("%s-%d.log", stem, len(w.outputs)+1)
	if err := w.Write(kind, Program{args, name}); err != nil {
		return nil, err
	}
	path := filepath.Join(w.Dir, name)
	w.outputs = append(w.outputs, path)
	file, err := os.OpenFile(path, os.O_CREATE|os.O_WRONLY|os.O_APPEND, 0o600)
	return file, cannotWrite(err)
}

// End writes the last record, and closes the trace.
func (w *Writer) End(result any) error {
	return cmp.Or(w.closeAlbum(), w.redactOutputs(), w.Write("end", result), w.close())
}

func (w *Writer) close() error {
	return cannotWrite(errors.Join(w.file.Close(), w.lock.Close()))
}

func (w *Writer) redactOutputs() (err error) {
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
	text, err := io.ReadAll(io.LimitReader(file, mostKept))
	err = errors.Join(err, file.Close())
	_ = os.Remove(path) // Windows refuses while the app has it open, and then it is written over
	return errors.Join(err, os.WriteFile(path, []byte(w.secrets.Redact(string(text))), 0o600))
}

func cannotWrite(err error) error { return home.Cannot("write the trace", err) }
