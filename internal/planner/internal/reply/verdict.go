package reply

import (
	"cmp"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/runtask/runtask/providers"
)

// The word must stand apart: "No errors are shown" and "Yes button" are not answers.
var leadingAnswer = regexp.MustCompile(`(?is)^\**(yes|no)\**(?:[ \t]*(?:[,.!:;—–\r\n]|$)| -)\**(.*)`)

// A Verdict is a yes or a no, with what the model saw, and the answer that it read there if it was asked for one.
type Verdict struct {
	Holds        bool
	Seen, Answer string
}

// ReadVerdict reads the answer to "is this so?".
func ReadVerdict(r providers.Reply) (v Verdict, err error) {
	m, err := open(r)
	if err != nil {
		return Verdict{}, err
	}
	objects, err := m.objects()
	if err != nil {
		return Verdict{}, err
	}
	if bare := leadingAnswer.FindStringSubmatch(plain(m.body)); bare != nil {
		objects = append(objects, object{"holds": scalar{text: bare[1]}, "seen": scalar{text: strings.TrimSpace(bare[2])}})
	}
	var verdicts []bool
	for _, o := range objects {
		if !o.has("holds") {
			continue
		}
		verdict, ok := truth(o["holds"])
		if !ok {
			return Verdict{}, errors.New(`"holds" must be true or false`)
		}
		verdicts, v = append(verdicts, verdict), Verdict{verdict, cmp.Or(v.Seen, word(o["seen"])), cmp.Or(v.Answer, word(o["answer"]))}
	}
	if len(verdicts) == 0 {
		return Verdict{}, m.lacks(`verdict; answer with json that has "seen" and "holds"`)
	}
	if slices.Contains(verdicts, !verdicts[0]) {
		return Verdict{}, errors.New("the reply says both yes and no; give one verdict")
	}
	return v, nil
}
