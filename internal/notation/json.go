package notation

import (
	"encoding/json"
	"regexp"
	"strings"
)

var jsonLiteral = regexp.MustCompile(`^(true|false|0|[1-9]\d{0,14})$`)

// MarshalJSON writes a node with its keys in order. It is read back as the same text.
func (n *Node) MarshalJSON() ([]byte, error) {
	switch {
	case n.Kind == Nothing:
		return []byte(`""`), nil
	case n.Kind == List:
		return json.Marshal(append([]*Node{}, n.Items...))
	case n.Kind == Scalar && n.Bare && jsonLiteral.MatchString(n.Text):
		return []byte(n.Text), nil
	case n.Kind == Scalar:
		return json.Marshal(n.Text)
	}
	var members []string
	for _, pair := range n.Pairs {
		key, _ := json.Marshal(pair.Key.Text) // neither can fail
		value, _ := pair.Value.MarshalJSON()
		members = append(members, string(key)+":"+string(value))
	}
	return []byte("{" + strings.Join(members, ",") + "}"), nil
}
