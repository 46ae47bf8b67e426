// Package inference is generated from inference.proto by "make generate".
package inference
