package main

import (
	avo "github.com/mmcloughlin/avo/build"
	"github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// These turn a float32 feature into a line of bytes with AVX2, 32 rows at a time.

const (
	// singlesInVector is also the count of a bucket table's buckets.
	singlesInVector = vector / 4
	vectorsInStep   = 4
)

func broadcastSingle(scalar reg.Register) reg.VecVirtual {
	all := avo.YMM()
	avo.VMOVD(scalar, all.AsX())
	avo.VPBROADCASTD(all.AsX(), all)
	return all
}

func broadcastValue(value uint32) reg.VecVirtual {
	scalar := avo.GP32()
	avo.MOVL(operand.U32(value), scalar)
	return broadcastSingle(scalar)
}

func broadcastParam(name string) reg.VecVirtual {
	return broadcastSingle(avo.Load(avo.Param(name), avo.GP32()))
}

// eachStep emits a loop over the parameter keys. The body gets the number of the step's first row.
func eachStep(label string, body func(row reg.Register)) {
	row, end := avo.GP64(), length("keys")
	avo.XORQ(row, row)
	avo.Label(label)
	body(row)
	avo.ADDQ(operand.U8(vectorsInStep*singlesInVector), row)
	avo.CMPQ(row, end)
	avo.JL(operand.LabelRef(label))
}

// rankSingles first turns the floats into keys, as orderedSingle does. It then finds each key's bucket, and its place in that.
func rankSingles() {
	const equal, notANumber = 0, 3
	avo.TEXT("rankSingles", avo.NOSPLIT, "func(ranks, keys, table []int32, missing uint32)")
	ranks, keys, table, size := base("ranks"), base("keys"), base("table"), length("table")
	missing, magnitude := broadcastParam("missing"), broadcastValue(1<<31-1)
	eachStep("order", func(row reg.Register) {
		for i := range vectorsInStep {
			x, key, absent, marked := avo.YMM(), avo.YMM(), avo.YMM(), avo.YMM()
			avo.VMOVDQU(indexed(keys, row, 4, i*vector), x)
			avo.VCMPPS(operand.U8(notANumber), x, x, absent)
			avo.VCMPPS(operand.U8(equal), missing, x, marked)
			avo.VPOR(absent, marked, absent)
			avo.VPAND(magnitude, x, key)
			avo.VPSIGND(x, key, key)
			avo.VPBLENDVB(absent, magnitude, key, key)
			avo.VMOVDQU(key, indexed(keys, row, 4, i*vector))
		}
	})

	end, perBucket := avo.GP64(), avo.GP64()
	avo.LEAQ(indexed(table, size, 4, 0), end)
	avo.MOVQ(size, perBucket)
	avo.SHRQ(operand.U8(3), perBucket)
	bucketSize := broadcastSingle(perBucket.As32())
	eachStep("search", func(row reg.Register) {
		var key, bucket, rank [vectorsInStep]reg.VecVirtual
		// countIfBelow subtracts, because a comparison that holds gives -1.
		countIfBelow := func(limit, key, count reg.VecVirtual) {
			below := avo.YMM()
			avo.VPCMPGTD(limit, key, below)
			avo.VPSUBD(below, count, count)
		}
		for i := range key {
			key[i], bucket[i], rank[i] = avo.YMM(), avo.YMM(), avo.YMM()
			avo.VMOVDQU(indexed(keys, row, 4, i*vector), key[i])
			avo.VPXOR(bucket[i], bucket[i], bucket[i])
		}
		for b := range singlesInVector - 1 {
			last := avo.YMM()
			avo.VPBROADCASTD(at(table, 4*b), last)
			for i := range key {
				countIfBelow(last, key[i], bucket[i])
			}
		}
		for i := range key {
			avo.VPMULLD(bucketSize, bucket[i], rank[i])
		}
		next := avo.GP64()
		avo.LEAQ(at(table, vector), next)
		avo.Label("place")
		limits := avo.YMM()
		avo.VMOVDQU(at(next, 0), limits)
		for i := range key {
			limit := avo.YMM()
			avo.VPERMD(limits, bucket[i], limit)
			countIfBelow(limit, key[i], rank[i])
		}
		avo.ADDQ(operand.U8(vector), next)
		avo.CMPQ(next, end)
		avo.JB(operand.LabelRef("place"))
		for i := range rank {
			avo.VMOVDQU(rank[i], indexed(ranks, row, 4, i*vector))
		}
	})
	avo.VZEROUPPER()
	avo.RET()
}

func fillPart() {
	avo.TEXT("fillPart", avo.NOSPLIT, "func(line []byte, ranks, keys []int32, from, toZero int32)")
	out, ranks, keys := base("line"), base("ranks"), base("keys")
	from, toZero, bias := broadcastParam("from"), broadcastParam("toZero"), broadcastValue(0x80808080)
	// Packing works within each half of a vector. This order puts the rows right again.
	bytes, order := avo.GP64(), avo.YMM()
	avo.MOVQ(operand.U64(0x07_03_06_02_05_01_04_00), bytes)
	avo.VMOVQ(bytes, order.AsX())
	avo.VPMOVZXBD(order.AsX(), order)
	eachStep("next", func(row reg.Register) {
		var rank [vectorsInStep]reg.VecVirtual
		for i := range rank {
			zeroed := avo.YMM()
			rank[i] = avo.YMM()
			avo.VMOVDQU(indexed(ranks, row, 4, i*vector), rank[i])
			avo.VPSUBD(from, rank[i], rank[i])
			avo.VPCMPEQD(indexed(keys, row, 4, i*vector), toZero, zeroed)
			avo.VPANDN(rank[i], zeroed, rank[i])
		}
		// Packing also holds each rank to the range from 0 to 255.
		avo.VPACKSSDW(rank[1], rank[0], rank[0])
		avo.VPACKSSDW(rank[3], rank[2], rank[2])
		avo.VPACKUSWB(rank[2], rank[0], rank[0])
		avo.VPERMD(rank[0], order, rank[0])
		avo.VPXOR(bias, rank[0], rank[0])
		avo.VMOVDQU(rank[0], indexed(out, row, 1, 0))
	})
	avo.VZEROUPPER()
	avo.RET()
}
