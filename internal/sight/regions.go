package sight

// smooth is the most that neighbours in a region may differ by, and steep the most that rows may in a gradient.
const smooth, steep = 3, 8

// A span is the pixels from x0 up to x1 in some row, and the region that they are part of.
type span struct{ x0, x1, region int32 }

// regions divides the picture into stretches of smooth colour. It returns each row's spans, and the number of regions.
func (p *picture) regions() (rows [][]span, count int) {
	var spans []span
	var sets forest
	starts := make([]int, p.bounds.Dy()+1)
	for y := range p.bounds.Dy() {
		spans = appendSpans(spans, p.row(y))
		starts[y+1] = len(spans)
		sets = sets.grown(len(spans))
		for above, below := starts[max(y-1, 0)], starts[y]; above < starts[y] && below < len(spans); {
			a, b := spans[above], spans[below]
			if p.flowsDown(int(max(a.x0, b.x0)), int(min(a.x1, b.x1)), y) {
				sets.join(above, below)
			}
			if a.x1 <= b.x1 {
				above++
			}
			if b.x1 <= a.x1 {
				below++
			}
		}
	}
	count = sets.number()
	for i := range spans {
		spans[i].region = sets[i]
	}
	for y := range p.bounds.Dy() {
		rows = append(rows, spans[starts[y]:starts[y+1]])
	}
	return rows, count
}

// flowsDown reports whether a part of a row goes on from the row above it.
// A steep step must be one of three, or it is a faint edge, and wide, or it is a rounded corner.
func (p *picture) flowsDown(x0, x1, y int) bool {
	x := (x0 + x1) / 2
	if step := p.at(x, y-1).distance(p.at(x, y)); step <= smooth || step > steep || x1-x0 <= lineWidth {
		return step <= smooth
	}
	slopes := func(y int) bool {
		if y < 1 || y >= p.bounds.Max.Y {
			return false
		}
		step := p.at(x, y-1).distance(p.at(x, y))
		return step > 0 && step <= steep
	}
	return slopes(y-1) && (slopes(y-2) || slopes(y+1)) || slopes(y+1) && slopes(y+2)
}

func appendSpans(spans []span, row []uint8) []span {
	start, last := 0, colourOf(row)
	for i := 4; i+4 <= len(row); i += 4 {
		if c := colourOf(row[i : i+4]); c != last {
			if c.distance(last) > smooth {
				spans, start = append(spans, span{x0: int32(start), x1: int32(i / 4)}), i/4
			}
			last = c
		}
	}
	return append(spans, span{x0: int32(start), x1: int32(len(row) / 4)})
}

// A forest is disjoint sets of indices. Each points at an earlier member of its set, or at itself.
type forest []int32

func (f forest) grown(size int) forest {
	for len(f) < size {
		f = append(f, int32(len(f)))
	}
	return f
}

func (f forest) root(i int) int {
	for int(f[i]) != i {
		f[i] = f[f[i]]
		i = int(f[i])
	}
	return i
}

func (f forest) join(a, b int) {
	a, b = f.root(a), f.root(b)
	f[max(a, b)] = int32(min(a, b))
}

// number replaces each entry by the number of its set, in order of first members, and returns how many there are.
func (f forest) number() (count int) {
	for i, parent := range f {
		if int(parent) == i {
			f[i] = int32(count)
			count++
		} else {
			f[i] = f[parent]
		}
	}
	return count
}
