package settings_test

import (
	"strings"
	"testing"

	"github.com/runtask/runtask/internal/settings"
)

func TestTheCapComesFromTheEnvironmentThenTheFile(t *testing.T) {
	for _, c := range []struct {
		file, env string
		want      int64
		mistake   string
	}{
		{want: 500_000_000},
		{file: "max_stored: 2 GiB", want: 2 << 30},
		{file: "max_stored: 2GB", env: "1.5mb", want: 1_500_000},
		{file: "max_stored: 500", mistake: `max_stored in the config file is "500"`},
		{env: "0MB", mistake: "RUN_TASK_MAX_STORED"},
		{env: "-1MB", mistake: "RUN_TASK_MAX_STORED"},
		{env: "10EB", mistake: "RUN_TASK_MAX_STORED"},
	} {
		file, err := load(t, "provider: openai\n"+c.file)
		if err != nil {
			t.Fatal(err)
		}
		got, err := settings.Settings{Provider: "kimi"}.Over(file).StoreCap(func(string) string { return c.env })
		if got != c.want || (err == nil) != (c.mistake == "") || err != nil && !strings.Contains(err.Error(), c.mistake) {
			t.Errorf("%+v: got %d, %v", c, got, err)
		}
	}
}
