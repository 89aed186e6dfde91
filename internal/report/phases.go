package report

import (
	"fmt"
	"time"
)

// phases says where a stretch of time went. What the others leave of Total is our own work, and waiting for targets.
type phases struct {
	Total, Model, Settling, Starting, Commands, Checks time.Duration
}

// A share is one phase's part of a bar.
type share struct {
	Class, Name string
	Time        time.Duration
	// Left and Width are percentages.
	Left, Width string
}

func (p phases) plus(q phases) phases {
	return phases{p.Total + q.Total, p.Model + q.Model, p.Settling + q.Settling, p.Starting + q.Starting, p.Commands + q.Commands, p.Checks + q.Checks}
}

func (p phases) rest() time.Duration {
	return max(0, p.Total-p.Model-p.Settling-p.Starting-p.Commands-p.Checks)
}

// Shares leaves out the phases that took no time.
func (p phases) Shares() (shares []share) {
	percent := func(d time.Duration) string { return fmt.Sprintf("%.1f%%", 100*float64(d)/float64(max(p.Total, 1))) }
	var before time.Duration
	for _, s := range []share{
		{Class: "model", Name: "model", Time: p.Model},
		{Class: "settling", Name: "settling", Time: p.Settling},
		{Class: "starting", Name: "starting apps", Time: p.Starting},
		{Class: "commands", Name: "commands", Time: p.Commands},
		{Class: "checks", Name: "checks", Time: p.Checks},
		{Class: "rest", Name: "the rest", Time: p.rest()},
	} {
		if s.Time >= time.Millisecond {
			s.Left, s.Width = percent(before), percent(s.Time)
			shares, before = append(shares, s), before+s.Time
		}
	}
	return shares
}
