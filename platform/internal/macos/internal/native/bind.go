//go:build darwin || linux

package native

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os/exec"
	"reflect"
	"strings"
	"unsafe"

	"github.com/ebitengine/purego"

	"github.com/runtask/runtask/internal/excerpt"
)

// A symbols returns the address of a C name, or 0.
type symbols func(name string) uintptr

func openLibraries(paths ...string) (symbols, error) {
	var libraries []uintptr
	for _, path := range paths {
		library, err := purego.Dlopen(path, purego.RTLD_LAZY|purego.RTLD_GLOBAL)
		if err != nil {
			return nil, err
		}
		libraries = append(libraries, library)
	}
	return func(name string) uintptr {
		for _, library := range libraries {
			if address, err := purego.Dlsym(library, name); err == nil {
				return address
			}
		}
		return 0
	}, nil
}

// bind names every symbol that is missing.
func bind(find symbols) (_ *Mac, err error) {
	defer func() {
		if refusal := recover(); refusal != nil { // which is how purego refuses a signature
			err = fmt.Errorf("%v", refusal)
		}
	}()
	var missing []string
	need := func(name string) uintptr {
		address := find(name)
		if address == 0 {
			missing = append(missing, name)
		}
		return address
	}
	m := &Mac{NewCallback: purego.NewCallback, Run: run, ArrayCallBacks: need("kCFTypeArrayCallBacks")}
	for field, function := range reflect.ValueOf(&m.Functions).Elem().Fields() {
		name, isOptional := strings.CutSuffix(cmp.Or(field.Tag.Get("c"), field.Name), ",optional")
		if isOptional && find(name) == 0 {
			continue
		}
		if address := need(name); address != 0 {
			purego.RegisterFunc(function.Addr().Interface(), address)
		}
	}
	yes, no := need("kCFBooleanTrue"), need("kCFBooleanFalse")
	if len(missing) > 0 {
		return nil, fmt.Errorf("it lacks %s", strings.Join(missing, ", "))
	}
	m.True, m.False = variableAt(yes), variableAt(no)
	return m, nil
}

func variableAt(address uintptr) Ref { return **(**Ref)(unsafe.Pointer(&address)) }

func run(ctx context.Context, env []string, program string, args ...string) ([]byte, error) {
	cmd := exec.CommandContext(ctx, program, args...)
	cmd.Env = env
	output, err := cmd.Output()
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && len(exit.Stderr) > 0 {
		err = fmt.Errorf("%w: %s", err, excerpt.Cut(excerpt.Line(string(exit.Stderr)), 200))
	}
	return output, err
}
