package reply

import (
	"cmp"
	"errors"
	"strings"
)

// contents is a candidate with its envelopes taken off.
type contents struct {
	note    string
	objects []object // one for each action, place or verdict
	// planned is set if the envelope promised actions, whatever it held.
	planned bool
}

func (c candidate) unwrap() (contents, error) {
	var all contents
	err := all.add(c.values, 0)
	return all, err
}

func (c *contents) add(v value, depth int) error {
	if depth > maxDepth {
		return errTooDeep
	}
	items, isList := v.(list)
	if !isList {
		o, _ := v.(object) // anything else counts as an object that says nothing
		return c.addObject(o, depth)
	}
	for _, item := range items {
		if err := c.add(item, depth+1); err != nil {
			return err
		}
	}
	return nil
}

func (c *contents) addObject(o object, depth int) error {
	o, err := withArguments(o)
	if err != nil {
		return err
	}
	_, note := o.first(noteNames...)
	c.note = cmp.Or(c.note, word(note))
	c.planned = c.planned || o.has("actions") || o.has(verbNames...)

	_, verb := o.first(verbNames...)
	_, batch := o.first(batchNames...)
	switch {
	case verb != nil && !blank(o["actions"]):
		return errors.New(`the reply has both "action" and "actions"; give only "actions"`)
	case verb != nil && word(verb) == "":
		return c.add(verb, depth+1)
	case verb == nil && batch != nil:
		return c.add(batch, depth+1)
	case len(c.objects) == maxSteps:
		return errTooMany
	}
	c.objects = append(c.objects, o)
	return nil
}

// withArguments lifts the arguments of a tool call into the object itself. The
// tool's name serves as the verb unless they have their own.
func withArguments(o object) (object, error) {
	if function, ok := o["function"].(object); ok {
		o = function
	}
	key, args, err := argumentsOf(o)
	if args == nil {
		return o, err
	}
	name := o["name"]
	if verbOf(key) != "" {
		name = scalar{text: key}
	}
	for outer, v := range o {
		if outer == key || outer == "name" || outer == "type" {
			continue
		}
		if err := args.set(outer, v); err != nil {
			return nil, err
		}
	}
	if !args.has(verbNames...) && !args.has(batchNames...) && verbOf(word(args["type"])) == "" {
		args["action"] = name
	}
	return args, nil
}

// argumentsOf returns the key that holds o's arguments and their fields, if it has any.
func argumentsOf(o object) (string, object, error) {
	if text, ok := o["arguments"].(scalar); ok {
		args, err := parseArguments(text.text)
		return "arguments", args, err
	}
	key, v := o.first(argumentNames...)
	for only := range o {
		if len(o) == 1 && verbOf(only) != "" { // {"click": {"mark": 9}}
			key, v = only, o[only]
		}
	}
	args, _ := v.(object)
	return fold(key), args, nil
}

func parseArguments(text string) (object, error) {
	if strings.TrimSpace(text) == "" {
		return object{}, nil
	}
	v, err := parse(text)
	if err != nil {
		return nil, err
	}
	if args, ok := v.(object); ok {
		return args, nil
	}
	return nil, errors.New("the arguments must be a json object")
}

// objects unwraps every candidate, for the questions that have no batches.
func (m message) objects() ([]object, error) {
	var all contents
	for _, c := range m.candidates {
		if err := all.add(c.values, 0); err != nil {
			return nil, err
		}
	}
	return all.objects, nil
}
