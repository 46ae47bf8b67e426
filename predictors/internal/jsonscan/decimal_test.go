package jsonscan

import (
	"fmt"
	"math"
	"math/big"
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
)

// check holds the fast path to the plain scanner and strconv.
func check(t *testing.T, text string) (taken bool) {
	x, end, integer := decimal([]byte(text), 0)
	if end == 0 {
		return false
	}
	want, _ := strconv.ParseFloat(text[:end], 64)
	if end != numberLength([]byte(text)) || math.Float64bits(x) != math.Float64bits(want) || integer == strings.ContainsAny(text[:end], ".eE") {
		t.Fatalf("%q gave %v, %d, %t; want %v", text, x, end, integer, want)
	}
	return true
}

func TestDecimalsRoundAsStrconvDoes(t *testing.T) {
	rng := rand.New(rand.NewPCG(1, 2))
	for range 100_000 {
		x := rng.NormFloat64() * math.Pow10(rng.IntN(12)-6)
		if !check(t, strconv.FormatFloat(x, 'g', -1, 64)+", 1.0000") && math.Abs(x) > 1e-9 {
			t.Fatalf("%v is left to strconv", x)
		}
		check(t, strconv.FormatFloat(x, 'f', rng.IntN(24), 64))
		// The hardest lie at, or next to, the middle between two floats.
		x = math.Ldexp(1+rng.Float64(), rng.IntN(66)-10)
		middle := new(big.Float).SetPrec(64).Add(big.NewFloat(x), big.NewFloat(math.Nextafter(x, math.Inf(1))))
		check(t, middle.Quo(middle, big.NewFloat(2)).Text('e', 16+rng.IntN(3)))
	}
}

func FuzzAppendFloats(f *testing.F) {
	for _, seed := range []string{"-0", "0.1,2", "01", "1.", "1e", "1e+05 ,null", "9007199254740993", "0.000000000000000000000012345678", "NaN, 1e999", `1,"a"`, "1,", ""} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		check(t, text)
		checkList(t, text)
	})
}

func checkList(t *testing.T, text string) {
	var want []float64
	plain, fast := New([]byte("["+text+"]")), New([]byte("["+text+"]"))
	err := plain.List(func(int) error {
		if plain.Peek() == Null {
			want = append(want, math.NaN())
			return plain.Null()
		}
		word, err := plain.Number()
		x, _ := strconv.ParseFloat(string(word), 64)
		if string(word) == "-0" {
			x = 0
		}
		want = append(want, x)
		return err
	})
	got, ok := fast.AppendFloats(make([]float64, 0, len(text)))
	if ok != (err == nil && len(want) > 0) || ok && (fast.pos != plain.pos || fmt.Sprint(got) != fmt.Sprint(want)) || !ok && fast.pos != 0 {
		t.Fatalf("%q gave %v, %t; want %v, %v", text, got, ok, want, err)
	}
}

func TestListsOfShortNumbersEqualStrconv(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	for range 200_000 {
		text := make([]byte, 1+rng.IntN(12))
		for i := range text {
			text[i] = "00001234567899...--, e\xff"[rng.IntN(23)]
		}
		checkList(t, "1,"+string(text)+",-0, 12.5,1234567,8")
	}
}

func BenchmarkFloats(b *testing.B) {
	rng := rand.New(rand.NewPCG(1, 2))
	for _, places := range []int{4, -1} {
		words := make([]string, 30_000)
		for i := range words {
			words[i] = strconv.FormatFloat(rng.NormFloat64(), 'f', places, 64)
		}
		text, values := []byte("["+strings.Join(words, ", ")+"]"), slices.Grow([]float64{}, len(words))
		b.Run(fmt.Sprint("AppendFloats/", places), func(b *testing.B) {
			for b.Loop() {
				New(text).AppendFloats(values)
			}
		})
		b.Run(fmt.Sprint("strconv/", places), func(b *testing.B) {
			for b.Loop() {
				for _, word := range words {
					_, _ = strconv.ParseFloat(word, 64)
				}
			}
		})
	}
}
