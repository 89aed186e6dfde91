package jobs

import (
	"bytes"
	"compress/gzip"
	"context"
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/home"
	"github.com/runtask/runtask/internal/report"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/loop"
)

const (
	// maxSharedBytes bounds a compressed file in the database, and maxFileBytes what is made of one.
	maxSharedBytes = 32 << 20
	maxFileBytes   = 512 << 20
	currentPicture = "now.jpg"
)

// A file of evidence has a name such as "2/report.html", which begins with its turn.
func nameIn(turn int, file string) string { return fmt.Sprintf("%d/%s", turn, file) }
func traceName(turn int) string           { return nameIn(turn, trace.FileName) }

func (b *Board) folderOf(id string) string { return filepath.Join(b.dir, id) }

func (b *Board) turnFolder(id string, turn int) string {
	return filepath.Join(b.folderOf(id), strconv.Itoa(turn))
}

func (b *Board) pathOf(id, name string) string {
	return filepath.Join(b.folderOf(id), filepath.FromSlash(name))
}

// keep stores a file here, and for the other machines.
func (b *Board) keep(ctx context.Context, id, name string, data []byte) error {
	if err := writeWithin(b.folderOf(id), name, data); err != nil || !b.db.isShared {
		return home.Cannot("keep a job's evidence", err)
	}
	var gzipped bytes.Buffer
	packer, _ := gzip.NewWriterLevel(&gzipped, gzip.BestSpeed)
	_, _ = packer.Write(data) // a buffer takes all
	_ = packer.Close()
	if gzipped.Len() > maxSharedBytes {
		return fault.New(fault.Usage, "%s stays on this machine, since it is larger than %d MB", b.pathOf(id, name), maxSharedBytes>>20)
	}
	return b.db.explain(execute(ctx, b.db, "INSERT INTO files VALUES ($1, $2, $3) ON CONFLICT (job, name) DO UPDATE SET gzipped = $3", id, name, gzipped.Bytes()))
}

// download returns nil for a file that is not shared.
func (b *Board) download(ctx context.Context, id, name string) ([]byte, error) {
	var gzipped []byte
	err := b.db.QueryRowContext(ctx, "SELECT gzipped FROM files WHERE job = $1 AND name = $2", id, name).Scan(&gzipped)
	if errors.Is(err, sql.ErrNoRows) {
		return nil, nil
	}
	var data []byte
	var unpacker io.Reader
	if err == nil {
		unpacker, err = gzip.NewReader(bytes.NewReader(gzipped))
	}
	if err == nil {
		data, err = io.ReadAll(io.LimitReader(unpacker, maxFileBytes))
	}
	return data, b.db.explain(err)
}

// fetch brings the files that other machines have made.
func (b *Board) fetch(ctx context.Context, id string, names ...string) error {
	for _, name := range names {
		if !b.db.isShared || exists(b.pathOf(id, name)) {
			continue
		}
		data, err := b.download(ctx, id, name)
		if data != nil && err == nil {
			err = home.Cannot("keep a job's evidence", writeWithin(b.folderOf(id), name, data))
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// Cited returns the path of a picture or a report that a job's result cites, by its last two parts, such as "1/report.html".
func (b *Board) Cited(ctx context.Context, id, name string) (string, error) {
	if !isID(id) {
		return "", errNoJob(id)
	}
	accounts, err := decoded[account](ctx, b.db, "SELECT account FROM accounts WHERE job = $1 ORDER BY turn", id)
	if err != nil {
		return "", b.db.explain(err)
	}
	if !filepath.IsLocal(name) || !slices.Contains(citedBy(accounts), name) {
		return "", fault.New(fault.NotFound, "the job cites no file %s", excerpt.Quote(name, 80))
	}
	return b.pathOf(id, name), b.fetch(ctx, id, name)
}

// Picture returns the last JPEG of a job's window, or nil. For as long as it is asked, a running job makes one each second.
func (b *Board) Picture(ctx context.Context, id string) ([]byte, error) {
	const renewAfter = 3 * time.Second
	j, err := loadJob(ctx, b.db, id, "")
	if now := b.db.now(); err == nil && !j.State.HasEnded() && now.Sub(j.Watched) > renewAfter {
		_, err = b.change(ctx, id, func(c change) error {
			c.Watched = now
			return nil
		})
	}
	switch {
	case err != nil:
		return nil, b.db.explain(err)
	case b.db.isShared:
		return b.download(ctx, id, currentPicture)
	}
	picture, _ := os.ReadFile(b.pathOf(id, currentPicture)) // there may be none yet
	return picture, nil
}

// collect makes the account of a job's open turn, and keeps what that cites out of the reach of the runs' pruning.
func (b *Board) collect(ctx context.Context, j *job, result loop.Result) account {
	run, err := trace.Read(result.RunDir)
	if result.RunDir == "" || err != nil {
		return accountOf(j, result)
	}
	return b.collectFrom(ctx, j, result, run)
}

func (b *Board) collectFrom(ctx context.Context, j *job, result loop.Result, run *trace.Run) account {
	a := accountOf(j, result)
	a.relate(run)
	sharing, cancel := context.WithTimeout(ctx, grace)
	defer cancel()
	kept := func(from, file string) string {
		name := nameIn(j.Turns+1, file)
		data, err := os.ReadFile(filepath.Join(from, file))
		if err != nil || persist(sharing, func() error { return b.keep(ctx, j.ID, name, data) }) != nil && !exists(b.pathOf(j.ID, name)) {
			return "" // the account stands without it
		}
		return name
	}
	if len(a.Stages) == 0 && exists(b.pathOf(j.ID, currentPicture)) {
		a.Stages = []Stage{{Text: "No step was taken", Caption: "The window", Picture: kept(b.folderOf(j.ID), currentPicture)}}
	} else {
		for i, s := range a.Stages {
			if s.Picture != "" {
				a.Stages[i].Picture = kept(run.Dir, filepath.Base(s.Picture))
			}
		}
	}
	a.Report, a.HasTrace = kept(run.Dir, report.FileName), kept(run.Dir, trace.FileName) != ""
	return a
}

// salvage is [Board.collect] for a turn whose worker has died. The run is nil unless it can be read on this machine.
func (b *Board) salvage(ctx context.Context, j *job) (*account, *trace.Run) {
	result := loop.Unstarted(errInterrupted("its worker died"))
	run, err := trace.Read(j.RunDir)
	if err != nil || j.Machine != b.machine {
		a := accountOf(j, result)
		a.Steps = j.Steps - j.StepsBefore
		return &a, nil
	}
	var told loop.Result
	if json.Unmarshal(run.Result.JSON(), &told) == nil && run.Ended {
		result = told
	} else {
		result.Steps, result.ModelCalls, result.Tokens, result.Time = told.Steps, told.ModelCalls, told.Tokens, told.Time
		_, _ = report.Store(run) // the account stands without it
	}
	return new(b.collectFrom(ctx, j, result, run)), run
}
