package jobs

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/secret"
	"github.com/runtask/runtask/loop"
)

// Limits of what is handed over.
const (
	maxTaskBytes    = 8 << 10
	maxContextBytes = 12 << 10
	maxInboxBytes   = 4 << 10
	maxUnended      = 10_000
	maxTurns        = 100
	// maxTime bounds one turn, and how long a desktop is kept or a person waited for.
	maxTime = 24 * time.Hour
)

// What a job has unless it is given otherwise.
const (
	DefaultKeep     = 10 * time.Minute
	DefaultPatience = 15 * time.Minute
)

// A Spec is what was handed over. Most fields are those of a [loop.Task].
type Spec struct {
	// Task is a sentence, or the name of Goal.
	Task    string    `json:"task"`
	Context string    `json:"context,omitempty"`
	Goal    *GoalFile `json:"goal,omitempty"`

	Launch  []string       `json:"launch,omitempty"`
	Open    string         `json:"open,omitempty"`
	Windows []string       `json:"windows,omitempty"`
	Exclude []string       `json:"exclude,omitempty"`
	Dir     string         `json:"dir,omitempty"`
	Expect  []action.Check `json:"expect,omitempty"`
	Limits  loop.Limits    `json:"limits"`
	Allow   []string       `json:"allow,omitempty"`
	Confirm bool           `json:"confirm,omitempty"`
	DryRun  bool           `json:"dry_run,omitempty"`
	Replay  loop.Replay    `json:"replay,omitempty"`
	// Secrets has names alone. The worker has the values.
	Secrets []string `json:"secrets,omitempty"`
	Model   Model    `json:"model,omitzero"`

	Private bool `json:"private,omitempty"`
	// VNC is the address of the server to work on, unless Private is set. The worker has the password.
	VNC string `json:"vnc,omitempty"`
	// Screen is the width and height of a private desktop, or zero for the worker's.
	Screen     [2]int        `json:"screen,omitzero"`
	Monitor    string        `json:"monitor,omitempty"`
	KeyDelay   time.Duration `json:"key_delay_ns,omitempty"`
	MayRestart bool          `json:"may_restart,omitempty"`
	Keep       time.Duration `json:"keep_ns"`
	Patience   time.Duration `json:"patience_ns"`
	// IsOfAgent is set if it came through a tool, so that the person's stop is also one for the tools.
	IsOfAgent bool `json:"is_of_agent,omitempty"`
}

// A Model is what the submitter has said of one. It comes before the worker's own settings.
type Model struct {
	Provider       string        `json:"provider,omitempty"`
	Name           string        `json:"name,omitempty"`
	BaseURL        string        `json:"base_url,omitempty"`
	Coordinates    string        `json:"coordinates,omitempty"`
	ContextTokens  int           `json:"context_tokens,omitempty"`
	RequestTimeout time.Duration `json:"request_timeout_ns,omitempty"`
	PictureBytes   int           `json:"picture_bytes,omitempty"`
}

// Validate finds the mistakes that show without a worker.
func (s Spec) Validate() error {
	switch {
	case strings.TrimSpace(s.Task) == "":
		return fault.New(fault.Usage, "the task is empty")
	case len(s.Task) > maxTaskBytes:
		return fault.New(fault.Usage, "the task is longer than %d KB", maxTaskBytes>>10)
	case len(s.Context) > maxContextBytes:
		return fault.New(fault.Usage, "the context is longer than %d KB", maxContextBytes>>10)
	}
	return cmp.Or(s.ValidateTimes(), s.task(order{IsChecked: true}).Validate())
}

// ValidateTimes is the part of [Spec.Validate] that needs no task.
func (s Spec) ValidateTimes() error {
	switch {
	case max(s.Limits.Time, s.Keep, s.Patience) > maxTime || s.Keep < 0:
		return fault.New(fault.Usage, "a job's times are limited to %.0f hours", maxTime.Hours())
	case s.Patience <= 0:
		return fault.New(fault.Usage, "a job's patience must be more than 0")
	}
	return nil
}

// task has no secrets yet.
func (s Spec) task(o order) loop.Task {
	task := loop.Task{
		Goal: s.sentence(o), Launch: s.Launch, Open: s.Open, Windows: s.Windows, Exclude: s.Exclude, Dir: s.Dir,
		Limits: s.Limits, Allow: s.Allow, Confirm: s.Confirm, DryRun: s.DryRun, Replay: s.Replay,
	}
	if o.IsChecked {
		task.Expect = s.Expect
	}
	if o.Message != "" && task.Replay == loop.Frozen { // that was said of the task, and no recipe has the message
		task.Replay = ""
	}
	return task
}

// sentence has the context too, so that a recipe is not replayed for other facts.
func (s Spec) sentence(o order) string {
	task := s.Task
	if s.Context != "" {
		task += "\nContext: " + s.Context
	}
	if o.Message == "" {
		return task
	}
	if len(o.Earlier) > 0 {
		task += "\nSaid since then: " + joinMessages(o.Earlier)
	}
	return fmt.Sprintf("%s\n\nThat continues an earlier task. Repeat nothing of it that is done, and keep to its constraints unless this changes them: %s", o.Message, task)
}

func joinMessages(messages []string) string { return strings.Join(messages, "\n") }

// checkWithin fails where the job may do what one made from bounds might not.
func (s Spec) checkWithin(bounds Spec) error {
	for _, excess := range []struct {
		is   bool
		what string
	}{
		{!isAmong(s.Allow, bounds.Allow) || !isAmong(s.Windows, bounds.Windows), "grants"},
		{!isAmong(s.Secrets, bounds.Secrets), "secrets"},
		{!isAmong(bounds.Exclude, s.Exclude), "sight of excluded windows"},
		{bounds.Private && !s.Private, "the person's own desktop"},
		{!s.Private && s.VNC != bounds.VNC, "another machine's desktop"},
		{bounds.Confirm && !s.Confirm || bounds.DryRun && !s.DryRun, "leave to act unasked"},
	} {
		if excess.is {
			return fault.New(fault.HardDenied, "the job has %s, which this server was not given", excess.what).
				WithHint("send it yourself, on the jobs page or with run-task jobs message")
		}
	}
	return nil
}

func isAmong(some, all []string) bool {
	return !slices.ContainsFunc(some, func(one string) bool { return !slices.Contains(all, one) })
}

// hide puts the names of secrets in place of their values, and fails for a value that stands where no name could.
func (s *Spec) hide(veil secret.Set) error {
	s.Task, s.Context = veil.Redact(s.Task), veil.Redact(s.Context)
	rest := []any{s.Launch, s.Open, s.Windows, s.Expect}
	if s.Goal != nil {
		rest = append(rest, s.Goal.Text, s.Goal.Vars)
	}
	if bare := encode(rest); string(veil.RedactJSON([]byte(bare))) != bare {
		return fault.New(fault.Usage, "the value of a secret stands in the job's apps, checks or goal, which are stored").WithHint("write {{NAME}} in its place")
	}
	return nil
}

func (s Spec) title() string { return excerpt.Cut(excerpt.Line(s.Task), 200) }

// Within returns the tighter of each limit, where zero is none.
func Within(limits, bounds loop.Limits) loop.Limits {
	return loop.Limits{Steps: tighter(limits.Steps, bounds.Steps), Time: tighter(limits.Time, bounds.Time), Tokens: tighter(limits.Tokens, bounds.Tokens)}
}

func tighter[N int | time.Duration](a, b N) N { return min(cmp.Or(a, b), cmp.Or(b, a)) }

// secretsOf returns those of the named secrets that this process has, and whether that is all.
func (b *Board) secretsOf(names []string) (values map[string]string, hasAll bool) {
	values, hasAll = map[string]string{}, true
	for _, name := range names {
		if b.options.Secret == nil || b.options.Secret(name) == "" {
			hasAll = false
		} else {
			values[name] = b.options.Secret(name)
		}
	}
	return values, hasAll
}

func (b *Board) veilOf(names []string) (secret.Set, error) {
	values, _ := b.secretsOf(names)
	return secret.NewSet(values)
}

func (b *Board) specOf(ctx context.Context, id string) (s Spec, err error) {
	if isID(id) {
		err = b.db.QueryRowContext(ctx, "SELECT spec FROM specs WHERE job = $1", id).Scan(asJSON{&s})
	}
	if !isID(id) || errors.Is(err, sql.ErrNoRows) {
		return s, errNoJob(id)
	}
	return s, b.db.explain(err)
}
