// Package buffers reuses the two large allocations of a batch of rows: its body and its numbers. The heap of a small model is
// so small that the garbage collector would otherwise run every few requests.
package buffers

import (
	"sync"
	"sync/atomic"
)

// A smaller buffer is cheap to allocate, and a larger one would hold memory that no request accounts for.
const fewestBytes, mostBytes = 32 << 10, 1 << 20

// mostLent bounds the count of lent buffers, as a request that fails never gives its own back.
const mostLent = 32

// Pool holds buffers of one type.
type Pool[T any] struct {
	elementBytes int
	free         sync.Pool
	// lent counts the buffers that Get has given and Put has not taken back.
	lent atomic.Int64
}

// The pools of bodies and of decoded numbers.
var (
	Bytes  = Pool[byte]{elementBytes: 1}
	Floats = Pool[float64]{elementBytes: 8}
)

func (p *Pool[T]) keeps(n int) bool {
	return n*p.elementBytes >= fewestBytes && n*p.elementBytes <= mostBytes
}

// Get returns an empty slice with room for at least n elements.
func (p *Pool[T]) Get(n int) []T {
	if p.keeps(n) {
		if p.lent.Add(1) > mostLent {
			p.lent.Add(-1)
		}
		if buffer, ok := p.free.Get().(*[]T); ok && n <= cap(*buffer) && cap(*buffer) <= 2*n {
			return (*buffer)[:0]
		}
	}
	return make([]T, 0, n)
}

// Put takes a buffer that nothing refers to any more. It keeps no more buffers than Get has handed out. The decoders of
// binary requests allocate their own slices, which would otherwise pile up here and make the heap grow.
func (p *Pool[T]) Put(buffer []T) {
	if !p.keeps(cap(buffer)) {
		return
	}
	if p.lent.Add(-1) < 0 {
		p.lent.Add(1)
		return
	}
	p.free.Put(new(buffer))
}
