package planner

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/runtask/runtask/internal/spelling"
)

var (
	number = regexp.MustCompile(`(\B-)?\d+([.,]\d+)*`) // a minus sign counts where it is no hyphen
	word   = regexp.MustCompile(`\p{Han}|[\pL\d]+`)
)

// contradict reports whether two answers to one question disagree: by their numbers
// if both have any, and else by their words. Either may say more than the other.
func contradict(a, b string) bool {
	a, b = spelling.Key(a), spelling.Key(b)
	if inA, inB := number.FindAllString(a, -1), number.FindAllString(b, -1); len(inA) > 0 && len(inB) > 0 {
		return shareFound(inA, inB, sameNumber) < 1 && shareFound(inB, inA, sameNumber) < 1
	}
	const most = 0.75
	inA, inB := word.FindAllString(a, -1), word.FindAllString(b, -1)
	return len(inA) > 0 && len(inB) > 0 && max(shareFound(inA, inB, strings.EqualFold), shareFound(inB, inA, strings.EqualFold)) <= most
}

func shareFound(wanted, among []string, same func(a, b string) bool) float64 {
	found := 0
	for _, w := range wanted {
		if slices.ContainsFunc(among, func(other string) bool { return same(w, other) }) {
			found++
		}
	}
	return float64(found) / float64(len(wanted))
}

// sameNumber allows for rounding to a decimal place, and for countries that differ on what a point and a comma mean.
func sameNumber(a, b string) bool {
	if a == b { // such as a version or an address, which has no reading
		return true
	}
	for _, x := range readings(a) {
		for _, y := range readings(b) {
			if places := min(x.places, y.places); x.value == y.value || places > 0 && math.Abs(x.value-y.value) <= 0.5*math.Pow10(-places) {
				return true
			}
		}
	}
	return false
}

type reading struct {
	value  float64
	places int
}

var notations = []struct {
	form  *regexp.Regexp
	plain *strings.Replacer
}{
	{regexp.MustCompile(`^-?\d+(,\d{3})*(\.\d+)?$`), strings.NewReplacer(",", "")},
	{regexp.MustCompile(`^-?\d+(\.\d{3})*(,\d+)?$`), strings.NewReplacer(".", "", ",", ".")},
}

func readings(written string) (all []reading) {
	for _, notation := range notations {
		if plain := notation.plain.Replace(written); notation.form.MatchString(written) {
			value, _ := strconv.ParseFloat(plain, 64) // it has the form
			_, decimals, _ := strings.Cut(plain, ".")
			all = append(all, reading{value, len(decimals)})
		}
	}
	return all
}
