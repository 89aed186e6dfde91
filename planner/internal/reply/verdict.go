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

// ReadVerdict reads the answer to "is this so?", and what the model saw.
func ReadVerdict(r providers.Reply) (holds bool, why string, err error) {
	m, err := open(r)
	if err != nil {
		return false, "", err
	}
	objects, err := m.objects()
	if err != nil {
		return false, "", err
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
			return false, "", errors.New(`"holds" must be true or false`)
		}
		verdicts, why = append(verdicts, verdict), cmp.Or(why, word(o["seen"]))
	}
	if len(verdicts) == 0 {
		return false, "", m.lacks(`verdict; answer with json that has "seen" and "holds"`)
	}
	if slices.Contains(verdicts, !verdicts[0]) {
		return false, "", errors.New("the reply says both yes and no; give one verdict")
	}
	return verdicts[0], why, nil
}
