package main

import (
	"cmp"
	"fmt"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/album"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/experience"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/platform"
)

type listedPage struct {
	ID    string `json:"id"`
	App   string `json:"app"`
	Site  string `json:"site"`
	Title string `json:"title"`
	// MadeBy is learn or clicks.
	MadeBy   string          `json:"made_by"`
	Seen     time.Time       `json:"seen"`
	Controls []listedControl `json:"controls"`
}

type listedControl struct {
	ID      string        `json:"id"`
	Name    string        `json:"name"`
	NamedBy album.Namer   `json:"named_by"`
	Role    platform.Role `json:"role"`
	// Box counts from the window's corner.
	Box     [4]int `json:"box"`
	Gone    bool   `json:"gone"`
	Corrupt bool   `json:"corrupt"`
}

func madeBy(p album.Page) string {
	if p.IsMapped {
		return "learn"
	}
	return "clicks"
}

func listPage(p album.Page) listedPage {
	listed := listedPage{p.Label(), p.App, p.Site, p.Title, madeBy(p), p.Seen, []listedControl{}}
	for _, c := range p.Controls {
		listed.Controls = append(listed.Controls, listedControl{c.Label(), c.Name, c.By, c.Role, trace.BoxOf(c.Box), c.IsGone, c.Crop == nil})
	}
	return listed
}

func (c *console) pages(pages []listedPage) {
	for _, p := range pages {
		var rows [][]string
		for _, control := range p.Controls {
			state := "ready"
			if control.Corrupt {
				state = "corrupt"
			} else if control.Gone {
				state = "gone"
			}
			at := fmt.Sprintf("%d,%d", control.Box[0], control.Box[1])
			rows = append(rows, []string{control.ID, string(control.Role), at, cmp.Or(string(control.NamedBy), "-"), state, cmp.Or(control.Name, "(no name)")})
		}
		place := strings.Map(printable, excerpt.Line(p.App+" "+p.Site))
		c.say("Page %s of %s, %s, made by %s, last seen %s", p.ID, place, excerpt.Quote(p.Title, 80), p.MadeBy, p.Seen.Format(time.DateOnly))
		c.section("ID\tROLE\tAT\tNAMED BY\tSTATE\tNAME", rows)
	}
}

// idAfter reads an id such as c12, whose letter tells its kind.
func idAfter(letter, text string) (int64, bool) {
	digits, has := strings.CutPrefix(strings.ToLower(text), letter)
	id, err := strconv.ParseUint(digits, 10, 63)
	return int64(id), has && err == nil
}

func newMemoryRenameCommand(out *console) *cobra.Command {
	return &cobra.Command{
		Use:     "rename ID NAME",
		Short:   "Give a picture your own name, which nothing that is learned later replaces",
		Example: `  run-task memory rename c12 "New chat"`,
		RunE: func(cmd *cobra.Command, args []string) error {
			if len(args) != 2 {
				return fault.New(fault.Usage, "give one picture's id and one name").WithHint(`try run-task memory rename c12 "New chat"`)
			}
			id, isID := idAfter("c", args[0])
			if !isID {
				return fault.New(fault.Usage, "%s is not a picture's id, such as c12", excerpt.Quote(args[0], 40)).WithHint("run-task memory lists them")
			}
			name := strings.TrimSpace(args[1])
			if err := album.CheckName(name); err != nil {
				return err
			}
			return withMemory(cmd.Context(), out, experience.Open, func(store *experience.Store) error {
				was, err := store.Rename(cmd.Context(), id, name)
				if err == nil {
					out.say("renamed c%d from %s to %s", id, excerpt.Quote(was, album.MaxName), excerpt.Quote(name, album.MaxName))
				}
				return err
			})
		},
	}
}

func newMemoryCleanCommand(out *console) *cobra.Command {
	var app string
	var isDry bool
	command := &cobra.Command{
		Use:   "clean",
		Short: "Drop pictures that are corrupt, duplicates, unnamed, gone or long unseen",
		Args:  cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			ctx := cmd.Context()
			pages, err := storedPages(ctx, out, app)
			if err != nil {
				return err
			}
			var what experience.Selection
			var rows [][]string
			for _, l := range album.Tidy(pages, time.Now()) {
				what.Pictures, rows = append(what.Pictures, l.ID), append(rows, []string{l.Label(), l.Page.Label(), l.Page.App, l.Name, l.Why})
			}
			if len(rows) > 0 && !isDry {
				err = withMemory(ctx, out, experience.Open, func(store *experience.Store) error {
					_, err := store.Forget(ctx, what)
					return err
				})
			}
			if err == nil {
				out.section("ID\tPAGE\tAPP\tNAME\tWHY", rows)
				out.say("%s %s", map[bool]string{false: "dropped", true: "would drop"}[isDry], count(len(rows), "picture"))
			}
			return err
		},
	}
	command.Flags().StringVar(&app, "app", "", "clean only this `app`")
	command.Flags().BoolVar(&isDry, "dry-run", false, "only say what would be dropped")
	return command
}
