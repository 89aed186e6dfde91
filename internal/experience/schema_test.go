package experience

import (
	"errors"
	"maps"
	"path/filepath"
	"testing"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/internal/album"
)

// firstSchema is what is on people's disks, and must stay as it is.
const firstSchema = `
CREATE TABLE runs (
	id INTEGER PRIMARY KEY AUTOINCREMENT, time INTEGER NOT NULL, task TEXT NOT NULL, app TEXT NOT NULL, app_key TEXT NOT NULL,
	completed INTEGER NOT NULL, reason TEXT NOT NULL, outline TEXT NOT NULL, name TEXT NOT NULL, kind BLOB
) STRICT;
CREATE UNIQUE INDEX runs_by_kind ON runs (kind) WHERE kind IS NOT NULL;
CREATE TABLE postings (term TEXT NOT NULL, block INTEGER NOT NULL, list BLOB NOT NULL, UNIQUE (term, block)) STRICT;
CREATE INDEX postings_by_size ON postings (term, length(list));
CREATE TABLE words (
	app_key TEXT NOT NULL, phrase_key TEXT NOT NULL, app TEXT NOT NULL, phrase TEXT NOT NULL, target TEXT NOT NULL,
	UNIQUE (app_key, phrase_key)
) STRICT;
CREATE TABLE recipes (
	id INTEGER PRIMARY KEY AUTOINCREMENT, app_key TEXT NOT NULL, task_key BLOB NOT NULL, digest BLOB NOT NULL, learned INTEGER NOT NULL,
	app TEXT NOT NULL, task TEXT NOT NULL, text TEXT NOT NULL, UNIQUE (app_key, task_key)
) STRICT;
CREATE TABLE scores (
	digest BLOB PRIMARY KEY, replays INTEGER NOT NULL, failures INTEGER NOT NULL, recent INTEGER NOT NULL, retired INTEGER NOT NULL
) STRICT, WITHOUT ROWID;
`

// firstVersion returns a home with a store of version 1, after some more statements.
func firstVersion(t *testing.T, statements string) string {
	t.Helper()
	home := t.TempDir()
	db, err := connect(filepath.Join(home, FileName), "mode=rwc")
	must(t, err)
	_, err = db.Exec("PRAGMA journal_mode = WAL;" + firstSchema + "PRAGMA user_version = 1;" + statements)
	must(t, errors.Join(err, db.Close()))
	return home
}

func TestFirstVersionIsReadAndUpgradedWhole(t *testing.T) {
	ctx, source := t.Context(), t.TempDir()
	s := open(t, source)
	must(t, s.Record(ctx, Run{Task: "save the note", App: "Pad", Outline: "click"}))
	must(t, s.LearnWord(ctx, "Pad", "the disk", action.Target{Name: "Save"}))
	must(t, s.PutRecipe(ctx, Recipe{App: "Pad", Task: "save", Text: "steps"}, 0))
	_, err := s.Score(ctx, "steps", true)
	must(t, errors.Join(err, s.Close()))
	rows := "ATTACH '" + filepath.Join(source, FileName) + "' AS source;"
	for _, table := range []string{"runs", "postings", "words", "recipes", "scores"} {
		rows += "INSERT INTO " + table + " SELECT * FROM source." + table + ";"
	}
	home := firstVersion(t, rows)
	wantWhole := func(s *Store) {
		t.Helper()
		runs, runsErr := s.Recall(ctx, "save the note", "Pad")
		words, wordsErr := s.Words(ctx, "")
		recipes, recipesErr := s.Recipes(ctx, nil)
		pages, pagesErr := s.Pages(ctx, "")
		must(t, errors.Join(runsErr, wordsErr, recipesErr, pagesErr))
		if len(runs) != 1 || len(words) != 1 || len(recipes) != 1 || recipes[0].Replays != 1 || len(pages) != 0 {
			t.Errorf("got %v, %v, %v, %v", runs, words, recipes, pages)
		}
	}

	before := files(t, home)
	reader, err := OpenToRead(ctx, home)
	must(t, err)
	wantWhole(reader)
	must(t, reader.Close())
	if !maps.Equal(before, files(t, home)) {
		t.Error("reading changed the folder")
	}
	upgraded := open(t, home)
	wantWhole(upgraded)
	if page, err := upgraded.Revise(ctx, album.Revision{Page: pageOf(t, "Pad", 1)}); err != nil || len(page.Controls) != 1 {
		t.Errorf("got %v, %v", page, err)
	}
}
