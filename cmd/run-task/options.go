package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"os"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"

	"github.com/runtask/runtask/fault"
	"github.com/runtask/runtask/internal/home"
	"github.com/runtask/runtask/internal/settings"
	"github.com/runtask/runtask/internal/spelling"
	"github.com/runtask/runtask/platform/desktop"
	"github.com/runtask/runtask/providers"
)

// options holds the flags that several commands share, and then the settings that they amount to.
type options struct {
	settings.Settings
	// layers is nil until the settings are loaded.
	layers  *layers
	home    string
	desktop desktop.Options
	launch  []string
	windows []string
	json    bool
}

// layers is where the settings have come from.
type layers struct{ flags, env, file settings.Settings }

// under puts them all below what a job has named.
func (l *layers) under(named settings.Settings) settings.Settings {
	given := l.flags.Over(l.env)
	return named.Over(given.Over(l.file.Under(named.Over(given))))
}

func (o *options) addModelFlags(flags *pflag.FlagSet) {
	flags.StringVar(&o.Provider, "provider", "", "`name`: ollama, openai, anthropic, qwen or kimi (default: whichever is at hand)")
	flags.StringVar(&o.Model, "model", "", "the vision model's `name`")
	flags.StringVar(&o.BaseURL, "base-url", "", "the model server's `URL`")
	flags.StringVar(&o.Coordinates, "coordinates", "", "`how` the model names points: pixels, thousandths, resized or fractions")
	flags.IntVar(&o.ContextTokens, "context-tokens", 0, "the size of a local model's context")
	flags.Var((*duration)(&o.RequestTimeout), "request-timeout", "how long one answer may take (default 2m, and 10m for a local server)")
}

func (o *options) addSizeFlag(flags *pflag.FlagSet) {
	flags.Var((*screenSize)(&o.desktop.Size), "screen", "the size of a private desktop (default 1280x800)")
}

func (o *options) addDesktopFlags(flags *pflag.FlagSet) {
	flags.BoolVar(&o.desktop.Private, "headless", false, "use a private desktop, which is removed afterwards")
	o.addSizeFlag(flags)
	flags.StringVar(&o.desktop.Monitor, "monitor", "", "keep to the monitor with this number or `name`")
	o.addVNCFlag(flags)
}

func (o *options) addWindowFlags(flags *pflag.FlagSet) {
	flags.StringArrayVar(&o.launch, "launch", nil, "start an `app` first: a name or a command line, with no shell (repeatable)")
	flags.StringArrayVar(&o.windows, "window", nil, "work in the open window with this `title` (repeatable)")
	o.addSightFlags(flags)
}

func (o *options) addSightFlags(flags *pflag.FlagSet) {
	flags.StringArrayVar(&o.Exclude, "exclude", nil, "never work in, or show, windows with this `title` or app (repeatable)")
	flags.IntVar(&o.PictureBytes, "picture-bytes", 0, "the largest picture for the model (default 90000)")
}

// load lays the flags over the environment and the config file, once.
func (o *options) load() (err error) {
	if o.layers != nil {
		return nil
	}
	if o.home, err = home.Dir(os.Getenv); err != nil {
		return err
	}
	file, err := settings.Load(settings.Path(o.home))
	o.layers = &layers{o.Settings, settings.FromEnv(os.Getenv), file}
	o.Settings = o.layers.under(settings.Settings{})
	o.desktop.KeyDelay, o.desktop.Aliases, o.desktop.Env = o.KeyDelay, o.Aliases, withoutOurs(nil)
	err = cmp.Or(err, o.loadVNC())
	if err == nil && (o.PictureBytes < 0 || o.ContextTokens < 0) {
		return fault.New(fault.Usage, "a size cannot be negative")
	}
	return err
}

// connect finds the model, and makes sure that it can see.
func (o *options) connect(ctx context.Context, notify func(string)) (*providers.Client, error) {
	config := o.ModelConfig()
	config.Notify = notify
	config, err := providers.Resolve(ctx, config, os.Getenv)
	if err != nil {
		return nil, err
	}
	return providers.New(ctx, config)
}

func describeModel(t providers.Traits) string {
	return fmt.Sprintf("%s (%s at %s)", cmp.Or(t.Model, "the server's model"), t.Provider, t.URL)
}

// A duration is a flag such as 90s or 5m. A bare number is seconds.
type duration time.Duration

func (d *duration) Type() string { return "time" }

func (d *duration) String() string {
	if *d == 0 {
		return "0" // which the help leaves out
	}
	return time.Duration(*d).String()
}

func (d *duration) Set(text string) error {
	parsed, err := spelling.Duration(text)
	*d = duration(parsed)
	return err
}

// A screenSize is a flag such as 1920x1080.
type screenSize image.Point

func (s *screenSize) Type() string   { return "WxH" }
func (s *screenSize) String() string { return "" }

func (s *screenSize) Set(text string) error {
	width, height, _ := strings.Cut(strings.ToLower(text), "x")
	var widthErr, heightErr error
	s.X, widthErr = strconv.Atoi(width)
	s.Y, heightErr = strconv.Atoi(height)
	if widthErr != nil || heightErr != nil || s.X == 0 {
		return errors.New("want a size, such as 1920x1080")
	}
	return nil
}
