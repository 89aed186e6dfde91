// Package policy decides what a run may do. It does no input, and asks no model.
//
// The functions that begin with Forbid say what nothing can allow. [Irreversible]
// finds the controls to ask about, and a [Policy] knows who has allowed what.
package policy

import (
	"context"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform"
)

// A Policy is one run's grants, and its way to ask for more.
type Policy struct {
	grants []grant
	// Confirm asks about every action.
	Confirm bool
	// Ask puts a question to a person. If it is nil, the answer is no.
	Ask func(context.Context, Question) (Answer, error)
}

// A Question asks whether an action may be sent.
type Question struct {
	// Action is the action in words.
	Action string `json:"action"`
	// Reason is why it needs approval.
	Reason string `json:"reason"`
	// Grant is what would allow it without asking. It is empty where only Confirm asks.
	Grant string `json:"grant,omitempty"`
}

// An Answer is a person's.
type Answer string

// The answers. Anything else is no.
const (
	Once   Answer = "once"
	ForRun Answer = "run"
)

type grant struct{ kind, value string }

// New reads grants such as "app:Mousepad", "control:Send", "site:example.com" and "irreversible".
func New(allow []string) (*Policy, error) {
	p := &Policy{}
	for _, text := range allow {
		if err := p.grant(text); err != nil {
			return nil, err
		}
	}
	return p, nil
}

func (p *Policy) grant(text string) error {
	kind, value, _ := strings.Cut(text, ":")
	g := grant{strings.ToLower(strings.TrimSpace(kind)), strings.TrimSpace(value)}
	if g.kind == "site" {
		g.value = hostOf(g.value)
	}
	if named := slices.Contains([]string{"app", "control", "site"}, g.kind); named != (g.value != "") || !named && g.kind != "irreversible" {
		return fault.New(fault.Usage, "cannot allow %s", excerpt.Quote(text, 80)).
			WithHint("write app:NAME, control:LABEL, site:HOST or irreversible")
	}
	p.grants = append(p.grants, g)
	return nil
}

// Grants returns all that is allowed by now, as [New] reads it.
func (p *Policy) Grants() (allow []string) {
	for _, g := range p.grants {
		if g.kind == "site" && strings.Contains(g.value, ":") { // an IPv6 address
			g.value = "[" + g.value + "]"
		}
		allow = append(allow, g.kind+":"+g.value)
	}
	return allow
}

// AboutApp returns the question that stands before an app that the run did not
// launch, unless it is allowed. programOf gives the program of an installed app's name, or "".
func (p *Policy) AboutApp(w platform.Window, programOf func(name string) string) (Question, bool) {
	name := appName(w)
	allowed := slices.ContainsFunc(p.grants, func(g grant) bool {
		// A title is no proof: any page or document can choose its own.
		return g.kind == "app" && (sameApp(g.value, name) || sameApp(g.value, w.Program) || sameApp(programOf(g.value), w.Program))
	})
	reason := fmt.Sprintf("the run did not launch %s (window %s)", excerpt.Quote(name, 60), excerpt.Quote(w.Title, 80))
	return Question{Reason: reason, Grant: "app:" + name}, !allowed
}

func appName(w platform.Window) string {
	for _, name := range []string{w.App, w.Program} {
		if name = excerpt.Line(name); name != "" {
			return name
		}
	}
	return fmt.Sprint("window ", w.ID)
}

// sameApp takes "LibreOffice Calc" for "libreoffice-calc".
func sameApp(a, b string) bool {
	bare := strings.NewReplacer(" ", "", "-", "", "_", "")
	return a != "" && strings.EqualFold(bare.Replace(a), bare.Replace(b))
}

// AboutControl returns the question that stands before a control, unless it is allowed.
func (p *Policy) AboutControl(c Control) (Question, bool) {
	allowed := slices.ContainsFunc(p.grants, func(g grant) bool {
		switch g.kind {
		case "control":
			// Whoever allows Delete allows the Yes that follows it.
			return bareLabel(g.value) == bareLabel(c.Label) || c.confirms && deedIn(g.value) == c.Deed
		case "site":
			return c.host == g.value || strings.HasSuffix(c.host, "."+g.value)
		}
		return g.kind == "irreversible"
	})
	return Question{Reason: c.reason, Grant: "control:" + excerpt.Line(c.Label)}, !allowed
}

var shortcutNote = regexp.MustCompile(`(?i)\s*\((f\d+|(ctrl|alt|shift)\+\S+|&?\w)\)$`) // as in "Replace all (F10)"

func bareLabel(label string) string { return spelling.Key(shortcutNote.ReplaceAllString(label, "")) }

// Put asks a question. It fails with fault.NeedsApproval unless the answer is yes.
func (p *Policy) Put(ctx context.Context, q Question) (Answer, error) {
	if p.Ask == nil {
		denial := fault.New(fault.NeedsApproval, "%s needs approval, and there is nobody to ask", q.Action).WithEvidence(q.Reason)
		if q.Grant == "" {
			return "", denial.WithHint("leave out --confirm, or use a terminal or a host that can ask you")
		}
		return "", denial.WithHint("add --allow '%s', or use a terminal or a host that can ask you", strings.ReplaceAll(q.Grant, "'", `'\''`))
	}
	answer, err := p.Ask(ctx, q)
	switch {
	case err != nil:
		return "", fault.New(fault.NeedsApproval, "%s needs approval, and no answer came: %w", q.Action, err).WithEvidence(q.Reason)
	case answer != Once && answer != ForRun:
		return "", fault.New(fault.NeedsApproval, "%s was not approved", q.Action).WithEvidence(q.Reason)
	case q.Grant == "":
		p.Confirm = answer == Once
	case answer == ForRun || strings.HasPrefix(q.Grant, "app:"):
		err = p.grant(q.Grant)
	}
	return answer, err
}
