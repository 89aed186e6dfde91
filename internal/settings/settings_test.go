package settings_test

import (
	"os"
	"reflect"
	"strings"
	"testing"
	"time"

	"github.com/runtask/runtask/internal/settings"
)

func load(t *testing.T, text string) (settings.Settings, error) {
	path := settings.Path(t.TempDir())
	if err := os.WriteFile(path, []byte(text), 0o600); err != nil {
		t.Fatal(err)
	}
	return settings.Load(path)
}

// This is version 1 as it was released. It must open in every later version.
const version1 = `version: 1
provider: openai
model: "1.10"
base_url: http://127.0.0.1:1/v1
api_key: "007"
coordinates: thousandths
context_tokens: 8192
temperature: 0.0
request_timeout: 5m0s
picture_bytes: 50000
key_delay: 20ms
exclude:
- Café
aliases:
  editor: mousepad --disable-server
`

func TestVersion1OpensAndSavesUnchanged(t *testing.T) {
	want := settings.Settings{
		Version: 1, Provider: "openai", Model: "1.10", BaseURL: "http://127.0.0.1:1/v1", APIKey: "007", Coordinates: "thousandths", ContextTokens: 8192,
		Temperature: new(0.0), RequestTimeout: 5 * time.Minute, PictureBytes: 50000, KeyDelay: 20 * time.Millisecond, Exclude: []string{"Café"},
		Aliases: map[string]string{"editor": "mousepad --disable-server"},
	}
	for _, text := range []string{version1, "\ufeff" + strings.ReplaceAll(version1, "\n", "\r\n"), strings.NewReplacer(`"`, "", "5m0s", "300 # seconds").Replace(version1)} {
		if got, err := load(t, text); err != nil || !reflect.DeepEqual(got, want) {
			t.Errorf("got %+v, %v from\n%s", got, err, text)
		}
	}
	path := settings.Path(t.TempDir() + "/new")
	if err := settings.Save(path, want); err != nil {
		t.Fatal(err)
	}
	saved, _ := os.ReadFile(path)
	if info, _ := os.Stat(path); string(saved) != strings.Replace(version1, "0.0\n", "0\n", 1) || info.Mode().Perm() != 0o600 {
		t.Errorf("saved with mode %s:\n%s", info.Mode(), saved)
	}
}

func TestMistakesAreNamedWithoutTheKey(t *testing.T) {
	for text, want := range map[string]string{
		"api_key: secret\nmodle: x\n":              `config.yaml:2:1: unknown key "modle"`,
		"aliases: [mousepad]\n":                    "want a map",
		"version: 2\nnew: x\n":                     "has version 2",
		"api_key: secret\ncontext_tokens: lots\n":  "config.yaml:2:",
		"api_key: secret\nrequest_timeout: soon\n": "want a time",
		strings.Repeat("# secret\n", 9000):         "up to 64 KB",
	} {
		if _, err := load(t, text); err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "secret") {
			t.Errorf("%.40q: got %v, want %q", text, err, want)
		}
	}
}

func TestAStoredKeyStaysWithItsOwnServer(t *testing.T) {
	file := settings.Settings{Provider: "openai", Model: "m", BaseURL: "http://a", APIKey: "key", Coordinates: "fractions", PictureBytes: 5}
	for _, c := range []struct{ flags, want settings.Settings }{
		{settings.Settings{}, file},
		{settings.Settings{Provider: "kimi"}, settings.Settings{Provider: "kimi", PictureBytes: 5}},
		{settings.Settings{BaseURL: "http://b", Model: "n"}, settings.Settings{Provider: "openai", Model: "n", BaseURL: "http://b", PictureBytes: 5}},
	} {
		if got := c.flags.Over(file.Under(c.flags)); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%+v: got %+v", c.flags, got)
		}
	}
	env := map[string]string{"RUN_TASK_MODEL": "ours", "VISION_MODEL": "theirs", "VISION_API_KEY": "key"}
	if got := settings.FromEnv(func(name string) string { return env[name] }); got.Model != "ours" || got.APIKey != "key" {
		t.Errorf("got %+v", got)
	}
}

func TestAStoredProviderIsNotTakenToAnotherServer(t *testing.T) {
	type s = settings.Settings
	ofSetup := s{Provider: "openai", Model: "m", APIKey: "key"}
	for _, c := range []struct{ flags, file, want s }{
		{s{Model: "n"}, ofSetup, s{Provider: "openai", Model: "n", APIKey: "key"}},
		{s{BaseURL: "http://b"}, ofSetup, s{Model: "m", BaseURL: "http://b"}},
		{s{BaseURL: "http://b", Provider: "openai"}, ofSetup, s{Provider: "openai", Model: "m", BaseURL: "http://b"}},
		{s{BaseURL: "http://b", Provider: "kimi"}, ofSetup, s{Provider: "kimi", BaseURL: "http://b"}},
		{s{BaseURL: "http://b"}, s{APIKey: "for any"}, s{BaseURL: "http://b", APIKey: "for any"}},
	} {
		if got := c.flags.Over(c.file.Under(c.flags)); !reflect.DeepEqual(got, c.want) {
			t.Errorf("%+v over %+v: got %+v", c.flags, c.file, got)
		}
	}
}

func TestOCRLanguagesOfTheEnvironmentReplaceTheFiles(t *testing.T) {
	file, err := load(t, "ocr_languages: [deu, fra]\n")
	for variable, want := range map[string]string{"": "deu fra", "eng+chi_sim": "eng chi_sim", "eng, jpn": "eng jpn"} {
		env := settings.FromEnv(func(name string) string { return map[string]string{"RUN_TASK_OCR_LANGUAGES": variable}[name] })
		env.Provider, file.Provider = "kimi", "openai" // they hold whichever model is used
		if got := env.Over(file).OCRLanguages; err != nil || strings.Join(got, " ") != want {
			t.Errorf("%q: got %q, %v", variable, got, err)
		}
	}
}
