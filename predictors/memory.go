package predictors

import (
	"math"
	"os"
	"runtime"
	"runtime/debug"

	"github.com/KimMachineGun/automemlimit/memlimit"

	"github.com/salver-dev/salver/predictors/server"
)

// inFlightShare is the part of a memory limit that bodies may take. Decoding multiplies each several times.
const inFlightShare = 16

// fitMemory sizes the limits, and the garbage collector's, to the container's memory limit if it has one.
func fitMemory(limits *server.Limits) {
	memory, err := memlimit.FromCgroup()
	if err != nil || memory > math.MaxInt64/2 {
		return
	}
	if limits.InFlightBytes == 0 {
		limits.InFlightBytes = min(server.DefaultLimits.InFlightBytes, int64(memory)/inFlightShare)
	}
	if os.Getenv("GOMEMLIMIT") == "" {
		debug.SetMemoryLimit(int64(memory) / 4 * 3)
	}
}

// skipFirstCollection lets a small model load before any garbage is collected, which takes a quarter off the
// time to its first prediction. The memory limit still holds.
func skipFirstCollection() {
	if os.Getenv("GOGC") == "" {
		debug.SetGCPercent(800)
		runtime.AddCleanup(new(*int), func(usual int) { debug.SetGCPercent(usual) }, 100)
	}
}
