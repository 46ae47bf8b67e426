//go:build !purego

package forest

import "golang.org/x/sys/cpu"

// vectors says whether the kernels in kernels_amd64.s may run. GODEBUG=cpu.avx2=off turns them off.
var vectors = cpu.X86.HasAVX2

// avx512 says the same of those whose names end in 512. GODEBUG=cpu.avx512bw=off turns them off.
var avx512 = vectors && cpu.X86.HasAVX512F && cpu.X86.HasAVX512BW

// hack/modules/codegen/kernels writes these. They check no bound: Compile has checked every index.

// settleTwigs writes the outcome of each twig to the next line of result. There is at least one.
//
//go:noescape
func settleTwigs(arena, result []byte, twigs []twig)

// blendAll does the same for blends.
//
//go:noescape
func blendAll(arena, result []byte, blends []blend)

// testSets runs one test or more.
//
//go:noescape
func testSets(arena []byte, tests []setTest)

// rank counts the limits below each key. Their number is a power of two, and the last is above every key.
// It takes the keys four at a time, and so needs room for up to three more.
//
//go:noescape
func rank(ranks []uint32, keys, limits []int64)

// rankSingles is rank for a bucketTable. keys comes with the bits of float32 values, which become their keys. A value that
// equals missing, or is NaN, gets the greatest. It takes the keys 32 at a time, and so needs room for up to 31 more.
//
//go:noescape
func rankSingles(ranks, keys, table []int32, missing uint32)

// fillPart is part.fill for the results of rankSingles, and needs the same room.
//
//go:noescape
func fillPart(line []byte, ranks, keys []int32, from, toZero int32)

// stepWide is stepLanes, for one lane or more.
//
//go:noescape
func stepWide(lanes []lane, nodes []wideNode, keys []int64)

// stepSmall is the same for small nodes.
//
//go:noescape
func stepSmall(lanes []lane, nodes []smallNode, keys []int64)

// prefetchRoots starts to bring the tops of one tree or more into the cache.
//
//go:noescape
func prefetchRoots(roots []root, nodes []smallNode)

//go:noescape
func settleTwigs512(arena, result []byte, twigs []twig)

//go:noescape
func blendAll512(arena, result []byte, blends []blend)

// addSingles512 is addByLeaf for a whole block. It reads up to 31 values past the last.
//
//go:noescape
func addSingles512(sums, values []float32, leaves []byte)

//go:noescape
func addDoubles512(sums, values []float64, leaves []byte)

// rank512 is rankSingles for a whole block and a searchTree.
//
//go:noescape
func rank512(ranks, keys, tree []int32, missing uint32)

// fillPart512 is fillPart for a whole block.
//
//go:noescape
func fillPart512(line []byte, ranks, keys []int32, from, toZero int32)
