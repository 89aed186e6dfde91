package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"github.com/spf13/cobra"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/album"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/experience"
	"github.com/runtask/runtask/internal/planner"
	"github.com/runtask/runtask/internal/som"
	"github.com/runtask/runtask/internal/trace"
	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/desktop"
)

type learnCommand struct{ options }

// A lesson is what learn has to tell.
type lesson struct {
	// Status is new, known or relearned for a page, and otherwise has_tree or no_controls.
	Status string `json:"status"`
	App    string `json:"app"`
	// Matched is how many of the Known controls of the page were found.
	Matched int         `json:"matched"`
	Known   int         `json:"known"`
	Page    *listedPage `json:"page"`
	LeftOut []leftOut   `json:"left_out"`
	// AskedModel counts the marks that were in question.
	AskedModel int `json:"asked_model"`
}

type leftOut struct {
	Role  platform.Role `json:"role"`
	Words string        `json:"words"`
	Box   [4]int        `json:"box"`
	Why   string        `json:"why"`
}

func newLearnCommand(out *console) *cobra.Command {
	var c learnCommand
	command := &cobra.Command{
		Use:     "learn APP | --window TITLE",
		Short:   "Remember the controls of an app that has no accessibility tree, and have the model name its icons",
		Example: "  run-task learn xpaint\n  run-task learn --window WeChat",
		RunE: func(cmd *cobra.Command, args []string) error {
			c.launch = append(c.launch, args...)
			if named := len(c.launch) + len(c.windows); named > 1 || named == 0 && !cmd.Flag("vnc").Changed {
				return fault.New(fault.Usage, "name one app or one window").WithHint("try run-task learn 'APP ARGS', or run-task learn --window TITLE")
			}
			return c.run(cmd.Context(), out)
		},
	}
	flags := command.Flags()
	flags.SortFlags = false
	c.addWindowFlags(flags)
	flags.Lookup("launch").Hidden = true // it is the argument
	flags.Lookup("window").Usage = "learn the open window with this `title`"
	flags.BoolVar(&c.json, "json", false, "print JSON")
	c.addDesktopFlags(flags)
	c.addModelFlags(flags)
	return command
}

func (c *learnCommand) run(ctx context.Context, out *console) error {
	if err := c.load(); err != nil {
		return err
	}
	survey, app, err := c.survey(ctx, out)
	if err != nil {
		return err
	}
	l := lesson{Status: "has_tree", App: app, LeftOut: []leftOut{}}
	var unnamed error
	if survey != nil {
		if l.AskedModel = len(survey.Questions()); l.AskedModel > 0 {
			unnamed = c.name(ctx, out, survey)
		}
		if err := l.keep(ctx, out, survey); err != nil {
			return err
		}
	}
	if c.json {
		out.json(l)
	} else {
		out.lesson(l)
	}
	if unnamed != nil {
		failure := fault.From(fmt.Errorf("the icons are kept without names: %w", unnamed))
		failure.Code = fault.Provider
		return failure
	}
	if l.Status == "no_controls" {
		return exitStatus(exitNotAchieved)
	}
	return nil
}

// survey takes looks a little apart, and sends no input. It returns nil for a window that the tree tells all of.
func (c *learnCommand) survey(ctx context.Context, out *console) (_ *album.Survey, app string, err error) {
	const lookCount = 4 // they span over a second, in which a clock has ticked
	d, err := desktop.Open(ctx, c.desktop)
	if err != nil {
		return nil, "", err
	}
	defer out.close(d)
	ws, pictures, end := c.watch(d, out)
	defer end()
	first, err := c.firstLook(ctx, ws)
	if err != nil {
		return nil, "", err
	}
	looks := []*som.Frame{first}
	for len(looks) < lookCount {
		later, err := ws.LookLater(ctx)
		if err != nil {
			return nil, "", err
		}
		looks = append(looks, later)
	}
	last := looks[lookCount-1]
	switch _, hasMenu := last.Popup(); {
	case last.Window.ID != first.Window.ID || last.Gap == platform.Hung || hasMenu:
		return nil, "", fault.New(fault.Desktop, "the window %s is not at rest", excerpt.Quote(first.Window.Title, 80)).
			WithHint("let it finish starting, close its menus, and then name it with --window")
	case last.Window.App == "":
		return nil, "", fault.New(fault.Desktop, "the window %s names no app to remember it by", excerpt.Quote(last.Window.Title, 80))
	}
	return pictures.Survey(ctx, looks...), last.Window.App, nil
}

func (c *learnCommand) name(ctx context.Context, out *console, survey *album.Survey) error {
	defer out.idle()
	model := c.lateModel(ctx, out, new(sync.Once))
	if _, err := model(); err != nil {
		return err
	}
	out.busy("naming the icons")
	asker := planner.Planner{Model: model, PictureBytes: c.PictureBytes, Rejected: func(problem error) {
		out.notice("the model's reply was not used: " + problem.Error())
	}}
	names, content, err := asker.Name(ctx, survey.Frame, survey.Questions())
	if err == nil {
		survey.Answer(names, content)
	}
	return err
}

func (l *lesson) keep(ctx context.Context, out *console, survey *album.Survey) error {
	for _, o := range survey.Omitted() {
		l.LeftOut = append(l.LeftOut, leftOut{o.Role, o.Words, trace.BoxOf(o.Box), o.Why})
	}
	l.Matched, l.Known = survey.Shown, survey.Known
	revision, err := survey.Revision()
	switch {
	case errors.Is(err, album.ErrNoControls):
		l.Status = "no_controls"
		return nil
	case l.Known == 0:
		l.Status = "new"
	case l.Matched < l.Known:
		l.Status = "relearned"
	default:
		l.Status = "known"
	}
	return withMemory(ctx, out, experience.Open, func(store *experience.Store) error {
		page, err := store.Revise(ctx, revision)
		page.Controls = slices.DeleteFunc(page.Controls, func(c album.Control) bool { return c.IsGone })
		l.Page = new(listPage(page))
		return err
	})
}

func (c *console) lesson(l lesson) {
	app := excerpt.Quote(l.App, 60)
	if l.Page != nil {
		c.pages([]listedPage{*l.Page})
	}
	var rows [][]string
	for _, o := range l.LeftOut {
		rows = append(rows, []string{string(o.Role) + " " + excerpt.Quote(o.Words, 40), fmt.Sprintf("%d,%d", o.Box[0], o.Box[1]), o.Why})
	}
	c.section("LEFT OUT\tAT\tWHY", rows)
	switch l.Status {
	case "has_tree":
		c.say("there is nothing to learn: the accessibility tree of %s tells all that it shows", app)
	case "no_controls":
		c.say("learned nothing of %s: %v", app, album.ErrNoControls)
	case "new":
		c.say("learned a new page of %s, with %s", app, count(len(l.Page.Controls), "control"))
	default:
		c.say("learned page %s of %s again: %d of its %s matched, and it now has %d", l.Page.ID, app, l.Matched, count(l.Known, "control"), len(l.Page.Controls))
	}
}
