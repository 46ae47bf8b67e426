//go:build !amd64 || purego

package forest

// Without vectors every tree is walked, and so nothing calls the sweep's kernels.
var (
	vectors     = false
	stepAll     = stepAllPortable
	settleTwigs func(arena, result []byte, twigs []twig)
	blendAll    func(arena, result []byte, blends []blend)
	testSets    func(arena []byte, tests []setTest)
	rank        func(ranks []uint32, keys, limits []int64)
)
