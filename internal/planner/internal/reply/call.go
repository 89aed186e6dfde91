package reply

import (
	"errors"
	"regexp"
	"slices"
)

// bareWaitSeconds is what wait() means in UI-TARS.
const bareWaitSeconds = "5"

var (
	callStart = regexp.MustCompile(`^((?:\w+\.)*)([A-Za-z](?:\\_|\w){0,40})\(`)
	keyword   = regexp.MustCompile(`^(\w[\w\\]*)\s*=\s*`)
	// UI-TARS often stops at a point that is plainly whole, without closing the call.
	lastPoint = regexp.MustCompile(`^['"](<[\w|]+>[^<'"\n]*<(?:/\w+|\|\w+_end\|)>|[(\[][\d., ]+[)\]]['"])['"]?\)?[ \t\r]*(?m:$)`)
	pointName = regexp.MustCompile(`(?:box|point)$`)
)

// call reads the arguments of a call such as click(point='(3,4)') or
// hotkey('ctrl', 's'), and returns the object that says the same in JSON.
func (s *scanner) call(name string) (object, error) {
	o := object{"action": scalar{text: name}}
	var positional list
	for !s.accept(')') {
		key := s.match(keyword)
		if key != nil && pointName.MatchString(key[1]) {
			if point := s.match(lastPoint); point != nil {
				if err := o.set(key[1], scalar{text: point[1]}); err != nil {
					return nil, err
				}
				break
			}
		}
		v, err := s.value()
		if err != nil {
			return nil, err
		}
		if key == nil {
			positional = append(positional, v)
		} else if err := o.set(key[1], v); err != nil {
			return nil, err
		}
		if !s.accept(',') && s.peek() != ')' {
			return nil, s.expected("a comma or ')'")
		}
	}
	return o, nameArguments(o, verbOf(name), positional)
}

// nameArguments files positional arguments under the field that the verb takes.
func nameArguments(o object, verb string, args list) error {
	switch {
	case verb == "wait" && len(args) == 0 && len(o) == 1:
		return o.set("seconds", scalar{text: bareWaitSeconds})
	case len(args) == 0 || verb == "":
		return nil
	case verb == "press":
		return o.set("keys", args)
	case slices.Contains(pointingVerbs, verb):
		return o.set("point", args)
	case len(args) == 1 && soleArgument[verb] != "":
		return o.set(soleArgument[verb], args[0])
	}
	return errors.New("the arguments of " + verb + " need names")
}
