package main

import (
	"strconv"

	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These use no gather, which is slow on AMD's processors and on Intel's with the Downfall microcode.

const (
	vector512 = 64
	// group is how many vectors are worked on together, which hides each instruction's latency.
	group = 8
)

func avx512() {
	settleTwigs512()
	blendAll512()
	addLeaves512("addSingles512", "float32", dwords)
	addLeaves512("addDoubles512", "float64", qwords)
	rank512()
	fillPart512()
}

func settleTwigs512() {
	avo.TEXT("settleTwigs512", avo.NOSPLIT, "func(arena, result []byte, twigs []byte)")
	twigLoop(vector512, avo.ZMM, func(input operand.Mem, bound, left, right reg.VecVirtual) reg.VecVirtual {
		goesLeft, picked := avo.K(), avo.ZMM()
		avo.VPCMPGTB(input, bound, goesLeft)
		avo.VPBLENDMB(left, right, goesLeft, picked)
		return picked
	}, avo.VMOVDQU64)
}

func blendAll512() {
	avo.TEXT("blendAll512", avo.NOSPLIT, "func(arena, result []byte, blends []byte)")
	blendLoop(vector512, avo.ZMM, func(input, left, right, result operand.Mem, bound reg.VecVirtual) {
		goesLeft, leaves := avo.K(), avo.ZMM()
		avo.VPCMPGTB(input, bound, goesLeft)
		avo.VMOVDQU64(right, leaves)
		avo.VPBLENDMB(left, leaves, goesLeft, leaves)
		avo.VMOVDQU64(leaves, result)
	})
}

// width has the instructions for elements of one size.
type width struct {
	// A chunk is two vectors of a table, and has 1<<chunkBits elements.
	bytes, chunkBits                             int
	widen, shift, broadcast, equal, permute, add func(...operand.Op)
}

var (
	dwords = width{4, 5, avo.VPMOVZXBD, avo.VPSRLD, avo.VPBROADCASTD, avo.VPCMPEQD, avo.VPERMI2D, avo.VADDPS}
	qwords = width{8, 4, avo.VPMOVZXBQ, avo.VPSRLQ, avo.VPBROADCASTQ, avo.VPCMPEQQ, avo.VPERMI2Q, avo.VADDPD}
)

func vectors() (all [group]reg.VecVirtual) {
	for i := range all {
		all[i] = avo.ZMM()
	}
	return all
}

// lookUp replaces each index with its entry of a table. It goes through the chunks from the register chunk up to end,
// and at least one. A masked permutation leaves the lanes of other chunks as they are.
func (w width) lookUp(label string, indexes [group]reg.VecVirtual, table reg.Register, chunk reg.GPVirtual, end reg.Register) {
	chunks := vectors()
	for i, index := range indexes {
		w.shift(operand.U8(w.chunkBits), index, chunks[i])
	}
	avo.Label(label)
	offset, number, low, high := avo.GP64(), avo.ZMM(), avo.ZMM(), avo.ZMM()
	avo.MOVQ(chunk, offset)
	avo.SHLQ(operand.U8(7), offset)
	avo.VMOVDQU64(indexed(table, offset, 1, 0), low)
	avo.VMOVDQU64(indexed(table, offset, 1, vector512), high)
	if w.bytes == 4 {
		w.broadcast(chunk.As32(), number)
	} else {
		w.broadcast(chunk, number)
	}
	for i, index := range indexes {
		here := avo.K()
		w.equal(number, chunks[i], here)
		w.permute(high, low, here, index)
	}
	avo.INCQ(chunk)
	avo.CMPQ(chunk, end)
	avo.JL(operand.LabelRef(label))
}

func addLeaves512(name, element string, w width) {
	avo.TEXT(name, avo.NOSPLIT, "func(sums, values []"+element+", leaves []byte)")
	sums, values, leaves, end := base("sums"), base("values"), base("leaves"), length("values")
	avo.ADDQ(operand.U8(1<<w.chunkBits-1), end)
	avo.SHRQ(operand.U8(w.chunkBits), end)
	lanes := vector512 / w.bytes
	for first := 0; first < line; first += group * lanes {
		picked, chunk := vectors(), avo.GP64()
		for i := range picked {
			w.widen(at(leaves, first+i*lanes), picked[i])
		}
		avo.XORQ(chunk, chunk)
		w.lookUp("chunk"+strconv.Itoa(first), picked, values, chunk, end)
		for i := range picked {
			sum := at(sums, (first+i*lanes)*w.bytes)
			w.add(sum, picked[i], picked[i])
			avo.VMOVDQU64(picked[i], sum)
		}
	}
	avo.VZEROUPPER()
	avo.RET()
}

func dword(value uint32) reg.VecVirtual {
	scalar, all := avo.GP32(), avo.ZMM()
	avo.MOVL(operand.U32(value), scalar)
	avo.VPBROADCASTD(scalar, all)
	return all
}

func dwordParam(name string) reg.VecVirtual {
	all := avo.ZMM()
	avo.VPBROADCASTD(avo.Load(avo.Param(name), avo.GP32()), all)
	return all
}

// rank512 first turns the floats into keys, as orderedSingle does. It then takes every row down the search tree, one level at a time.
func rank512() {
	const equal, notANumber = 0, 3
	avo.TEXT("rank512", avo.NOSPLIT, "func(ranks, keys, tree []int32, missing uint32)")
	ranks, keys, tree, size := base("ranks"), base("keys"), base("tree"), length("tree")
	missing, magnitude := dwordParam("missing"), dword(1<<31-1)
	for offset := 0; offset < group*vector512; offset += vector512 {
		x, sign, absent, marked := avo.ZMM(), avo.ZMM(), avo.K(), avo.K()
		avo.VMOVDQU64(at(keys, offset), x)
		avo.VCMPPS(operand.U8(notANumber), x, x, absent)
		avo.VCMPPS(operand.U8(equal), missing, x, marked)
		avo.KORW(absent, marked, absent)
		avo.VPSRAD(operand.U8(31), x, sign)
		avo.VPANDD(magnitude, x, x)
		avo.VPXORD(sign, x, x)
		avo.VPSUBD(sign, x, x)
		avo.VMOVDQA32(magnitude, absent, x)
		avo.VMOVDQU64(x, at(keys, offset))
	}

	nodes, one, level := vectors(), dword(1), avo.GP64()
	for _, node := range nodes {
		avo.VMOVDQA32(one, node)
	}
	avo.MOVQ(operand.U32(1), level) // the level's first node
	avo.Label("level")
	limits, chunk, end := vectors(), avo.GP64(), avo.GP64()
	for i, node := range nodes {
		avo.VMOVDQA32(node, limits[i])
	}
	avo.MOVQ(level, chunk)
	avo.SHRQ(operand.U8(dwords.chunkBits), chunk)
	avo.LEAQ(indexed(chunk, chunk, 1, 0), end)
	dwords.lookUp("chunk", limits, tree, chunk, end)
	for i, node := range nodes {
		above := avo.K()
		avo.VPCMPD(operand.U8(1), at(keys, i*vector512), limits[i], above) // the limit is less than the key
		avo.VPADDD(node, node, node)
		avo.VPADDD(one, node, above, node)
	}
	avo.ADDQ(level, level)
	avo.CMPQ(level, size)
	avo.JL(operand.LabelRef("level"))

	firstLeaf := avo.ZMM()
	avo.VPBROADCASTD(level.As32(), firstLeaf)
	for i, node := range nodes {
		avo.VPSUBD(firstLeaf, node, node)
		avo.VMOVDQU64(node, at(ranks, i*vector512))
	}
	avo.VZEROUPPER()
	avo.RET()
}

func fillPart512() {
	avo.TEXT("fillPart512", avo.NOSPLIT, "func(line []byte, ranks, keys []int32, from, toZero int32)")
	out, ranks, keys := base("line"), base("ranks"), base("keys")
	from, toZero, highest, bias := dwordParam("from"), dwordParam("toZero"), dword(255), dword(0x80)
	for i := range group {
		rank, kept := avo.ZMM(), avo.K()
		avo.VPCMPD(operand.U8(4), at(keys, i*vector512), toZero, kept) // not equal
		avo.VPMAXSD(at(ranks, i*vector512), from, rank)
		avo.VPSUBD_Z(from, rank, kept, rank)
		avo.VPMINSD(highest, rank, rank)
		avo.VPXORD(bias, rank, rank)
		avo.VPMOVDB(rank, at(out, i*vector512/4))
	}
	avo.VZEROUPPER()
	avo.RET()
}
