package main

import (
	"math"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

// bound has the API server refuse what the Go types cannot hold. A list is decoded whole, so one such
// value in one object would stop the manager, and every other client, for all objects.
func bound(node any) {
	switch node := node.(type) {
	case []any:
		for _, item := range node {
			bound(item)
		}
	case map[string]any:
		if node["x-kubernetes-int-or-string"] == true && node["pattern"] != nil {
			node["pattern"] = v1beta1.QuantityPattern
		}
		for key, limit := range map[string]int{"minimum": math.MinInt32, "maximum": math.MaxInt32} {
			if node["format"] == "int32" && node[key] == nil {
				node[key] = limit
			}
		}
		for _, child := range node {
			bound(child)
		}
	}
}
