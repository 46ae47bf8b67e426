package memory

import (
	"cmp"
	"os"
	"runtime/debug"
	"sync"
)

const (
	// unlimitedModels is the memory for models where there is no limit.
	unlimitedModels = 512 << 20
	// serverBytes is what a limit must leave for the server itself, and for small requests.
	serverBytes = 48 << 20
	// leastHeadroom is the garbage that may pile up beside the models, where there is no limit.
	leastHeadroom = 32 << 20
)

// Models accounts for the models' memory in a server that loads and evicts them. Requests get only what it leaves of the Budget.
type Models struct {
	budget *Budget
	asked  int64

	mu sync.Mutex
	// workers is what the Python workers take with no model.
	workers int64
	// inHeap and outside are what the loaded models take in Go's heap and elsewhere.
	inHeap, outside int64
	gcPercent       int
}

// NewModels gives models the bytes that were asked for. With 0, they get two thirds of what the server and the workers leave of the limit.
func NewModels(budget *Budget, asked int64) *Models {
	m := &Models{budget: budget, asked: asked, gcPercent: 100}
	m.change(func() {})
	return m
}

// Capacity returns what all models may take together.
func (m *Models) Capacity() int64 {
	m.mu.Lock()
	defer m.mu.Unlock()
	return m.capacity()
}

func (m *Models) capacity() int64 {
	if m.budget == nil {
		return cmp.Or(m.asked, unlimitedModels)
	}
	left := max(leastCapacity, m.budget.limit-serverBytes-m.workers)
	return min(cmp.Or(m.asked, left/3*2), left/8*7)
}

// AddWorker counts a Python worker that has no model yet.
func (m *Models) AddWorker(bytes int64) { m.change(func() { m.workers += bytes }) }

// AddToHeap counts a model in Go's heap, or with a negative number takes it off.
func (m *Models) AddToHeap(bytes int64) { m.change(func() { m.inHeap += bytes }) }

// AddOutsideHeap is AddToHeap for a model in a Python worker or in ONNX Runtime.
func (m *Models) AddOutsideHeap(bytes int64) { m.change(func() { m.outside += bytes }) }

func (m *Models) change(apply func()) {
	m.mu.Lock()
	defer m.mu.Unlock()
	apply()
	if b := m.budget; b != nil {
		b.mu.Lock()
		defer b.mu.Unlock()
		models, workers := max(0, m.capacity()-m.outside), m.workers+m.outside
		if !b.many || models != b.models || workers != b.workers {
			b.many, b.models, b.workers = true, models, workers
			b.resize(workers)
		}
		return
	}
	// With no limit, Go would let the heap grow to twice what the models take.
	percent := int(min(100, max(25, 100*leastHeadroom/max(1, m.inHeap)/25*25)))
	if percent != m.gcPercent && os.Getenv("GOGC") == "" {
		m.gcPercent = percent
		debug.SetGCPercent(percent)
	}
}
