package reply

import (
	"errors"
	"reflect"
	"slices"

	"github.com/runtask/runtask/providers"
)

// ReadPlace reads the answer to "where is it?". The zero Place with no error is
// the model saying that it is not there. The label of a box is not reported: it
// only echoes the question.
func ReadPlace(r providers.Reply) (Place, error) {
	m, err := open(r)
	if err != nil {
		return Place{}, err
	}
	objects, err := m.objects()
	if err != nil {
		return Place{}, err
	}
	if len(objects) == 0 {
		objects = barePlace(plain(m.body))
	}
	var places []Place
	for _, o := range objects {
		place, answered, err := readLocation(o)
		if err != nil {
			return Place{}, err
		}
		if answered {
			places = append(places, place)
		}
	}
	if len(places) == 0 {
		return Place{}, m.lacks(`place; answer with json that has "mark", or "x" and "y"`)
	}
	if slices.ContainsFunc(places, func(p Place) bool { return !reflect.DeepEqual(p, places[0]) }) {
		return Place{}, errors.New("the reply gives several different places; give only one")
	}
	return places[0], nil
}

// barePlace reads a reply that is only a point, a box or an empty list of boxes.
func barePlace(text string) []object {
	if text == "[]" {
		return []object{{"found": false}}
	}
	if v, err := parse(text); err == nil && len(numbersIn(v)) > 1 {
		return []object{{"point": v}}
	}
	return nil
}

func readLocation(o object) (place Place, answered bool, err error) {
	found, saysIfFound := truth(o["found"])
	if saysIfFound && !found {
		return Place{}, true, nil
	}
	verb := verbOf(writtenVerb(o))
	if verb == "drag" || verb != "" && !slices.Contains(pointingVerbs, verb) {
		return Place{}, false, errors.New("the reply is an action, " + verb + ", where a place was asked for")
	}
	f := &fields{object: o}
	place, _ = f.places(verb)
	allNull := !saysIfFound && (o.has("mark", "x", "y") || o.has(pointNames...) || o.has(boxNames...))
	return place, place != Place{} || allNull, f.err
}
