//go:build windows && full

package main

import (
	"image"

	"github.com/go-ole/go-ole"
	"github.com/lxn/win"
	"golang.org/x/sys/windows"

	"github.com/runtask/runtask/platform/internal/windows/internal/abi"
	"github.com/runtask/runtask/platform/internal/windows/internal/comtest"
	"github.com/runtask/runtask/platform/internal/windows/internal/win32"
)

var (
	core           = windows.NewLazySystemDLL("uiautomationcore.dll")
	returnProvider = core.NewProc("UiaReturnRawElementProvider")
	hostProvider   = core.NewProc("UiaHostProviderFromHwnd")
)

// A provider offers the window as node 0, a group as node 1, and in that each control.
type provider struct {
	*app
	nodes []map[abi.GUID]*comtest.Object
}

const (
	root = iota
	group
	firstControl
)

func newProvider(a *app) *provider {
	p := &provider{app: a}
	for i := range firstControl + len(a.controls) {
		simple := comtest.New(p.simple(i))
		node := map[abi.GUID]*comtest.Object{abi.Unknown: simple, abi.SimpleProvider: simple, abi.FragmentProvider: comtest.New(p.fragment(i))}
		if i == root {
			node[abi.RootProvider] = comtest.New(nil)
		}
		for _, face := range node {
			face.Others = node
		}
		p.nodes = append(p.nodes, node)
	}
	return p
}

func (p *provider) answer(wParam, lParam uintptr) uintptr {
	result, _, _ := returnProvider.Call(uintptr(p.window), wParam, lParam, p.nodes[root][abi.SimpleProvider].Take().Address())
	return result
}

func (p *provider) simple(i int) comtest.Methods {
	const serverSide = 2
	return comtest.Methods{
		abi.ProviderOptions: func(a comtest.Args) { *comtest.At[int32](a[0]) = serverSide },
		abi.ProviderProperty: func(a comtest.Args) {
			*comtest.At[ole.VARIANT](a[1]) = comtest.Variant(p.properties(i)[abi.Property(int32(a[0]))])
		},
		abi.ProviderHost: func(a comtest.Args) {
			if *comtest.At[uintptr](a[0]) = 0; i == root {
				_, _, _ = hostProvider.Call(uintptr(p.window), a[0])
			}
		},
	}
}

func (p *provider) properties(i int) map[abi.Property]any {
	if i < firstControl {
		return map[abi.Property]any{abi.Type: abi.Pane, abi.IsEnabled: true}
	}
	c := p.controls[i-firstControl]
	return map[abi.Property]any{
		abi.Type: c.kind, abi.Name: c.name, abi.ID: "the" + c.name, abi.IsEnabled: true, abi.Handle: int(c.handle),
		abi.HasFocus: c.handle != 0 && win32.Window(c.handle) == win32.Window(p.window).Focus(),
	}
}

func (p *provider) fragment(i int) comtest.Methods {
	const appendToWindow = 3
	return comtest.Methods{
		abi.FragmentNavigate: func(a comtest.Args) { p.neighbour(i, int32(a[0])).Give(a[1]) },
		abi.FragmentRoot:     func(a comtest.Args) { p.nodes[root][abi.RootProvider].Give(a[0]) },
		abi.FragmentID: func(a comtest.Args) {
			if *comtest.At[uintptr](a[0]) = 0; i != root {
				*comtest.At[uintptr](a[0]) = comtest.Array(ole.VT_I4, []int32{appendToWindow, int32(i)})
			}
		},
		abi.FragmentBounds: func(a comtest.Args) {
			r := p.bounds(i)
			*comtest.At[[4]float64](a[0]) = [4]float64{float64(r.Min.X), float64(r.Min.Y), float64(r.Dx()), float64(r.Dy())}
		},
	}
}

func (p *provider) bounds(i int) image.Rectangle {
	content := win32.Window(p.window).Content()
	if i < firstControl {
		return content
	}
	if c := p.controls[i-firstControl]; c.handle != win.HWND(0) {
		return win32.Window(c.handle).Rect()
	}
	return p.controls[i-firstControl].bounds.Add(content.Min)
}

func (p *provider) neighbour(i int, direction int32) *comtest.Object {
	const parent, next, previous, firstChild, lastChild = 0, 1, 2, 3, 4
	last := len(p.nodes) - 1
	ways := map[int32]int{parent: group, next: i + 1, previous: i - 1}
	switch i {
	case root:
		ways = map[int32]int{firstChild: group, lastChild: group}
	case group:
		ways = map[int32]int{parent: root, firstChild: firstControl, lastChild: last}
	case firstControl:
		delete(ways, previous)
	case last:
		delete(ways, next)
	}
	if to, ok := ways[direction]; ok {
		return p.nodes[to][abi.FragmentProvider]
	}
	return nil
}
