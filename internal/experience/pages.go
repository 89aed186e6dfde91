package experience

import (
	"context"
	"database/sql"
	"encoding/json"
	"image"
	"time"

	"github.com/runtask/runtask/internal/album"
	"github.com/runtask/runtask/internal/crop"
)

// Pages returns the pages of an app, or with "", all, by app, site and id.
func (s *Store) Pages(ctx context.Context, app string) ([]album.Page, error) {
	return s.pagesWhere(ctx, "? IN ('', app_key)", appKey(app))
}

// PagesIn returns a source that reads the store in a home folder, and holds it open only meanwhile. A fault is told once.
func PagesIn(home string, warn func(string)) album.Source {
	hasWarned := false
	return func(ctx context.Context, app, site string) (pages []album.Page) {
		s, err := OpenToRead(ctx, home)
		if err == nil {
			pages, err = s.pagesWhere(ctx, "app_key = ? AND site = ?", appKey(app), site)
			_ = s.Close() // it has only been read
		}
		if err != nil && ctx.Err() == nil && !hasWarned {
			hasWarned = true
			warn("going on without the remembered pictures: " + err.Error())
		}
		return pages
	}
}

func (s *Store) pagesWhere(ctx context.Context, where string, args ...any) (pages []album.Page, err error) {
	err = s.read(ctx, func(tx *sql.Tx) error {
		has, err := s.checkVersion(ctx, tx)
		if err == nil && has >= withPages {
			pages, err = readPages(ctx, tx, where, args...)
		}
		return err
	})
	return pages, err
}

func readPages(ctx context.Context, tx *sql.Tx, where string, args ...any) (pages []album.Page, err error) {
	var p album.Page
	var seen int64
	var changing []byte
	err = each(ctx, tx, "SELECT id, app, site, title, mapped, seen, changing FROM pages WHERE "+where+" ORDER BY app_key, site, id",
		args, []any{&p.ID, &p.App, &p.Site, &p.Title, &p.IsMapped, &seen, &changing}, func() error {
			p.Seen, p.Changing = time.UnixMicro(seen), nil
			_ = json.Unmarshal(changing, &p.Changing) // without them, a model is only asked again
			pages = append(pages, p)
			return nil
		})
	for i := 0; i < len(pages) && err == nil; i++ {
		pages[i].Controls, err = readControls(ctx, tx, pages[i].ID)
	}
	return pages, err
}

func readControls(ctx context.Context, tx *sql.Tx, page int64) (controls []album.Control, err error) {
	var c album.Control
	var size image.Point
	var png []byte
	err = each(ctx, tx, "SELECT id, name, namer, words, role, gone, x, y, box_x, box_y, width, height, png FROM controls WHERE page = ? ORDER BY id",
		[]any{page}, []any{&c.ID, &c.Name, &c.By, &c.Words, &c.Role, &c.IsGone, &c.At.X, &c.At.Y, &c.Box.Min.X, &c.Box.Min.Y, &size.X, &size.Y, &png}, func() error {
			c.Box.Max = c.Box.Min.Add(size)
			c.Crop, _ = crop.Decode(png) // nil stands for a corrupt one
			controls = append(controls, c)
			return nil
		})
	return controls, err
}

// NoteSeen keeps pages from being taken for old.
func (s *Store) NoteSeen(ctx context.Context, pages []int64) error {
	return s.write(ctx, func(tx *sql.Tx) error {
		for _, id := range pages {
			if _, err := tx.ExecContext(ctx, "UPDATE pages SET seen = ? WHERE id = ?", time.Now().UnixMicro(), id); err != nil {
				return err
			}
		}
		return nil
	})
}

// Rename gives a control the user's name, which nothing that is learned later replaces. It returns the name that it had.
func (s *Store) Rename(ctx context.Context, control int64, name string) (was string, err error) {
	if err := album.CheckName(name); err != nil {
		return "", err
	}
	err = s.write(ctx, func(tx *sql.Tx) error {
		isThere, err := found(tx.QueryRowContext(ctx, "SELECT name FROM controls WHERE id = ?", control).Scan(&was))
		if err == nil && !isThere {
			return notThere("picture c", control)
		}
		if err == nil {
			_, err = tx.ExecContext(ctx, "UPDATE controls SET name = ?, namer = ? WHERE id = ?", name, album.ByUser, control)
		}
		return err
	})
	return was, err
}
