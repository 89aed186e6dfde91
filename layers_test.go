// Package runtask has only the tests of the module as a whole: how its packages may import each other, and that they build on every system.
package runtask

import (
	"os/exec"
	"strings"
	"testing"
)

const module = "github.com/runtask/runtask/"

// layers runs from the top, as the table in docs/architecture.md does.
var layers = []string{
	"cmd/run-task bench bench/eval packaging/importer internal/tinymodel",
	"internal/desktest",
	"internal/mcp internal/web",
	"internal/tools",
	"internal/jobs",
	"internal/goal",
	"loop internal/exam internal/settings internal/conform",
	"internal/planner internal/reflect internal/report internal/runs",
	"internal/gate internal/check internal/experience",
	"internal/recipe",
	"internal/som/locate internal/workspace",
	"internal/eye",
	"internal/album internal/trace internal/policy internal/notation",
	"action internal/som platform/desktop internal/secret",
	"platform/internal/x11 platform/internal/wayland platform/internal/windows platform/internal/macos platform/internal/vnc internal/sight",
	"platform/internal",
	"platform providers internal/prompts internal/running",
	"internal/commandline internal/ollama internal/home internal/excerpt internal/spelling internal/textfile internal/ocr internal/crop internal/typeface internal/ram internal/detach",
	"fault",
}

// placeOf returns a package's layer, and the listed package that it is part of.
func placeOf(path string) (layer int, owner string) {
	layer = -1
	for i, names := range layers {
		for name := range strings.FieldsSeq(names) {
			isPart := strings.HasPrefix(path, name+"/internal/") || name == "platform/internal" && strings.HasPrefix(path, name)
			if (path == name || isPart) && len(name) > len(owner) {
				layer, owner = i, name
			}
		}
	}
	return layer, owner
}

func TestPackagesImportOnlyFromBelow(t *testing.T) {
	listing, err := exec.Command("go", "list", "-f", `{{if .GoFiles}}{{.ImportPath}} {{join .Imports " "}}{{end}}`, "./...").Output()
	if err != nil {
		t.Fatal(err)
	}
	for line := range strings.Lines(string(listing)) {
		paths := strings.Fields(line)
		layer, owner := placeOf(strings.TrimPrefix(paths[0], module))
		if layer < 0 {
			t.Errorf("%s is in no layer", paths[0])
		}
		for _, imported := range paths[1:] {
			path, ours := strings.CutPrefix(imported, module)
			if other, otherOwner := placeOf(path); ours && other <= layer && otherOwner != owner {
				t.Errorf("%s imports %s, which is not below it", paths[0], path)
			}
		}
	}
}
