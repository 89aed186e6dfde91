package tools

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"maps"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/google/jsonschema-go/jsonschema"

	"github.com/runtask/runtask/action"
	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/excerpt"
	"github.com/runtask/runtask/internal/notation"
	"github.com/runtask/runtask/platform"
)

// A tool's arguments are a struct, whose fields have the tags
//
//	json:"NAME" or json:"NAME,omitempty" for one that may be left out
//	help:"what it is"
//	range:"LEAST,MOST" for a number
//
// and are of these types, or a string, a number, a truth value or a pointer to one.
type (
	// A pixel may be given with a fraction.
	pixel int
	// A phrase is a string that is not blank.
	phrase string
	// A chord may also be given as a list of keys.
	chord string
	// items are objects, each a call of its own.
	items []json.RawMessage
	// One item may stand for a list of checks or names.
	checks []action.Check
	names  []string
)

// A parameter is one field of a tool's arguments.
type parameter struct {
	reflect.StructField
	name       string
	isRequired bool
}

func parametersOf(arguments reflect.Type) (all []parameter) {
	for _, field := range reflect.VisibleFields(arguments) {
		if name, option, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			all = append(all, parameter{field, name, option == ""})
		}
	}
	return all
}

func (p parameter) limits() (least, most float64) {
	low, high, _ := strings.Cut(cmp.Or(p.Tag.Get("range"), "-1e9,1e9"), ",")
	least, _ = strconv.ParseFloat(low, 64)
	most, _ = strconv.ParseFloat(high, 64)
	return least, most
}

// schemaOf gives each field one type, since some hosts refuse a list of them.
func schemaOf(arguments reflect.Type) *jsonschema.Schema {
	types := map[reflect.Kind]string{
		reflect.String: "string", reflect.Int: "integer", reflect.Float64: "number", reflect.Bool: "boolean", reflect.Struct: "object", reflect.Slice: "array",
	}
	schema := &jsonschema.Schema{Type: "object", Properties: map[string]*jsonschema.Schema{}}
	for _, p := range parametersOf(arguments) {
		kind := p.Type.Kind()
		if kind == reflect.Pointer {
			kind = p.Type.Elem().Kind()
		}
		property := &jsonschema.Schema{Type: types[kind], Description: p.Tag.Get("help")}
		if least, most := p.limits(); p.Tag.Get("range") != "" {
			property.Minimum, property.Maximum = &least, &most
		}
		switch open := (&jsonschema.Schema{}); p.Type {
		case reflect.TypeFor[action.Check]():
			property.AdditionalProperties = open
		case reflect.TypeFor[checks]():
			property.Items = &jsonschema.Schema{Type: "object", AdditionalProperties: open}
		case reflect.TypeFor[names]():
			property.Items = &jsonschema.Schema{Type: "string"}
		case reflect.TypeFor[items]():
			named := map[string]*jsonschema.Schema{"action": {Type: "string", Description: "the tool's name"}}
			property.Items = &jsonschema.Schema{Type: "object", Properties: named, Required: []string{"action"}, AdditionalProperties: open}
		}
		schema.Properties[p.name], schema.PropertyOrder = property, append(schema.PropertyOrder, p.name)
		if p.isRequired {
			schema.Required = append(schema.Required, p.name)
		}
	}
	return schema
}

type members map[string]json.RawMessage

func membersOf(object json.RawMessage) (given members, err error) {
	if !utf8.Valid(object) { // it would be typed with replacement characters
		return nil, fault.New(fault.Usage, "want UTF-8")
	}
	if len(object) > 0 && json.Unmarshal(object, &given) != nil {
		return nil, fault.New(fault.Usage, "want a JSON object, and got %s", excerpt.Cut(excerpt.Line(string(object)), 80))
	}
	maps.DeleteFunc(given, func(_ string, value json.RawMessage) bool { return string(value) == "null" })
	return given, nil
}

// decode fills in a struct of arguments. Its errors name the field.
func (given members) decode(arguments any) error {
	fields := reflect.ValueOf(arguments).Elem()
	parameters := parametersOf(fields.Type())
	var known []string
	for _, p := range parameters {
		known = append(known, p.name)
	}
	for _, name := range slices.Sorted(maps.Keys(given)) {
		if !slices.Contains(known, name) {
			return fault.New(fault.Usage, "there is no argument %s; it takes %s", excerpt.Quote(name, 40), cmp.Or(strings.Join(known, ", "), "none"))
		}
	}
	for _, p := range parameters {
		value, isGiven := given[p.name]
		if !isGiven && p.isRequired {
			return fault.New(fault.Usage, "argument %q is missing", p.name)
		}
		if !isGiven {
			continue
		}
		if err := p.set(fields.FieldByIndex(p.Index), value); err != nil {
			return fault.New(fault.Usage, "argument %q: %v", p.name, err)
		}
	}
	return nil
}

// set takes a value in quotes for what it says, since models and their hosts often add them.
func (p parameter) set(field reflect.Value, value json.RawMessage) (err error) {
	if field.Kind() == reflect.Pointer {
		field.Set(reflect.New(field.Type().Elem()))
		field = field.Elem()
	}
	text := string(value)
	isScalar := json.Unmarshal(value, &text) == nil || !strings.ContainsAny(text[:1], "[{")
	want := func(what string) error {
		return fmt.Errorf("want %s, and got %s", what, excerpt.Cut(excerpt.Line(string(value)), 40))
	}
	switch into := field.Addr().Interface().(type) {
	case *bool:
		if *into, err = notation.Bool(text); err != nil {
			return want("true or false")
		}
	case *int, *pixel, *float64:
		return p.setNumber(field, text, want)
	case *chord:
		if keys := []string(nil); json.Unmarshal(value, &keys) == nil {
			text = strings.Join(keys, "+")
		}
		*into = chord(text)
		_, err = platform.ParseChord(text)
	case *action.Check:
		*into, err = notation.ParseCheck(text)
	case *checks, *names:
		return p.setList(field, text)
	case *items:
		if json.Unmarshal([]byte(text), into) != nil || len(*into) == 0 || len(*into) > maxItems {
			return want(fmt.Sprintf("a list of 1 to %d objects", maxItems))
		}
	default:
		if _, isPhrase := into.(*phrase); isPhrase && strings.TrimSpace(text) == "" {
			return errors.New("it is empty")
		}
		if !isScalar {
			return want("a string")
		}
		field.SetString(text)
	}
	return err
}

func (p parameter) setList(field reflect.Value, text string) error {
	var values []json.RawMessage
	if json.Unmarshal([]byte(text), &values) != nil {
		quoted, _ := json.Marshal(text)
		values = []json.RawMessage{quoted}
	}
	if len(values) > maxItems {
		return fmt.Errorf("it has more than %d items", maxItems)
	}
	field.Set(reflect.MakeSlice(field.Type(), len(values), len(values)))
	for i, value := range values {
		if err := p.set(field.Index(i), value); err != nil {
			return err
		}
	}
	return nil
}

func (p parameter) setNumber(field reflect.Value, text string, want func(string) error) error {
	number, err := strconv.ParseFloat(strings.TrimSpace(text), 64)
	if field.Type() == reflect.TypeFor[pixel]() {
		number = math.Round(number)
	}
	switch least, most := p.limits(); {
	case field.CanInt() && (err != nil || number != math.Trunc(number)):
		return want("a whole number")
	case err != nil || math.IsNaN(number):
		return want("a number")
	case number < least || number > most:
		return want(fmt.Sprintf("a number from %.10g to %.10g", least, most))
	case field.CanInt():
		field.SetInt(int64(number))
	default:
		field.SetFloat(number)
	}
	return nil
}
