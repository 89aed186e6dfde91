package reply

import (
	"errors"
	"fmt"
	"regexp"
	"strings"
	"unicode/utf8"
)

// A scanner reads JSON, and valid JSON just as a strict parser would. Where that
// would stop, it forgives comments, odd quotes, bare keys, Python literals and
// spare or missing commas. It never supplies an ending, and never backs up.
type scanner struct {
	text       string
	pos, depth int
}

// parse reads a text that should be one value and nothing more.
func parse(text string) (value, error) {
	s := scanner{text: text}
	v, err := s.value()
	if s.skipSpace(); err == nil && s.rest() != "" {
		return nil, errors.New("the arguments must be one json object, with nothing after it")
	}
	return v, err
}

func (s *scanner) rest() string { return s.text[s.pos:] }

func (s *scanner) peek() rune {
	r, _ := utf8.DecodeRuneInString(s.rest())
	return r
}

func (s *scanner) next() rune {
	r, size := utf8.DecodeRuneInString(s.rest())
	s.pos += size
	return r
}

// match consumes a pattern and returns its groups, or nil. Every pattern tried at
// a position must start with one ^ for all its branches, or it searches the
// whole rest of the text and reading turns quadratic.
func (s *scanner) match(pattern *regexp.Regexp) []string {
	groups := pattern.FindStringSubmatch(s.rest())
	if groups != nil {
		s.pos += len(groups[0])
	}
	return groups
}

var spaceAndComments = regexp.MustCompile(`^(?:\s|//.*|/\*(?s:.*?)(?:\*/|$))+`)

func (s *scanner) skipSpace() {
	if r := s.peek(); r <= ' ' || r == '/' {
		s.match(spaceAndComments)
	}
}

// accept consumes r if it is the next token.
func (s *scanner) accept(r rune) bool {
	if s.skipSpace(); s.peek() != r {
		return false
	}
	s.next()
	return true
}

func (s *scanner) expected(what string) error {
	if s.rest() == "" {
		return ErrCutOff
	}
	excerpt := strings.ToLower(fmt.Sprintf("%.20q", s.rest()))
	return fmt.Errorf("the reply is malformed: expected %s at %s", what, excerpt)
}

func (s *scanner) value() (value, error) {
	s.depth++
	defer func() { s.depth-- }()
	switch {
	case s.depth > maxDepth:
		return nil, errTooDeep
	case s.accept('{'):
		return s.object()
	case s.accept('['):
		return s.list(']')
	case s.accept('('):
		return s.list(')')
	case closersOf(s.peek()) != "":
		return s.quoted(valueEnd)
	}
	return s.literal()
}

// items calls read for each item up to the closing bracket.
func (s *scanner) items(closer rune, read func() error) error {
	for !s.accept(closer) {
		if err := read(); err != nil {
			return err
		}
		// A comma can be done without only where it cannot split a number.
		if !s.accept(',') && !strings.ContainsRune(`"{`+string(closer), s.peek()) {
			return s.expected(fmt.Sprintf("a comma or %q", closer))
		}
	}
	return nil
}

func (s *scanner) list(closer rune) (list, error) {
	items := list{}
	err := s.items(closer, func() error {
		v, err := s.value()
		items = append(items, v)
		return err
	})
	return items, err
}

func (s *scanner) object() (object, error) {
	o := object{}
	return o, s.items('}', func() error {
		key, err := s.key()
		if err != nil {
			return err
		}
		v, err := s.value()
		if err != nil {
			return err
		}
		return o.set(key, v)
	})
}

var bareWord = regexp.MustCompile(`^[\w.+-]+`)

// key reads a key and its colon.
func (s *scanner) key() (string, error) {
	var key scalar
	var err error
	if s.peek() == '{' {
		return "arguments", nil // the one key that models are known to leave out
	}
	if bare := s.match(bareWord); bare != nil {
		key.text = bare[0]
	} else if closersOf(s.peek()) == "" {
		return "", s.expected("a key")
	} else if key, err = s.quoted(keyEnd); err != nil {
		return "", err
	}
	if !s.accept(':') {
		return "", s.expected("a colon")
	}
	return key.text, nil
}

func (s *scanner) literal() (value, error) {
	bare := s.match(bareWord)
	if bare == nil {
		return nil, s.expected("a value")
	}
	switch bare[0] {
	case "null", "None":
		return nil, nil
	case "true", "True":
		return true, nil
	case "false", "False":
		return false, nil
	}
	return scalar{text: bare[0], guessed: !decimal.MatchString(bare[0])}, nil
}
