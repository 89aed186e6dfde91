package reply

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/runtask/runtask/providers"
)

// Names is what marks are called, and which of them are content and not controls.
type Names struct {
	Names   map[int]string
	Content []int
}

// ReadNames reads the answer to "what are these called?": a list of marks with names, or a map of one to the other, however it is wrapped.
func ReadNames(r providers.Reply) (Names, error) {
	m, err := open(r)
	if err != nil {
		return Names{}, err
	}
	n := Names{Names: map[int]string{}}
	for _, c := range m.candidates {
		if err := n.add(c.values, 0); err != nil {
			return Names{}, err
		}
	}
	if len(n.Names)+len(n.Content) == 0 {
		return Names{}, m.lacks(`names; answer with json that has "controls", each with "mark" and "name", and "content"`)
	}
	n.Content = slices.Compact(slices.Sorted(slices.Values(n.Content)))
	return n, nil
}

func (n *Names) add(v value, depth int) error {
	if depth > maxDepth {
		return errTooDeep
	}
	inner, _ := v.(list)
	if o, isObject := v.(object); isObject {
		var err error
		if inner, err = n.addObject(o); err != nil {
			return err
		}
	}
	for _, item := range inner {
		if err := n.add(item, depth+1); err != nil {
			return err
		}
	}
	return nil
}

// addObject returns the values in o that may hold more.
func (n *Names) addObject(o object) (rest list, err error) {
	contentNames := []string{"content", "changing", "dynamic"}
	if mark, isEntry := markIn(o); isEntry {
		_, flag := o.first(contentNames...)
		if isContent, _ := truth(flag); isContent {
			n.Content = append(n.Content, mark)
			return nil, nil
		}
		_, name := o.first("name", "label", "text")
		return nil, n.set(mark, word(name))
	}
	if o, err = withArguments(o); err != nil {
		return nil, err
	}
	for _, key := range slices.Sorted(maps.Keys(o)) {
		items, isList := o[key].(list)
		switch mark, isMark := markIn(scalar{text: key}); {
		case isMark:
			if err := n.set(mark, word(o[key])); err != nil {
				return nil, err
			}
		case isList && slices.Contains(contentNames, key):
			for _, item := range items {
				if mark, isMark := markIn(item); isMark {
					n.Content = append(n.Content, mark)
				}
			}
		default:
			rest = append(rest, o[key])
		}
	}
	return rest, nil
}

// markIn reads a mark that stands alone, or the one that an object is about.
func markIn(v value) (int, bool) {
	if o, isObject := v.(object); isObject {
		_, v = o.first("mark", "id", "number")
	}
	mark, err := strconv.Atoi(strings.Trim(word(v), "[]# "))
	return mark, err == nil
}

func (n *Names) set(mark int, name string) error {
	if old, isNamed := n.Names[mark]; isNamed && name != "" && old != name {
		return fmt.Errorf("mark %d has two names; give one", mark)
	}
	if name != "" {
		n.Names[mark] = name
	}
	return nil
}
