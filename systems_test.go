package runtask

import (
	"bytes"
	"cmp"
	"encoding/json"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
)

type listedPackage struct {
	ImportPath, Dir string
	GoFiles         []string
	ImportMap       map[string]string
}

// A typeChecker reads only the declarations of other people's packages. Compiling them for each system takes minutes.
type typeChecker struct {
	t       *testing.T
	files   *token.FileSet
	checked map[string]*types.Package
	// current is the package whose imports are asked for.
	current listedPackage
}

func (c *typeChecker) Import(path string) (*types.Package, error) {
	if path == "unsafe" {
		return types.Unsafe, nil
	}
	return c.checked[cmp.Or(c.current.ImportMap[path], path)], nil
}

func (c *typeChecker) check(listed listedPackage) {
	var files []*ast.File
	for _, name := range listed.GoFiles {
		file, err := parser.ParseFile(c.files, filepath.Join(listed.Dir, name), nil, parser.SkipObjectResolution)
		if err != nil {
			c.t.Fatal(err)
		}
		files = append(files, file)
	}
	c.current = listed
	config := types.Config{Importer: c, IgnoreFuncBodies: !strings.HasPrefix(listed.ImportPath, module)}
	checked, err := config.Check(listed.ImportPath, c.files, files, nil)
	if err != nil {
		c.t.Fatal(err)
	}
	c.checked[listed.ImportPath] = checked
}

// For these systems, the linters see only the packages that have files of their own there.
func TestEveryPackageTypeChecksOnOtherSystems(t *testing.T) {
	for _, system := range []string{"windows", "darwin"} {
		t.Run(system, func(t *testing.T) {
			list := exec.Command("go", "list", "-deps", "-test", "-tags", "full", "-json=ImportPath,Dir,GoFiles,ImportMap", "./...")
			list.Env, list.Stderr = append(os.Environ(), "GOOS="+system, "CGO_ENABLED=0"), t.Output()
			listing, err := list.Output()
			if err != nil {
				t.Fatal(err)
			}
			checker := typeChecker{t: t, files: token.NewFileSet(), checked: map[string]*types.Package{}}
			for decoder := json.NewDecoder(bytes.NewReader(listing)); decoder.More(); {
				var listed listedPackage
				if err := decoder.Decode(&listed); err != nil {
					t.Fatal(err)
				}
				if !strings.HasSuffix(listed.ImportPath, ".test") { // the main package that go test generates
					checker.check(listed)
				}
			}
		})
	}
}
