package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/loop"
)

// approve asks until the answer is plain. It rings the bell, since the terminal may be behind the app.
func (c *console) approve(ctx context.Context, q loop.Question) (loop.Approval, error) {
	choices := "[n]o, [o]nce, or for this [r]un"
	if strings.HasPrefix(q.Grant, "app:") {
		choices = "[n]o, or for this [r]un"
	}
	c.idle()
	fmt.Fprintf(c, "\a  ?  %s\n     %s\n", excerpt.Line(q.Action), excerpt.Line(q.Reason))
	for {
		answer, err := c.ask(ctx, "     Allow it? "+choices+" (no): ")
		switch answer = strings.ToLower(answer); {
		case err != nil || answer == "" || answer == "n" || answer == "no":
			return loop.Refuse, err
		case answer == "o" || answer == "once" || answer == "y" || answer == "yes":
			return loop.Once, nil
		case answer == "r" || answer == "run" || answer == "for this run":
			return loop.ForRun, nil
		}
	}
}
