// Package onnx serves ONNX models through ONNX Runtime. That is a shared library, so a program that is
// built without cgo has no such engine.
package onnx

import "errors"

// Options says how to run a model.
type Options struct {
	// Library is the path of ONNX Runtime. A process can load only one.
	Library string
	// Threads is how many threads one request may use.
	Threads int
}

// ErrLibrary is wrapped by errors that are no fault of the model's.
var ErrLibrary = errors.New("ONNX Runtime cannot be loaded")
