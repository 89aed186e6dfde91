package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"io"
	"maps"
	"slices"
	"time"

	"github.com/runtask/runtask/internal/album"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/eye"
	"github.com/runtask/runtask/internal/secret"
	"github.com/runtask/runtask/internal/som"
)

// printReach prints the pages on which a needed control has no mark, and how many have none such.
func printReach(ctx context.Context, w io.Writer, pages []page) error {
	type count struct{ all, reached, needPoint int }
	counts := map[group]count{}
	for _, p := range pages {
		missed, err := unreached(ctx, p)
		if err != nil {
			return fmt.Errorf("%s: %w", p.name, err)
		}
		c := counts[p.group]
		c.all++
		if len(missed) > 0 {
			fmt.Fprintf(w, "%s: %d without a mark, such as %s\n", p.task().id(), len(missed), excerpt.Cut(missed[0], 100))
		} else if c.reached++; p.Point {
			c.needPoint++
		}
		counts[p.group] = c
	}
	for _, g := range slices.Sorted(maps.Keys(counts)) {
		fmt.Fprintf(w, "%s: %d of %d pages have a mark on every needed control; %d of those also need a point within one\n",
			g, counts[g].reached, counts[g].all, counts[g].needPoint)
	}
	return nil
}

// unreached takes a page through its stages, and returns the needed controls that a click on no mark would hit.
func unreached(ctx context.Context, p page) (missed []string, err error) {
	ctx, cancel := context.WithCancel(ctx)
	defer cancel()
	d, err := openDesktop(ctx)
	if err != nil {
		return nil, err
	}
	defer d.Close()
	e, err := startEpisode(ctx, scene{desktop: d, seed: firstSeed}, p)
	if err != nil {
		return nil, err
	}
	seeing := eye.New(secret.NewVeil(d, secret.Set{}), nil, func(context.Context, string, string) []album.Page { return nil }, func(string) {})
	defer seeing.Close()
	e.workspace.Sight = seeing.See
	for _, stage := range p.Stages {
		const longestAnimation = 1500 * time.Millisecond
		<-time.After(longestAnimation)
		points, err := e.markedPoints(ctx)
		if err != nil {
			return nil, err
		}
		arguments, _ := json.Marshal([]any{stage.Needs, points}) // strings and numbers always encode
		var here []string
		if err := errors.Join(e.evaluate(ctx, fmt.Sprintf("unreached(...%s)", arguments), &here), e.evaluate(ctx, "{"+stage.Then+"}", nil)); err != nil {
			return nil, err
		}
		missed = append(missed, here...)
	}
	return missed, nil
}

// markedPoints returns where a click on each mark would go, from the page's corner. The mark of the page as a whole is left out.
func (e *episode) markedPoints(ctx context.Context) ([]image.Point, error) {
	frame, err := e.workspace.LookAfresh(ctx)
	if err != nil {
		return nil, err
	}
	documents := frame.Where(func(e *som.Element) bool { return e.URL != "" })
	if len(documents) == 0 {
		return nil, errors.New("the window shows no page")
	}
	points := []image.Point{}
	for _, marked := range frame.Where(func(e *som.Element) bool { return e.Mark > 0 && e != documents[0] }) {
		points = append(points, marked.Centre().Sub(documents[0].Bounds.Min))
	}
	return points, nil
}
