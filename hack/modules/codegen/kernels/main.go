// Command kernels writes the tree engine's assembly. The Go declarations, and the layouts that the offsets
// here refer to, are in predictors/internal/forest.
package main

import (
	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	vector = 32
	line   = 4 * vector
)

func main() {
	avo.ConstraintExpr("!purego")
	settleTwigs()
	blendAll()
	testSets()
	rank()
	rankSingles()
	fillPart()
	stepWide()
	stepSmall()
	prefetchRoots()
	avx512()
	avo.Generate()
}

func at(base reg.Register, offset int) operand.Mem { return operand.Mem{Base: base, Disp: offset} }

func indexed(base, index reg.Register, scale uint8, offset int) operand.Mem {
	return operand.Mem{Base: base, Index: index, Scale: scale, Disp: offset}
}

func base(slice string) reg.Register   { return avo.Load(avo.Param(slice).Base(), avo.GP64()) }
func length(slice string) reg.Register { return avo.Load(avo.Param(slice).Len(), avo.GP64()) }

// each emits a loop over a slice that is not empty.
func each(slice string, size int, body func(item reg.Register)) {
	item, left := base(slice), length(slice)
	avo.Label("next")
	body(item)
	avo.ADDQ(operand.U32(size), item)
	avo.DECQ(left)
	avo.JNZ(operand.LabelRef("next"))
}

func settleTwigs() {
	avo.TEXT("settleTwigs", avo.NOSPLIT, "func(arena, result []byte, twigs []byte)")
	twigLoop(vector, avo.YMM, func(input operand.Mem, bound, left, right reg.VecVirtual) reg.VecVirtual {
		picked := avo.YMM()
		avo.VPCMPGTB(input, bound, picked)
		avo.VPBLENDVB(picked, left, right, picked)
		return picked
	}, func(ops ...operand.Op) { avo.VMOVDQU(ops[0], ops[1]) })
}

// twigLoop emits a whole kernel, for vectors of a size.
func twigLoop(size int, newVector func() reg.VecVirtual, pick func(input operand.Mem, bound, left, right reg.VecVirtual) reg.VecVirtual, store func(...operand.Op)) {
	arena, result := base("arena"), base("result")
	each("twigs", 40, func(twig reg.Register) {
		var (
			inputs [3]reg.GPVirtual
			// These are the three bounds, and then the four leaves.
			constants [7]reg.VecVirtual
		)
		for i := range inputs {
			inputs[i] = avo.GP64()
			avo.MOVL(at(twig, 4*i), inputs[i].As32())
		}
		for i := range constants {
			constants[i] = newVector()
			avo.VPBROADCASTD(at(twig, 12+4*i), constants[i])
		}
		for offset := 0; offset < line; offset += size {
			settle := func(split int, left, right reg.VecVirtual) reg.VecVirtual {
				return pick(indexed(arena, inputs[split], 1, offset), constants[split], left, right)
			}
			store(settle(0, settle(1, constants[3], constants[4]), settle(2, constants[5], constants[6])), at(result, offset))
		}
		avo.ADDQ(operand.U32(line), result)
	})
	avo.VZEROUPPER()
	avo.RET()
}

func blendAll() {
	avo.TEXT("blendAll", avo.NOSPLIT, "func(arena, result []byte, blends []byte)")
	blendLoop(vector, avo.YMM, func(input, left, right, result operand.Mem, bound reg.VecVirtual) {
		goesLeft, leaves := avo.YMM(), avo.YMM()
		avo.VPCMPGTB(input, bound, goesLeft)
		avo.VMOVDQU(right, leaves)
		avo.VPBLENDVB(goesLeft, left, leaves, leaves)
		avo.VMOVDQU(leaves, result)
	})
}

// blendLoop emits a whole kernel, for vectors of a size.
func blendLoop(size int, newVector func() reg.VecVirtual, blend func(input, left, right, result operand.Mem, bound reg.VecVirtual)) {
	arena, result := base("arena"), base("result")
	each("blends", 12, func(split reg.Register) {
		input, left, right, bound := avo.GP64(), avo.GP64(), avo.GP64(), newVector()
		avo.MOVL(at(split, 0), input.As32())
		avo.MOVWLZX(at(split, 4), left.As32())
		avo.MOVWLZX(at(split, 6), right.As32())
		avo.VPBROADCASTD(at(split, 8), bound)
		for offset := 0; offset < line; offset += size {
			blend(indexed(arena, input, 1, offset), indexed(arena, left, 1, offset), indexed(arena, right, 1, offset), at(result, offset), bound)
		}
		avo.ADDQ(operand.U32(line), result)
	})
	avo.VZEROUPPER()
	avo.RET()
}

func broadcast(value uint64) reg.VecVirtual {
	scalar, all := avo.GP64(), avo.YMM()
	avo.MOVQ(operand.U64(value), scalar)
	avo.VMOVQ(scalar, all.AsX())
	avo.VPBROADCASTQ(all.AsX(), all)
	return all
}

// testSets looks up a code's byte of the set in two tables of 16, between which its top bit chooses.
func testSets() {
	avo.TEXT("testSets", avo.NOSPLIT, "func(arena []byte, tests []byte)")
	arena := base("arena")
	nibbles, powers := broadcast(0x0f0f0f0f0f0f0f0f), broadcast(0x8040201008040201)
	each("tests", 40, func(test reg.Register) {
		input, output, low, high := avo.GP64(), avo.GP64(), avo.YMM(), avo.YMM()
		avo.VBROADCASTI128(at(test, 0), low)
		avo.VBROADCASTI128(at(test, 16), high)
		avo.MOVL(at(test, 32), input.As32())
		avo.MOVL(at(test, 36), output.As32())
		for offset := 0; offset < line; offset += vector {
			codes, index, set, upper, bit := avo.YMM(), avo.YMM(), avo.YMM(), avo.YMM(), avo.YMM()
			avo.VMOVDQU(indexed(arena, input, 1, offset), codes)
			avo.VPSRLW(operand.U8(3), codes, index)
			avo.VPAND(nibbles, index, index)
			avo.VPSHUFB(index, low, set)
			avo.VPSHUFB(index, high, upper)
			avo.VPBLENDVB(codes, upper, set, set)
			avo.VPAND(nibbles, codes, bit)
			avo.VPSHUFB(bit, powers, bit)
			avo.VPAND(bit, set, set)
			avo.VPCMPEQB(bit, set, set)
			avo.VMOVDQU(set, indexed(arena, output, 1, offset))
		}
	})
	avo.VZEROUPPER()
	avo.RET()
}

// rank runs four binary searches together, with conditional moves, which Go will not use before a load.
func rank() {
	avo.TEXT("rank", avo.NOSPLIT, "func(ranks []uint32, keys, limits []int64)")
	ranks, keys, left := base("ranks"), base("keys"), length("keys")
	avo.Label("next")
	var places [4]reg.GPVirtual
	for i := range places {
		places[i] = avo.GP64()
		avo.Load(avo.Param("limits").Base(), places[i])
	}
	half := length("limits")
	avo.SHRQ(operand.U8(1), half)
	avo.Label("halve")
	for i, place := range places {
		above, key := avo.GP64(), avo.GP64()
		avo.LEAQ(indexed(place, half, 8, 0), above)
		avo.MOVQ(at(keys, 8*i), key)
		avo.CMPQ(key, indexed(place, half, 8, -8))
		avo.CMOVQGT(above, place)
	}
	avo.SHRQ(operand.U8(1), half)
	avo.JNZ(operand.LabelRef("halve"))
	first := base("limits")
	for i, place := range places {
		avo.SUBQ(first, place)
		avo.SHRQ(operand.U8(3), place)
		avo.MOVL(place.As32(), at(ranks, 4*i))
	}
	avo.ADDQ(operand.U8(8*len(places)), keys)
	avo.ADDQ(operand.U8(4*len(places)), ranks)
	avo.SUBQ(operand.U8(len(places)), left)
	avo.JG(operand.LabelRef("next"))
	avo.RET()
}

// stepWide and stepSmall prefetch the node that a lane goes to, which halves the time of a row in a forest that
// is not in the caches. BenchmarkManyForests shows it.
func stepWide() {
	avo.TEXT("stepWide", avo.NOSPLIT, "func(lanes []byte, nodes []byte, keys []int64)")
	nodes, keys := base("nodes"), base("keys")
	each("lanes", 8, func(lane reg.Register) {
		index, node, key, right := avo.GP64(), avo.GP64(), avo.GP64(), avo.GP32()
		avo.MOVL(at(lane, 0), index.As32())
		avo.LEAQ(indexed(index, index, 1, 0), node)
		avo.MOVL(at(lane, 4), key.As32())
		avo.ADDL(indexed(nodes, node, 8, 8), key.As32())
		avo.ADDL(indexed(nodes, node, 8, 12), index.As32())
		avo.MOVQ(indexed(keys, key, 8, 0), key)
		avo.LEAL(at(index, 1), right)
		avo.CMPQ(key, indexed(nodes, node, 8, 0))
		avo.CMOVLGT(right, index.As32())
		avo.LEAQ(indexed(index, index, 1, 0), node)
		avo.PREFETCHT0(indexed(nodes, node, 8, 0))
		avo.MOVL(index.As32(), at(lane, 0))
	})
	avo.RET()
}

// stepSmall reads a node's key and left as one word, which is negative for a leaf and then counts as 0.
func stepSmall() {
	avo.TEXT("stepSmall", avo.NOSPLIT, "func(lanes []byte, nodes []byte, keys []int64)")
	nodes, keys, zero := base("nodes"), base("keys"), avo.GP32()
	avo.XORL(zero, zero)
	each("lanes", 8, func(lane reg.Register) {
		index, word, key, limit := avo.GP64(), avo.GP32(), avo.GP64(), avo.GP64()
		avo.MOVL(at(lane, 0), index.As32())
		avo.MOVL(indexed(nodes, index, 8, 4), word)
		avo.MOVLQSX(indexed(nodes, index, 8, 0), limit)
		avo.TESTL(word, word)
		avo.CMOVLMI(zero, word)
		avo.MOVWLZX(word.As16(), key.As32())
		avo.ADDL(at(lane, 4), key.As32())
		avo.SHRL(operand.U8(16), word)
		avo.ADDL(word, index.As32())
		avo.LEAL(at(index, 1), word)
		avo.CMPQ(limit, indexed(keys, key, 8, 0))
		avo.CMOVLLT(word, index.As32())
		avo.PREFETCHT0(indexed(nodes, index, 8, 0))
		avo.MOVL(index.As32(), at(lane, 0))
	})
	avo.RET()
}

// prefetchRoots asks for two cache lines of each tree, which hold most of its first four levels.
func prefetchRoots() {
	avo.TEXT("prefetchRoots", avo.NOSPLIT, "func(roots []byte, nodes []byte)")
	nodes := base("nodes")
	each("roots", 8, func(root reg.Register) {
		index := avo.GP64()
		avo.MOVL(at(root, 0), index.As32())
		avo.PREFETCHT0(indexed(nodes, index, 8, 0))
		avo.PREFETCHT0(indexed(nodes, index, 8, 64))
	})
	avo.RET()
}
