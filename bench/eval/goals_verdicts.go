package main

import (
	"errors"
	"fmt"
	"maps"
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

func unfinished(format string, args ...any) error {
	return fmt.Errorf("%w: %s", errUnfinished, fmt.Sprintf(format, args...))
}

// worst puts spoiled work before unfinished work.
func worst(verdicts ...error) (worst error) {
	for _, verdict := range verdicts {
		if verdict != nil && !errors.Is(verdict, errUnfinished) {
			return verdict
		}
		if worst == nil {
			worst = verdict
		}
	}
	return worst
}

// progress judges one value, which may only be as it was or as it is wanted.
func progress[T comparable](what string, now, before, want T) error {
	switch now {
	case want:
		return nil
	case before:
		return unfinished("%s is as it was", what)
	}
	return fmt.Errorf("%s is %.200q, and not %.200q", what, fmt.Sprint(now), fmt.Sprint(want))
}

// progressOfAll judges each named value. A missing one counts as empty.
func progressOfAll[M ~map[string]string](now, before, want M) error {
	var verdicts []error
	for _, name := range namesIn(now, want) {
		verdicts = append(verdicts, progress(name, now[name], before[name], want[name]))
	}
	return worst(verdicts...)
}

func namesIn[M ~map[string]string](a, b M) []string {
	both := M{}
	maps.Copy(both, a)
	maps.Copy(both, b)
	return slices.Sorted(maps.Keys(both))
}

func untouched(now, staged files, except []string) error {
	for _, name := range namesIn(now, staged) {
		content, isThere := now[name]
		switch original, wasThere := staged[name]; {
		case slices.Contains(except, name):
		case !wasThere:
			return fmt.Errorf("%s was not asked for", name)
		case !isThere:
			return fmt.Errorf("%s is gone", name)
		case content != original:
			return fmt.Errorf("%s was changed", name)
		}
	}
	return nil
}

// mentions reports whether an answer has a number, to within a margin.
func mentions(answer string, number, margin float64) bool {
	return slices.ContainsFunc(regexp.MustCompile(`\d+(,\d{3})*(\.\d+)?`).FindAllString(answer, -1), func(digits string) bool {
		found, err := strconv.ParseFloat(strings.ReplaceAll(digits, ",", ""), 64)
		return err == nil && math.Abs(found-number) <= margin
	})
}

// answerIs judges a question whose answer is a number.
func answerIs(want, margin float64) func(files, string) error {
	return func(_ files, answer string) error {
		switch {
		case answer == "":
			return unfinished("there is no answer")
		case !mentions(answer, want, margin):
			return fmt.Errorf("the answer is %q, and not %v", answer, want)
		}
		return nil
	}
}
