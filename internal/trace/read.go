package trace

import (
	"bufio"
	"bytes"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"os"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/home"
)

// maxLine is far above any record that a run writes. A longer line ends the reading.
const maxLine = 64 << 20

// A Run is a trace that has been read back.
type Run struct {
	Dir   string
	Start Start
	// Records is what came between the start and the end, without the types that this version does not know.
	// Each Data is a value, of the type that [decoders] gives it.
	Records []Record
	// Result is the last record, or for a run that has not Ended, what the others add up to.
	Result Result
	Ended  bool
	// Damaged counts the lines that could not be read, such as one that a kill tore.
	Damaged int
}

// Read reads the run in a folder, whether it has ended, was killed or is still going.
func Read(dir string) (*Run, error) {
	isLive := IsLive(dir) // asked first, so that a run that ends meanwhile does not look killed
	run := &Run{Dir: dir}
	err := scan(dir, &run.Start, func(_ *os.File, lines *bufio.Scanner) error {
		for !run.Ended && lines.Scan() {
			run.add(lines.Bytes())
		}
		if errors.Is(lines.Err(), bufio.ErrTooLong) {
			run.Damaged++
			return nil
		}
		return lines.Err()
	})
	if err != nil {
		return nil, err
	}
	if !run.Ended {
		run.closeIntent()
		run.Result = run.resultSoFar(isLive)
	}
	return run, nil
}

// ReadStart reads only a run's first record.
func ReadStart(dir string) (start Start, err error) {
	err = scan(dir, &start, func(*os.File, *bufio.Scanner) error { return nil })
	return start, err
}

// Skim is [Read] without the records. Of a run that has ended, it reads only the first and the last.
func Skim(dir string) (*Run, error) {
	run := &Run{Dir: dir}
	err := scan(dir, &run.Start, func(file *os.File, _ *bufio.Scanner) error {
		last, err := lastLine(file)
		run.add(last)
		return err
	})
	if err == nil && !run.Ended {
		run, err = Read(dir)
	}
	if err != nil {
		return nil, err
	}
	run.Records = nil
	return run, nil
}

// A rawRecord is a [Record] whose data has not been decoded yet.
type rawRecord struct {
	Type    string          `json:"type"`
	Version int             `json:"version"`
	At      int64           `json:"at_ms"`
	Data    json.RawMessage `json:"data"`
}

// scan opens a trace, reads its first record into start, and hands on the rest.
func scan(dir string, start *Start, rest func(*os.File, *bufio.Scanner) error) error {
	file, err := openWithin(dir, FileName)
	if err != nil {
		return fault.New(fault.Usage, "cannot read the trace in %s: %w", dir, err)
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, maxLine)
	lines.Scan()
	var first rawRecord
	err = json.Unmarshal(lines.Bytes(), &first)
	fields := struct {
		*Start
		Time string `json:"time"`
	}{Start: start}
	switch {
	case first.Version > Version:
		return home.TooNew("the trace in "+dir, first.Version, Version)
	case err != nil || first.Type != "start" || json.Unmarshal(first.Data, &fields) != nil:
		return fault.New(fault.Usage, "the trace in %s does not begin with a start record", dir)
	}
	if start.Time, err = time.Parse(time.RFC3339, fields.Time); err != nil { // a secret made of digits may have been taken out of it
		if info, err := file.Stat(); err == nil {
			start.Time = info.ModTime()
		}
	}
	if err := rest(file, lines); err != nil {
		return fault.New(fault.Usage, "cannot read the trace in %s: %w", dir, err)
	}
	return nil
}

func (r *Run) add(line []byte) {
	var raw rawRecord
	err := json.Unmarshal(line, &raw)
	switch decode := decoders[raw.Type]; {
	case err != nil:
	case raw.Type == "end":
		var result Result
		if err = json.Unmarshal(raw.Data, &result); err == nil {
			result.asWritten = raw.Data
			r.Result, r.Ended = result, true
		}
	case decode != nil:
		var data any
		if data, err = decode(raw.Data); err == nil {
			r.Records = append(r.Records, Record{Type: raw.Type, At: raw.At, Data: data})
		}
	}
	if err != nil {
		r.Damaged++
	}
}

// lastLine reads ever more of a file's end, until that holds a whole line.
func lastLine(file *os.File) ([]byte, error) {
	for size := int64(8 << 10); ; size *= 8 {
		end, isWhole, err := readEnd(file, size)
		end = bytes.TrimRight(end, "\n")
		if at := bytes.LastIndexByte(end, '\n'); at >= 0 || isWhole || err != nil || size >= maxLine {
			return end[at+1:], err
		}
	}
}

func readEnd(file *os.File, limit int64) (end []byte, isWhole bool, err error) {
	size, err := file.Seek(0, io.SeekEnd)
	if err != nil {
		return nil, false, err
	}
	end = make([]byte, min(size, limit))
	_, err = file.ReadAt(end, size-int64(len(end)))
	return end, size <= limit, err
}

// ReadEnd returns the last bytes, up to limit, of a file that a record names.
func (r *Run) ReadEnd(name string, limit int64) (end []byte, isWhole bool, err error) {
	file, err := openWithin(r.Dir, name)
	if err != nil {
		return nil, false, err
	}
	defer file.Close()
	return readEnd(file, limit)
}

// HasSafeOutputs reports whether the output of apps and commands may be shown. Secrets are taken out of it only at the end.
func (r *Run) HasSafeOutputs() bool { return r.Ended || len(r.Start.Secrets) == 0 }

// openWithin opens a plain file. A trace may come from anywhere, so no name or link in it leads out of its folder.
func openWithin(dir, name string) (*os.File, error) {
	root, err := os.OpenRoot(dir)
	if err != nil {
		return nil, err
	}
	defer root.Close()
	if info, err := root.Stat(name); err == nil && !info.Mode().IsRegular() { // opening a pipe would wait for ever
		return nil, &fs.PathError{Op: "open", Path: name, Err: errors.New("not a plain file")}
	}
	return root.Open(name)
}
