package secret

import (
	"encoding/json"
	"math/rand/v2"
	"net/url"
	"strconv"
	"strings"
	"testing"
)

func newSet(t *testing.T, values map[string]string) Set {
	t.Helper()
	set, err := NewSet(values)
	if err != nil {
		t.Fatal(err)
	}
	return set
}

func TestRedact(t *testing.T) {
	set := newSet(t, map[string]string{"PIN": "pin", "KEY": "pin code\n", "CVV": "123"})
	for text, want := range map[string]string{
		"a PIN CODE, a pin": "a {{KEY}}, a {{PIN}}", "?q=pin+code&r=pin%20code": "?q={{KEY}}&r={{KEY}}", "{{PIN}} stays": "{{PIN}} stays",
	} {
		if got := set.Redact(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
	if got := string(set.RedactJSON([]byte(`{"pin":123,"a":["123","\"pin\":"]}`))); got != `{"pin":123,"a":["{{CVV}}","\"{{PIN}}\":"]}` {
		t.Errorf("got %s", got)
	}
	if got := set.Fill("{{KEY}} ${a} {{OTHER}}", "${a}", "{{PIN}}"); got != "pin code {{PIN}} {{OTHER}}" {
		t.Errorf("got %q", got)
	}
}

func TestWhatIsLeftOfASecretIsBlotted(t *testing.T) {
	set := newSet(t, map[string]string{"CARD": "4929123456789012", "WORDS": "correct horse battery"})
	for text, want := range map[string]string{
		"no. 4929 1234-5678 9012": "no. {{CARD}}", "9": "•", "4929 1245": "•••••••••",
		"is correct horse batter.": "is ••••••••••••••••••••.", "the batch of corrections": "the batch of corrections",
	} {
		if got := set.redactSuspect(text, longRun); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
	if set.CheckPlaceholders("{{CARDD}}") == nil || set.CheckPlaceholders("{{CARD}} for {{name}}") != nil {
		t.Error("want a slip in a secret's name refused, and a template's own braces left")
	}
}

func TestAnyValueIsHiddenHoweverItIsWritten(t *testing.T) {
	random, alphabet := rand.New(rand.NewPCG(1, 2)), []rune(`abZ9"\/.*+?()[]{}$^%&<é合🙂`)
	for range 500 {
		var value string
		for range 4 + random.IntN(8) {
			value += string(alphabet[random.IntN(len(alphabet))])
		}
		set := newSet(t, map[string]string{"S": value})
		encoded, _ := json.Marshal(value)
		for _, got := range []string{
			set.Redact(`"` + value + `"`), set.Redact(strconv.QuoteToGraphic(value)), set.Redact(`"` + url.QueryEscape(value) + `"`), string(set.RedactJSON(encoded)),
		} {
			if strings.Trim(got, `"\`) != "{{S}}" {
				t.Fatalf("%q became %q", value, got)
			}
		}
	}
}

func TestBadSecretsAreRefusedWithoutTheirValue(t *testing.T) {
	for name, value := range map[string]string{"A": "zq", "B": "zq\nzq", "C": strings.Repeat("zq", 3000), "D=zq": "other"} {
		if _, err := NewSet(map[string]string{name: value}); err == nil || strings.Contains(err.Error(), "zq") {
			t.Errorf("%s: got %v", name, err)
		}
	}
}
