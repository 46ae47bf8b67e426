// Package tensor holds the arrays that protocols and engines exchange.
package tensor

import (
	"reflect"

	"github.com/x448/float16"
)

// Datatype is the type of a tensor's elements, by its name in the Open Inference Protocol.
type Datatype string

// The datatypes.
const (
	Bool   Datatype = "BOOL"
	Uint8  Datatype = "UINT8"
	Uint16 Datatype = "UINT16"
	Uint32 Datatype = "UINT32"
	Uint64 Datatype = "UINT64"
	Int8   Datatype = "INT8"
	Int16  Datatype = "INT16"
	Int32  Datatype = "INT32"
	Int64  Datatype = "INT64"
	FP16   Datatype = "FP16"
	FP32   Datatype = "FP32"
	FP64   Datatype = "FP64"
	Bytes  Datatype = "BYTES"
)

// slicesOf has the Go type of Tensor.Data for each datatype.
var slicesOf = map[Datatype]reflect.Type{
	Bool:  reflect.TypeFor[[]bool](),
	Uint8: reflect.TypeFor[[]uint8](), Uint16: reflect.TypeFor[[]uint16](), Uint32: reflect.TypeFor[[]uint32](), Uint64: reflect.TypeFor[[]uint64](),
	Int8: reflect.TypeFor[[]int8](), Int16: reflect.TypeFor[[]int16](), Int32: reflect.TypeFor[[]int32](), Int64: reflect.TypeFor[[]int64](),
	FP16: reflect.TypeFor[[]float16.Float16](), FP32: reflect.TypeFor[[]float32](), FP64: reflect.TypeFor[[]float64](),
	Bytes: reflect.TypeFor[[]string](),
}

// datatypesOf is the inverse of slicesOf.
var datatypesOf = func() map[reflect.Type]Datatype {
	inverse := make(map[reflect.Type]Datatype, len(slicesOf))
	for datatype, slice := range slicesOf {
		inverse[slice] = datatype
	}
	return inverse
}()

// Valid reports whether d is one of the datatypes.
func (d Datatype) Valid() bool { return slicesOf[d] != nil }

// Make returns the Data of a tensor with n elements.
func (d Datatype) Make(n int) any { return reflect.MakeSlice(slicesOf[d], n, n).Interface() }

// Tensor is a named array.
type Tensor struct {
	Name  string
	Shape []int
	// Data is a slice of the elements in row-major order.
	Data any
	// Missing marks the elements of a BYTES tensor that have no value, as NaN does for floats. It is nil if
	// there are none. Integers and booleans have it only on their way to a model with a schema.
	Missing []bool
	// Absent marks the rows that left an optional column out, which are missing too. It is nil if there are none.
	Absent []bool
}

// Datatype returns the type of the elements.
func (t Tensor) Datatype() Datatype { return datatypesOf[reflect.TypeOf(t.Data)] }

// Len returns the number of elements.
func (t Tensor) Len() int { return reflect.ValueOf(t.Data).Len() }

// Floats returns the elements as float64s, or false for strings. It may return Data itself.
func (t Tensor) Floats() ([]float64, bool) {
	if floats, ok := t.Data.([]float64); ok || t.Datatype() == Bytes {
		return floats, ok
	}
	switch data := t.Data.(type) {
	case []float32:
		return toFloats[float64](data), true
	case []int64:
		return toFloats[float64](data), true
	}
	halves, half := t.Data.([]float16.Float16)
	elements := reflect.ValueOf(t.Data)
	floats := make([]float64, elements.Len())
	for i := range floats {
		switch e := elements.Index(i); {
		case half:
			floats[i] = float64(halves[i].Float32())
		case e.CanInt():
			floats[i] = float64(e.Int())
		case e.CanUint():
			floats[i] = float64(e.Uint())
		case e.Bool():
			floats[i] = 1
		}
	}
	return floats, true
}

// Singles rounds floats to 32 bits.
func Singles(floats []float64) []float32 { return toFloats[float32](floats) }

func toFloats[To float32 | float64, From float32 | float64 | int64](numbers []From) []To {
	floats := make([]To, len(numbers))
	for i, x := range numbers {
		floats[i] = To(x)
	}
	return floats
}

// MaxElements bounds what a shape may claim, far above what fits in a request.
const MaxElements = 1 << 31

// Elements returns how many elements a shape has, or false if a size is negative or it has too many.
// Sizes of 0 do not excuse the others: an empty tensor of a billion rows still has a billion answers.
func Elements(shape []int) (int, bool) {
	n, bound := 1, 1
	for _, size := range shape {
		if size < 0 || size > MaxElements/bound {
			return 0, false
		}
		n, bound = n*size, bound*max(size, 1)
	}
	return n, n > 0 || bound <= 1<<20
}

// Dynamic stands in a Spec's shape for a size that the caller chooses.
const Dynamic = -1

// Spec describes a tensor that a model takes or gives.
type Spec struct {
	Name string
	// Datatype is empty, and Shape nil, where the model does not say.
	Datatype Datatype
	Shape    []int
}
