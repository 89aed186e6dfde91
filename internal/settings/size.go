package settings

import (
	"cmp"
	"errors"
	"math"
	"strings"

	"github.com/dustin/go-humanize"

	"github.com/runtask/runtask/fault"
)

// StoreCap is how many bytes the stored runs may take: RUN_TASK_MAX_STORED, or max_stored, or 500 MB.
func (s Settings) StoreCap(getenv func(string) string) (int64, error) {
	name, text := "max_stored in the config file", cmp.Or(s.MaxStored, "500MB")
	if fromEnv := getenv("RUN_TASK_MAX_STORED"); fromEnv != "" {
		name, text = "RUN_TASK_MAX_STORED", fromEnv
	}
	size, err := ParseSize(text)
	if err != nil {
		return 0, fault.New(fault.Usage, "%s is %q: %w", name, text, err)
	}
	return size, nil
}

// ParseSize reads a size such as 500MB or 2 GiB. A bare 500 is refused, since as bytes it would have every run removed.
func ParseSize(text string) (int64, error) {
	text = strings.TrimSpace(text)
	size, err := humanize.ParseBytes(text)
	if err != nil || size == 0 || size > math.MaxInt64 || strings.Trim(text, "0123456789.,") == "" {
		return 0, errors.New("want a size above 0 with its unit, such as 500MB")
	}
	return int64(size), nil
}
