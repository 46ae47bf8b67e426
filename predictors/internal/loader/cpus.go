package loader

import (
	"math"
	"runtime"
	"sync"

	"go.uber.org/automaxprocs/maxprocs"
)

// cpus returns how many whole cores the container may use, and whether that number comes from a CPU limit. GOMAXPROCS is
// not enough: Go never lowers it below two for a limit, and does not say whether there is a limit.
var cpus = sync.OnceValues(func() (cores int, limited bool) {
	cores = runtime.GOMAXPROCS(0)
	_, _ = maxprocs.Set(maxprocs.RoundQuotaFunc(func(limit float64) int { // with no cgroup, there is no limit
		procs := cores
		cores, limited = min(cores, int(math.Ceil(limit))), true
		return procs
	}))
	return cores, limited
})

// Threads returns how many threads another project's server should compute on. With no limit, it must not take a whole node.
func Threads() int {
	const unlimited = 4
	cores, limited := cpus()
	if !limited {
		return min(cores, unlimited)
	}
	return cores
}
