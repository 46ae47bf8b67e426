// Package tensor holds the arrays that protocols and engines exchange.
package tensor

// Datatype is the type of a tensor's elements, by its name in the Open Inference Protocol.
type Datatype string

// The datatypes, each with the Go type that Tensor.Data has for it.
const (
	FP32 Datatype = "FP32" // []float32
	FP64 Datatype = "FP64" // []float64
)

// Tensor is a named array.
type Tensor struct {
	Name  string
	Shape []int
	// Data is a slice of the elements in row-major order.
	Data any
}

// Dynamic stands in a Spec's shape for a size that the caller chooses.
const Dynamic = -1

// Spec describes a tensor that a model takes or gives.
type Spec struct {
	Name     string
	Datatype Datatype
	Shape    []int
}
