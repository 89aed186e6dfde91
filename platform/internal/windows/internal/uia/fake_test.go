//go:build windows && full

package uia

import (
	"image"
	"math"
	"slices"
	"sync"
	"testing"
	"unsafe"

	"github.com/go-ole/go-ole"

	"github.com/runtask/runtask/platform"
	"github.com/runtask/runtask/platform/internal/windows/internal/abi"
	"github.com/runtask/runtask/platform/internal/windows/internal/com"
	"github.com/runtask/runtask/platform/internal/windows/internal/comtest"
)

type (
	properties = map[abi.Property]any
	methods    = comtest.Methods
	args       = comtest.Args
)

// A node is an element of a fake app.
type node struct {
	properties
	children []*node
	parent   *node
	object   *comtest.Object
	// cell is the Grid pattern's, and text and caret the Text pattern's.
	cell          func(row, column int) *node
	rows, columns int
	text          string
	caret         int
	// hang, if set, is waited for before its children are told.
	hang chan struct{}
}

func control(kind abi.ControlType, name string, more properties, children ...*node) *node {
	n := &node{properties: properties{abi.Type: kind, abi.Name: name, abi.Bounds: []float64{10, 10, 100, 20}}, children: children}
	for property, value := range more {
		n.properties[property] = value
	}
	for _, child := range children {
		child.parent = n
	}
	return n
}

// A fake is UI Automation with one window for each root, numbered from 1. It records what is done to them.
type fake struct {
	*Client
	t       *testing.T
	roots   []*node
	atPoint *node

	mu        sync.Mutex
	objects   []*comtest.Object
	nodes     map[uintptr]*node
	requested []abi.Property
	deeds     []string
}

func newFake(t *testing.T, roots ...*node) *fake {
	f := &fake{t: t, roots: roots, nodes: map[uintptr]*node{}}
	give := func(own methods, at int) func(args) { return func(a args) { f.make(own).Give(a[at]) } }
	automation := f.make(methods{
		abi.NewCacheRequest: give(methods{abi.AddProperty: func(a args) { f.requested = append(f.requested, abi.Property(a[0])) }}, 0),
		abi.TrueCondition:   give(nil, 0), abi.PropertyCondition: give(nil, 2), abi.NotCondition: give(methods{inSightMark: func(args) {}}, 1),
		abi.ElementFromHandle: func(a args) { f.element(roots[a[0]-firstWindow]).Give(a[1]) },
		abi.ElementFromPoint:  func(a args) { f.element(f.atPoint).Give(a[2]) },
		abi.ControlWalker:     give(methods{abi.ParentOf: func(a args) { f.element(f.nodes[a[0]].parent).Give(a[2]) }}, 0),
	})
	f.Client = newClient(func() (*com.Object, error) { return automation.Take(), nil })
	t.Cleanup(func() {
		f.Close()
		eventually(t, "every object was released once", func() bool {
			f.mu.Lock()
			defer f.mu.Unlock()
			return !slices.ContainsFunc(f.objects, func(o *comtest.Object) bool { return o.References.Load() != 0 })
		})
	})
	return f
}

const (
	// firstWindow is a handle that no real window has.
	firstWindow = 0x7ff0fff0
	// inSightMark is a method that only the condition for what is in sight has.
	inSightMark = 9
)

func (f *fake) window(i int) platform.Window {
	bounds := image.Rect(0, 0, 800, 600)
	return platform.Window{ID: platform.WindowID(firstWindow + i), Title: "Fake", Bounds: bounds, Outer: bounds}
}

func (f *fake) make(own methods) *comtest.Object {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.objects = append(f.objects, comtest.New(own))
	return f.objects[len(f.objects)-1]
}

func (f *fake) did(n *node, deed string) {
	f.deeds = append(f.deeds, deed+" "+n.properties[abi.Name].(string))
}

func (f *fake) element(n *node) *comtest.Object {
	if n == nil {
		return nil
	}
	if n.object != nil {
		return n.object
	}
	n.properties[abi.RuntimeID] = []int32{42, int32(len(f.nodes))}
	n.object = f.make(methods{
		abi.Refresh: func(a args) { n.object.Give(a[1]) },
		abi.CachedProperty: func(a args) {
			if !slices.Contains(f.requested, abi.Property(a[0])) {
				f.t.Errorf("property %d is read from the cache, and was never put there", a[0])
			}
			*comtest.At[ole.VARIANT](a[2]) = comtest.Variant(n.properties[abi.Property(a[0])])
		},
		abi.CurrentProperty: func(a args) {
			if abi.Property(a[0]) == abi.Value && n.properties[abi.IsPassword] == true {
				f.t.Error("a password was asked for")
			}
			*comtest.At[ole.VARIANT](a[2]) = comtest.Variant(n.properties[abi.Property(a[0])])
		},
		abi.FindAll: func(a args) {
			if n.hang != nil {
				<-n.hang
			}
			onlyInSight := comtest.At[com.Object](a[1]).Call(inSightMark) == nil
			f.array(slices.DeleteFunc(slices.Clone(n.children), func(c *node) bool { return onlyInSight && c.properties[abi.IsOffscreen] == true })).Give(a[3])
		},
		abi.PatternAs: func(a args) {
			for pattern, own := range f.patterns(n) {
				if pattern.ID == a[0] && *com.GUID(pattern.Interface) == *comtest.At[ole.GUID](a[1]) {
					f.make(own).Give(a[2])
				}
			}
		},
	})
	f.nodes[(*com.Object)(unsafe.Pointer(n.object)).Address()] = n
	return n.object
}

func (f *fake) array(nodes []*node) *comtest.Object {
	return f.make(methods{
		abi.ElementCount: func(a args) { *comtest.At[int32](a[0]) = int32(len(nodes)) },
		abi.ElementAt:    func(a args) { f.element(nodes[a[0]]).Give(a[1]) },
	})
}

func (f *fake) patterns(n *node) map[abi.Pattern]methods {
	return map[abi.Pattern]methods{
		abi.InvokePattern: {abi.Invoke: func(args) { f.did(n, "invoke") }},
		abi.TogglePattern: {abi.Toggle: func(args) { f.did(n, "toggle"); n.properties[abi.ToggleState] = abi.ToggledOn }},
		abi.ItemPattern:   {abi.Select: func(args) { f.did(n, "select") }},
		abi.ValuePattern:  {abi.SetText: func(a args) { n.properties[abi.Value] = comtest.Text(a[0]) }},
		abi.RangePattern:  {abi.SetNumber: func(a args) { n.properties[abi.Number] = math.Float64frombits(uint64(a[0])) }},
		abi.ListPattern: {abi.ListSelected: func(a args) {
			f.array(slices.DeleteFunc(slices.Clone(n.children), func(c *node) bool { return c.properties[abi.IsSelected] != true })).Give(a[0])
		}},
		abi.GridPattern: {
			abi.GridRows:    func(a args) { *comtest.At[int32](a[0]) = int32(n.rows) },
			abi.GridColumns: func(a args) { *comtest.At[int32](a[0]) = int32(n.columns) },
			abi.GridCell:    func(a args) { f.element(n.cell(int(a[0]), int(a[1]))).Give(a[2]) },
		},
		abi.TextPattern: {
			abi.TextWhole:    func(a args) { f.textRange(n, n.text).Give(a[0]) },
			abi.TextSelected: func(a args) { f.ranges(n, "").Give(a[0]) },
			abi.TextInSight:  func(a args) { f.ranges(n, n.text[n.caret:]).Give(a[0]) },
		},
	}
}

func (f *fake) ranges(n *node, text string) *comtest.Object {
	return f.make(methods{abi.RangeCount: func(a args) { *comtest.At[int32](a[0]) = 1 }, abi.RangeAt: func(a args) { f.textRange(n, text).Give(a[1]) }})
}

func (f *fake) textRange(n *node, text string) *comtest.Object {
	return f.make(methods{
		abi.RangeText:     func(a args) { *comtest.At[uintptr](a[1]) = comtest.BSTR(text[:min(len(text), int(a[0]))]) },
		abi.RangeMoveEnds: func(args) { text = text[:n.caret] },
	})
}
