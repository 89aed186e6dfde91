package main

import (
	"context"
	_ "embed"
	"fmt"
	"maps"
	"os"
	"slices"

	"go.yaml.in/yaml/v4"

	"github.com/runtask/runtask/loop"
)

// drawnPages is how many of MiniWoB++'s pages a run takes, unless it is asked for all.
const drawnPages = 45

//go:embed pages.yaml
var pageLabels []byte

// A page is one of MiniWoB++, with our labels for its first seed.
type page struct {
	name, folder string
	group        group

	Fewest int `yaml:"fewest"`
	// Point is set if the task also needs an exact place within a control.
	Point  bool `yaml:"point"`
	Stages []struct {
		// Needs selects the controls, and Then is the script that brings up the next ones.
		Needs string `yaml:"needs"`
		Then  string `yaml:"then"`
	} `yaml:"stages"`
}

func loadPages(folder string) (pages []page, err error) {
	if _, err := os.Stat(folder); err != nil {
		return nil, fmt.Errorf("MiniWoB++ is not installed, as `make eval` would have it: %w", err)
	}
	var labels map[string]page
	if err := yaml.Unmarshal(pageLabels, &labels); err != nil {
		return nil, err
	}
	groups := draw(drawnPages, len(labels))
	for i, name := range slices.Sorted(maps.Keys(labels)) {
		p := labels[name]
		p.name, p.folder, p.group = name, folder, groups[i]
		pages = append(pages, p)
	}
	return pages, nil
}

func (p page) task() task {
	return task{suite: "pages", name: p.name, group: p.group, fewest: p.Fewest, stage: func(ctx context.Context, s scene) (trial, error) {
		e, err := startEpisode(ctx, s, p)
		if err != nil {
			return trial{}, err
		}
		var sentence string
		err = e.evaluate(ctx, "sentence()", &sentence)
		return trial{Task: loop.Task{Goal: sentence, Windows: []string{"chromium"}}, judge: e.judge}, err
	}}
}

// judge goes by the page's reward for its first episode. As in BrowserGym, any reward above 0 is a success.
func (e *episode) judge(ctx context.Context, _ loop.Result) error {
	var reward *float64
	switch err := e.evaluate(ctx, "firstReward", &reward); {
	case err != nil:
		return err
	case reward == nil:
		return errUnfinished
	case *reward <= 0:
		return fmt.Errorf("the reward is %.2f", *reward)
	}
	return nil
}
