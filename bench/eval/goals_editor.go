package main

import (
	"context"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
)

// trimmed leaves it open how a file ends.
func trimmed(text string) string { return strings.TrimRight(text, " \n") }

// Ctrl+End, type, Ctrl+S.
func appendLine(_ context.Context, s scene) errand {
	name, item := pick(s, "shopping.txt", "packing.txt"), pick(s, "2 lemons", "phone charger")
	list := pick(s, "bread\noat milk\n6 eggs\nolive oil\n", "passport\ntickets\nrain coat\n3 shirts\ntoothbrush\nsun cream\n")
	return errand{
		sentence: fmt.Sprintf("Add %q as a new line at the end of %s, and save it.", item, name),
		launch:   []string{"mousepad " + name},
		given:    files{name: list},
		outputs:  []string{name},
		judge: func(now files, _ string) error {
			return progress(name, trimmed(now[name]), trimmed(list), list+item)
		},
	}
}

// View, Line Numbers; Document, Tab Size, the size.
func editorSettings(ctx context.Context, s scene) errand {
	const schema = "org.xfce.mousepad.preferences.view"
	feature, key := pick(s, "line numbers", "word wrap"), pick(s, "show-line-numbers", "word-wrap")
	width := pick(s, "4", "2")
	read := func() (map[string]string, error) {
		listing, err := s.gsettings(ctx, "list-recursively", schema)
		settings := map[string]string{}
		for line := range strings.Lines(listing) {
			key, value, _ := strings.Cut(strings.TrimSpace(strings.TrimPrefix(line, schema)), " ")
			settings[key] = strings.TrimPrefix(value, "uint32 ")
		}
		return settings, err
	}
	var before map[string]string
	return errand{
		sentence: fmt.Sprintf("Turn on %s in Mousepad, and make its tabs %s characters wide.", feature, width),
		launch:   []string{"mousepad"},
		prepare: func() (err error) {
			before, err = read()
			return err
		},
		judge: func(files, string) error {
			want := maps.Clone(before)
			want[key], want["tab-width"] = "true", width
			now, err := read()
			return worst(err, progressOfAll(now, before, want))
		},
	}
}

// Ctrl+R, type both names, Replace All, save_as.
func replaceName(_ context.Context, s scene) errand {
	former, client := pick(s, "Harlow Foods", "Brightwater Ltd"), pick(s, "Okafor & Sons", "Nordlys Design")
	name, copyName := pick(s, "offer.txt", "contract.txt"), pick(s, "offer-okafor.txt", "contract-nordlys.txt")
	text := "Prepared for " + former + "\n"
	for i := range pick(s, 14, 19) {
		duty := []string{"pays within 30 days", "names one contact", "may cancel in writing", "keeps the prices confidential"}[i%4]
		text += fmt.Sprintf("\nPhase %d\nWe deliver in week %d. %s %s.\n", i+1, 3*i+s.seed, former, duty)
	}
	return errand{
		sentence: fmt.Sprintf("Make a version of %s that says %q wherever it now says %q, and save it as %s. Leave the original as it is.", name, client, former, copyName),
		launch:   []string{"featherpad " + name},
		given:    files{name: text},
		outputs:  []string{copyName},
		judge: func(now files, _ string) error {
			if _, isThere := now[copyName]; !isThere {
				return unfinished("there is no %s", copyName)
			}
			return judgeReplacement(copyName, now[copyName], text, strings.ReplaceAll(text, former, client))
		},
	}
}

// judgeReplacement goes line by line, so that a replacement in only some lines is unfinished.
func judgeReplacement(name, now, before, want string) error {
	numbered := func(text string) map[string]string {
		lines := map[string]string{}
		for i, line := range strings.Split(trimmed(text), "\n") {
			lines[fmt.Sprintf("line %d of %s", i+1, name)] = line
		}
		return lines
	}
	return progressOfAll(numbered(now), numbered(before), numbered(want))
}

// Ctrl+O, Ctrl+A, Open; Ctrl+H, type both names, whole words, Replace All, In Session; Save All.
func renameFunction(_ context.Context, s scene) errand {
	former, name := pick(s, "total", "load"), pick(s, "order_total", "read_records")
	module := pick(s, "orders", "storage")
	fill := strings.NewReplacer("FUNCTION", former, "MODULE", module).Replace
	var reports string
	for i := range pick(s, 12, 16) {
		reports += fmt.Sprintf("\n\ndef week_%d(rows):\n    return MODULE.%s(rows[%d:%d])\n", i+1, []string{"FUNCTION", "FUNCTION_all", "preFUNCTION"}[i%3], 7*i, 7*i+7)
	}
	given := files{
		module + ".py": fill("def FUNCTION(rows):\n    return sum(rows)\n\n\ndef FUNCTION_all(groups):\n    return [FUNCTION(g) for g in groups]\n\n\ndef preFUNCTION(rows):\n    return FUNCTION(rows[:-1])\n"),
		"main.py":      fill("from MODULE import FUNCTION, FUNCTION_all\n\nprint(FUNCTION([3, 4]))\nprint(FUNCTION_all([[1], [2, 5]]))\n"),
		"reports.py":   fill("import MODULE\n" + reports),
	}
	return errand{
		sentence: fmt.Sprintf("Rename the function %s to %s in all three Python files of this folder, and save them. The other functions keep their names.", former, name),
		launch:   []string{"geany --no-terminal main.py"},
		given:    given,
		outputs:  slices.Collect(maps.Keys(given)),
		judge: func(now files, _ string) error {
			var verdicts []error
			for _, file := range slices.Sorted(maps.Keys(given)) {
				want := regexp.MustCompile(`\b`+former+`\b`).ReplaceAllString(given[file], name)
				verdicts = append(verdicts, judgeReplacement(file, now[file], given[file], want))
			}
			return worst(verdicts...)
		},
	}
}
