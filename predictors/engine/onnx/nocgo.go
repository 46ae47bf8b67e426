//go:build !cgo

package onnx

import (
	"fmt"

	"github.com/salver-dev/salver/predictors/engine"
)

// Load fails, as this program was built without cgo.
func Load(string, Options) (engine.Engine, error) {
	return nil, fmt.Errorf("%w: this program was built without cgo; use the runtime salver-onnx, or build with make build", ErrLibrary)
}
