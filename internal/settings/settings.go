// Package settings reads and writes the config file, and lays flags and the environment over it.
package settings

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"go.yaml.in/yaml/v4"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/home"
	"github.com/runtask/runtask/internal/notation"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/internal/textfile"
	"github.com/runtask/runtask/providers"
)

const (
	version  = 1
	maxBytes = 64 << 10
)

// Settings is one layer: the flags, the environment or the file. Zero means not set.
type Settings struct {
	Version int `yaml:"version"`

	Provider       string        `yaml:"provider,omitempty"`
	Model          string        `yaml:"model,omitempty"`
	BaseURL        string        `yaml:"base_url,omitempty"`
	APIKey         string        `yaml:"api_key,omitempty"`
	Coordinates    string        `yaml:"coordinates,omitempty"`
	ContextTokens  int           `yaml:"context_tokens,omitempty"`
	Temperature    *float64      `yaml:"temperature,omitempty"`
	RequestTimeout time.Duration `yaml:"request_timeout,omitempty"`

	PictureBytes int               `yaml:"picture_bytes,omitempty"`
	KeyDelay     time.Duration     `yaml:"key_delay,omitempty"`
	Exclude      []string          `yaml:"exclude,omitempty"`
	Allow        []string          `yaml:"allow,omitempty"`
	Aliases      map[string]string `yaml:"aliases,omitempty"`

	// OCRLanguages are tesseract's codes. A layer that has any replaces those below it.
	OCRLanguages []string `yaml:"ocr_languages,omitempty"`

	// MaxStored is read by [Settings.StoreCap].
	MaxStored string `yaml:"max_stored,omitempty"`
}

// Path is the config file of a home folder.
func Path(home string) string { return filepath.Join(home, "config.yaml") }

// Load reads a config file. One that does not exist sets nothing.
func Load(path string) (s Settings, err error) {
	text, err := textfile.Read(path, maxBytes)
	if errors.Is(err, fs.ErrNotExist) {
		return s, nil
	}
	if err != nil {
		return s, fault.New(fault.Usage, "cannot read the config file: %w", err)
	}
	root, mistake := notation.Parse(text)
	if mistake == nil {
		mistake = s.decode(root)
	}
	switch {
	case s.Version > version:
		return s, home.TooNew(path, s.Version, version)
	case mistake != nil: // its line is not shown, since that may hold the key
		return s, fmt.Errorf("%s:%d:%d: %w", path, mistake.Line, mistake.Column, mistake.Error)
	}
	return s, nil
}

// decode returns the first mistake. A key with no value sets nothing.
func (s *Settings) decode(root *notation.Node) *notation.Mistake {
	r := &notation.Reader{}
	text := func(into *string) notation.Decoder { return notation.Into(r, into, notation.AsWritten) }
	root.Pairs = slices.DeleteFunc(root.Pairs, func(p notation.Pair) bool { return p.Value.IsNull() })
	if !root.IsNull() {
		r.Map(root, "key", notation.Fields{
			"version":  notation.Into(r, &s.Version, notation.Count),
			"provider": text(&s.Provider), "model": text(&s.Model), "base_url": text(&s.BaseURL), "api_key": text(&s.APIKey),
			"coordinates": text(&s.Coordinates), "context_tokens": notation.Into(r, &s.ContextTokens, notation.Count),
			"temperature": notation.Into(r, &s.Temperature, temperature), "request_timeout": notation.Into(r, &s.RequestTimeout, spelling.Duration),
			"picture_bytes": notation.Into(r, &s.PictureBytes, notation.Count), "key_delay": notation.Into(r, &s.KeyDelay, spelling.Duration),
			"exclude": notation.Append(r, &s.Exclude, notation.Filled), "allow": notation.Append(r, &s.Allow, notation.Filled),
			"max_stored": text(&s.MaxStored), "aliases": s.aliases(r),
			"ocr_languages": notation.Append(r, &s.OCRLanguages, notation.Filled),
		})
	}
	if len(r.Mistakes) == 0 {
		return nil
	}
	return &r.Mistakes[0]
}

func (s *Settings) aliases(r *notation.Reader) notation.Decoder {
	return func(n *notation.Node) {
		if n.Kind != notation.Map {
			r.Fail(n, errors.New("want a map, such as {editor: mousepad}"))
		}
		s.Aliases = map[string]string{}
		for _, pair := range n.Pairs {
			var meaning string
			notation.Into(r, &meaning, commandLine)(pair.Value)
			s.Aliases[pair.Key.Text] = meaning
		}
	}
}

func commandLine(text string) (string, error) {
	_, err := notation.SplitCommand(text)
	return text, err
}

func temperature(text string) (*float64, error) {
	value, err := strconv.ParseFloat(text, 64)
	if err != nil {
		return nil, errors.New("want a number")
	}
	return &value, nil
}

// Save replaces a config file whole, readable by its owner alone.
func Save(path string, s Settings) error {
	s.Version = version
	text, err := yaml.Dump(s, yaml.WithV3Defaults(), yaml.WithIndent(2), yaml.WithCompactSeqIndent())
	if err = cmp.Or(err, os.MkdirAll(filepath.Dir(path), 0o700)); err == nil {
		err = home.Replace(path, text)
	}
	if err != nil {
		return fault.New(fault.Usage, "cannot write the config file: %w", err)
	}
	return nil
}

// FromEnv returns what RUN_TASK_* sets, over what VISION_* does.
func FromEnv(getenv func(string) string) Settings {
	layer := func(prefix string) Settings {
		return Settings{
			Provider: getenv(prefix + "PROVIDER"), Model: getenv(prefix + "MODEL"),
			BaseURL: getenv(prefix + "BASE_URL"), APIKey: getenv(prefix + "API_KEY"),
		}
	}
	s := layer("RUN_TASK_").Over(layer("VISION_"))
	s.OCRLanguages = slices.Collect(strings.FieldsFuncSeq(getenv("RUN_TASK_OCR_LANGUAGES"), func(r rune) bool { return strings.ContainsRune(",+ ", r) }))
	return s
}

// Over fills what s leaves unset from a lower layer. What that layer says of
// another provider, server or model does not carry over; least of all its key.
func (s Settings) Over(lower Settings) Settings {
	differ := func(a, b string) bool { return a != "" && b != "" && !strings.EqualFold(a, b) }
	if differ(s.Provider, lower.Provider) {
		lower = lower.withoutModel()
	}
	if differ(s.BaseURL, lower.BaseURL) {
		lower.APIKey = ""
	}
	if differ(s.Model, lower.Model) {
		lower.Coordinates = ""
	}
	if len(s.OCRLanguages) == 0 {
		s.OCRLanguages = lower.OCRLanguages
	}
	return Settings{
		Provider: cmp.Or(s.Provider, lower.Provider), Model: cmp.Or(s.Model, lower.Model),
		BaseURL: cmp.Or(s.BaseURL, lower.BaseURL), APIKey: cmp.Or(s.APIKey, lower.APIKey),
		Coordinates: cmp.Or(s.Coordinates, lower.Coordinates), ContextTokens: cmp.Or(s.ContextTokens, lower.ContextTokens),
		Temperature: cmp.Or(s.Temperature, lower.Temperature), RequestTimeout: cmp.Or(s.RequestTimeout, lower.RequestTimeout),
		PictureBytes: cmp.Or(s.PictureBytes, lower.PictureBytes), KeyDelay: cmp.Or(s.KeyDelay, lower.KeyDelay),
		Exclude: slices.Concat(s.Exclude, lower.Exclude), Allow: slices.Concat(s.Allow, lower.Allow),
		MaxStored: cmp.Or(s.MaxStored, lower.MaxStored), Aliases: lower.Aliases, // only the file has any
		OCRLanguages: s.OCRLanguages,
	}
}

// Under returns what a config file still says below other layers. A provider with no URL, as setup writes it, means that
// provider's own server. So another server gets neither the key nor the name, which would let the key in the environment go there.
func (s Settings) Under(upper Settings) Settings {
	if upper.BaseURL != "" && s.BaseURL == "" && s.Provider != "" {
		if s.APIKey = ""; upper.Provider == "" {
			s.Provider = ""
		}
	}
	return s
}

// withoutModel returns the settings that hold whichever model is used.
func (s Settings) withoutModel() Settings {
	return Settings{
		RequestTimeout: s.RequestTimeout, PictureBytes: s.PictureBytes, KeyDelay: s.KeyDelay,
		Exclude: s.Exclude, Allow: s.Allow, Aliases: s.Aliases, MaxStored: s.MaxStored, OCRLanguages: s.OCRLanguages,
	}
}

// ModelConfig returns the part that is for [providers.Resolve].
func (s Settings) ModelConfig() providers.Config {
	return providers.Config{
		Provider: s.Provider, Model: s.Model, BaseURL: s.BaseURL, APIKey: s.APIKey, Coordinates: providers.Coordinates(s.Coordinates),
		ContextTokens: s.ContextTokens, Temperature: s.Temperature, Timeout: s.RequestTimeout,
	}
}
