package forest

import "unsafe"

// Bytes is about what the forest holds in memory. It does not grow with use.
func (f *Forest) Bytes() int64 {
	size := sizeOf(f) + room(f.base) + room(f.weights) + room(f.readings) + room(f.small) + room(f.wide) + room(f.sets) +
		room(f.alone) + room(f.trees) + room(f.values) + room(f.linear) + room(f.corrections)
	for _, g := range f.alone {
		size += room(g.roots)
	}
	for _, set := range f.sets {
		size += sizeOf(set) + room(set.high)
	}
	for _, l := range f.linear {
		if l != nil {
			size += sizeOf(l) + room(l.Features) + room(l.Coefficients)
		}
	}
	if f.plan != nil && f.plan.own {
		size += f.plan.sweep.Load().bytes()
	}
	return int64(size)
}

func (s *sweep) bytes() int {
	size := sizeOf(s) + room(s.inputs) + room(s.trees) + room(s.singles) + room(s.doubles)
	for _, in := range s.inputs {
		size += room(in.limits) + room(in.singleLimits) + room(in.parts)
	}
	for _, t := range s.trees {
		if t != nil {
			size += sizeOf(t) + room(t.tests) + room(t.twigs) + room(t.blends)
		}
	}
	return size
}

func sizeOf[T any](value *T) int { return int(unsafe.Sizeof(*value)) }

func room[T any](list []T) int { return cap(list) * sizeOf((*T)(nil)) }
