//go:build !amd64 || purego

package forest

// Without vectors every tree is walked in Go, and nothing calls the kernels.
var (
	vectors       = false
	stepWide      func(lanes []lane, nodes []wideNode, keys []int64)
	stepSmall     func(lanes []lane, nodes []smallNode, keys []int64)
	prefetchRoots func(roots []root, nodes []smallNode)
	settleTwigs   func(arena, result []byte, twigs []twig)
	blendAll      func(arena, result []byte, blends []blend)
	testSets      func(arena []byte, tests []setTest)
	rank          func(ranks []uint32, keys, limits []int64)
	rankSingles   func(ranks, keys, table []int32, missing uint32)
	fillPart      func(line []byte, ranks, keys []int32, from, toZero int32)

	avx512         = false
	settleTwigs512 func(arena, result []byte, twigs []twig)
	blendAll512    func(arena, result []byte, blends []blend)
	addSingles512  func(sums, values []float32, leaves []byte)
	addDoubles512  func(sums, values []float64, leaves []byte)
	rank512        func(ranks, keys, tree []int32, missing uint32)
	fillPart512    func(line []byte, ranks, keys []int32, from, toZero int32)
)
