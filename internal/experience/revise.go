package experience

import (
	"cmp"
	"context"
	"database/sql"
	"encoding/json"
	"image"
	"slices"
	"time"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/album"
	"github.com/runtask/runtask/platform"
)

// Revise merges a change into what is stored now, which other processes may have changed since it was read: it adds
// nothing twice, brings back nothing that was forgotten, and leaves the user's names. It returns the page as it then is.
func (s *Store) Revise(ctx context.Context, r album.Revision) (page album.Page, err error) {
	err = s.write(ctx, func(tx *sql.Tx) error {
		id, err := revise(ctx, tx, r)
		if err != nil {
			return err
		}
		pages, err := readPages(ctx, tx, "id = ?", id)
		if page = (album.Page{}); len(pages) > 0 {
			page = pages[0]
		}
		return err
	})
	return page, err
}

// ValidatePage reports whether a page can be stored.
func ValidatePage(p album.Page) error {
	if appKey(p.App) == "" {
		return fault.New(fault.Usage, "a page needs an app")
	}
	if len(p.Changing) > album.MaxChanging {
		return fault.New(fault.Usage, "a page is limited to %d places that change", album.MaxChanging)
	}
	return cmp.Or(within("an app's name", p.App, maxName), within("a site", p.Site, maxSite))
}

// validateControl reports whether a control can be stored.
func validateControl(c album.Control) error {
	const farthest = 1 << 15
	screen := image.Rect(-farthest, -farthest, farthest, farthest)
	roles := []platform.Role{platform.RoleButton, platform.RoleToggle, platform.RoleText, platform.RoleCheckbox, platform.RoleRadio, platform.RoleTab, platform.RoleLink, platform.RoleMenu, platform.RoleMenuItem}
	switch {
	case c.Crop == nil:
		return fault.New(fault.Usage, "a control needs a picture")
	case !slices.Contains([]album.Namer{"", album.ByWords, album.ByModel, album.ByUser}, c.By):
		return fault.New(fault.Usage, "a name is by words, model or user")
	case !slices.Contains(roles, c.Role):
		return fault.New(fault.Usage, "a picture cannot be of a %q", c.Role)
	case !c.At.In(screen) || !c.Box.In(screen) || !c.At.Add(c.Crop.Size().Div(2)).In(c.Box):
		return fault.New(fault.Usage, "a control's box must be around the middle of its picture")
	case c.Name != "":
		return album.CheckName(c.Name)
	}
	return nil
}

func revise(ctx context.Context, tx *sql.Tx, r album.Revision) (id int64, err error) {
	if err := ValidatePage(r.Page); err != nil {
		return 0, err
	}
	for _, control := range r.Dropped {
		if _, err := remove(ctx, tx, "controls WHERE id = ? AND (namer != ? OR page != ?)", control, album.ByUser, r.ID); err != nil {
			return 0, err
		}
	}
	stored, err := pageFor(ctx, tx, r.Page)
	if err != nil || stored.ID == 0 {
		return 0, err
	}
	var changing any // NULL leaves them
	if r.Changing != nil {
		data, _ := json.Marshal(r.Changing) // it has only numbers
		changing = string(data)
	}
	_, err = tx.ExecContext(ctx, "UPDATE pages SET title = ?, mapped = max(mapped, ?), seen = ?, changing = coalesce(?, changing) WHERE id = ?",
		cut(r.Title, maxName), r.IsMapped, time.Now().UnixMicro(), changing, stored.ID)
	for _, c := range r.Controls {
		if err == nil && validateControl(c) == nil {
			err = putControl(ctx, tx, &stored, c)
		}
	}
	if err != nil {
		return 0, err
	}
	return stored.ID, evict(ctx, tx, stored)
}

// pageFor returns the stored page that p is, and makes one for a new p. It is zero if p has been forgotten.
func pageFor(ctx context.Context, tx *sql.Tx, p album.Page) (album.Page, error) {
	pages, err := readPages(ctx, tx, "app_key = ? AND site = ? AND ? IN (0, id)", appKey(p.App), p.Site, p.ID)
	for _, stored := range pages {
		if p.ID != 0 || repeats(p, stored) {
			return stored, err
		}
	}
	if err != nil || p.ID != 0 {
		return album.Page{}, err
	}
	made := album.Page{App: p.App, Site: p.Site}
	err = tx.QueryRowContext(ctx, "INSERT INTO pages VALUES (NULL, ?, ?, ?, '', 0, 0, '[]') RETURNING id", appKey(p.App), p.App, p.Site).Scan(&made.ID)
	return made, err
}

// repeats reports whether a new page has nearly the controls of a stored one, as it has if it was learned twice at once, or imported before.
func repeats(p, stored album.Page) bool {
	shared, all := p.Shares(stored), max(len(p.Controls), len(stored.Controls))
	return shared == all || 5*shared >= 4*all && cut(p.Title, maxName) == stored.Title
}

func putControl(ctx context.Context, tx *sql.Tx, page *album.Page, c album.Control) error {
	i := slices.IndexFunc(page.Controls, func(old album.Control) bool { return old.ID == c.ID || c.ID == 0 && c.IsTwin(old) })
	png := c.Crop.PNG()
	switch {
	case i >= 0:
		if old := page.Controls[i]; old.Outranks(c) {
			c.Name, c.By = old.Name, old.By
		}
		c.ID = page.Controls[i].ID
	case c.ID != 0 || len(png) > maxPictureBytes:
		return nil
	case len(page.Controls) >= album.MaxControls:
		gone := slices.IndexFunc(page.Controls, func(old album.Control) bool { return old.IsGone && old.By != album.ByUser })
		if gone < 0 {
			return nil
		}
		if _, err := remove(ctx, tx, "controls WHERE id = ?", page.Controls[gone].ID); err != nil {
			return err
		}
		page.Controls = slices.Delete(page.Controls, gone, gone+1)
	}
	err := tx.QueryRowContext(ctx, "REPLACE INTO controls VALUES (nullif(?, 0), ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
		c.ID, page.ID, c.Name, c.By, cut(c.Words, maxName), c.Role, c.IsGone, c.At.X, c.At.Y, c.Box.Min.X, c.Box.Min.Y, c.Box.Dx(), c.Box.Dy(), png).Scan(&c.ID)
	if i < 0 {
		page.Controls = append(page.Controls, c)
	} else {
		page.Controls[i] = c
	}
	return err
}

// evict keeps to the limits. Pages that a person has named go last, before them the mapped ones, and otherwise the longest unseen first.
func evict(ctx context.Context, tx *sql.Tx, spared album.Page) error {
	const dearestFirst = `id = ?1 DESC, EXISTS (SELECT 1 FROM controls WHERE page = pages.id AND namer = 'user') DESC, mapped DESC, seen DESC`
	if err := sweepPages(ctx, tx); err != nil {
		return err
	}
	_, err := remove(ctx, tx, `pages WHERE id IN (SELECT id FROM pages WHERE app_key = ?2 AND site = ?3 ORDER BY `+dearestFirst+` LIMIT -1 OFFSET ?4)`,
		spared.ID, appKey(spared.App), spared.Site, maxPages)
	if err != nil {
		return err
	}
	_, err = remove(ctx, tx, `pages WHERE id IN (SELECT id FROM (
		SELECT id, sum((SELECT sum(length(png)) FROM controls WHERE page = pages.id)) OVER (ORDER BY `+dearestFirst+`, id) AS bytes FROM pages
	) WHERE bytes > ?2)`, spared.ID, maxAlbumBytes)
	if err != nil {
		return err
	}
	return sweepPages(ctx, tx)
}

// sweepPages removes controls that have lost their page, and pages that have lost their controls.
func sweepPages(ctx context.Context, tx *sql.Tx) error {
	_, err := tx.ExecContext(ctx, "DELETE FROM controls WHERE page NOT IN (SELECT id FROM pages); DELETE FROM pages WHERE id NOT IN (SELECT page FROM controls)")
	return err
}
