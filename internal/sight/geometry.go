package sight

import (
	"cmp"
	"image"
	"slices"
)

func abs(n int) int { return max(n, -n) }

func size(r image.Rectangle) int { return r.Dx() * r.Dy() }

func centre(r image.Rectangle) image.Point { return r.Min.Add(r.Max).Div(2) }

// gapAcross is the room between two boxes from side to side. It is negative if they share columns.
func gapAcross(a, b image.Rectangle) int { return max(a.Min.X, b.Min.X) - min(a.Max.X, b.Max.X) }

// gapDown is the room between two boxes from top to bottom. It is negative if they share rows.
func gapDown(a, b image.Rectangle) int { return max(a.Min.Y, b.Min.Y) - min(a.Max.Y, b.Max.Y) }

// inLine reports whether two boxes share half the rows of the shorter.
func inLine(a, b image.Rectangle) bool { return -2*gapDown(a, b) >= min(a.Dy(), b.Dy()) }

// isSquarish reports whether neither side is more than twice the other.
func isSquarish(r image.Rectangle) bool { return r.Dx() <= 2*r.Dy() && r.Dy() <= 2*r.Dx() }

func isSquare(r image.Rectangle) bool { return abs(r.Dx()-r.Dy()) <= max(2, r.Dy()/8) }

// boxed is anything that has a place in the picture.
type boxed interface{ box() image.Rectangle }

func sortByTop[T boxed](things []T) {
	slices.SortStableFunc(things, func(a, b T) int { return cmp.Compare(a.box().Min.Y, b.box().Min.Y) })
}

// eachPair calls visit for the things that are at most reach apart from top to bottom, the upper first.
// It leaves things sorted by their tops.
func eachPair[T boxed](things []T, reach int, visit func(i, j int)) {
	sortByTop(things)
	boxes := make([]image.Rectangle, len(things))
	for i, thing := range things {
		boxes[i] = thing.box()
	}
	for i, a := range boxes {
		for j := i + 1; j < len(boxes) && boxes[j].Min.Y <= a.Max.Y+reach; j++ {
			if gapAcross(a, boxes[j]) <= max(a.Dy(), boxes[j].Dy())+reach+maxSpace {
				visit(i, j)
			}
		}
	}
}

// groups returns the things of each set, from the left. It uses up sets.
func groups[T boxed](things []T, sets forest) [][]T {
	all := make([][]T, sets.number())
	for i, thing := range things {
		all[sets[i]] = append(all[sets[i]], thing)
	}
	for _, group := range all {
		slices.SortStableFunc(group, func(a, b T) int { return cmp.Compare(a.box().Min.X, b.box().Min.X) })
	}
	return all
}

// cluster groups the things that belong together, directly or through others.
func cluster[T boxed](things []T, reach int, belong func(a, b T) bool) [][]T {
	sets := forest{}.grown(len(things))
	eachPair(things, reach, func(i, j int) {
		if belong(things[i], things[j]) {
			sets.join(i, j)
		}
	})
	return groups(things, sets)
}

func union[T boxed](things []T) (all image.Rectangle) {
	for _, thing := range things {
		all = all.Union(thing.box())
	}
	return all
}
