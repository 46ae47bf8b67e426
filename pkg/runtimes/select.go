// Package runtimes picks the ServingRuntime for a model.
package runtimes

import (
	"fmt"
	"slices"
	"strings"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

// Runtime is a ServingRuntime or a ClusterServingRuntime.
type Runtime struct {
	Name string
	Spec v1beta1.ServingRuntimeSpec
}

// Catalog is the runtimes that one namespace can use.
type Catalog struct {
	// Namespaced ones come before the cluster's.
	Namespaced, Cluster []Runtime
}

// Select returns the runtime that the model names, or else the one of highest priority for its format.
func (c Catalog) Select(model *v1beta1.ModelSpec) (Runtime, error) {
	format := Format(model.ModelFormat)
	if model.Runtime != "" {
		return c.named(model.Runtime, format)
	}
	for _, scope := range [][]Runtime{c.Namespaced, c.Cluster} {
		switch best := preferred(scope, format); len(best) {
		case 0:
		case 1:
			return best[0], nil
		default:
			return Runtime{}, fmt.Errorf("the runtimes %s have the same priority for the format %q: name one as runtime, or raise its priority",
				list(names(best)), format)
		}
	}
	return Runtime{}, c.noneFor(format)
}

// Format returns a format's name as the serving container is given it.
func Format(format v1beta1.ModelFormat) string {
	return strings.ToLower(strings.TrimSpace(format.Name))
}

func (c Catalog) all() []Runtime { return slices.Concat(c.Namespaced, c.Cluster) }

func (c Catalog) named(name, format string) (Runtime, error) {
	all := c.all()
	i := slices.IndexFunc(all, func(r Runtime) bool { return r.Name == name })
	if i < 0 {
		return Runtime{}, fmt.Errorf("there is no runtime named %q (there are: %s): create it, or remove runtime to select one by format",
			name, list(names(all)))
	}
	if _, ok := all[i].support(format); !ok {
		return Runtime{}, fmt.Errorf("the runtime %q does not load the format %q (it loads: %s)", name, format, list(formats(all[i:i+1])))
	}
	return all[i], nil
}

func (c Catalog) noneFor(format string) error {
	manual := slices.DeleteFunc(c.all(), func(r Runtime) bool {
		_, ok := r.support(format)
		return !ok
	})
	if len(manual) > 0 {
		return fmt.Errorf("no runtime sets autoSelect for the format %q: name one of these as runtime: %s", format, list(names(manual)))
	}
	return fmt.Errorf("no runtime loads the format %q (the formats there are: %s): correct the format, or create a ServingRuntime for it",
		format, list(formats(c.all())))
}

// preferred returns the auto-selectable runtimes that share the highest priority for a format.
func preferred(runtimes []Runtime, format string) (best []Runtime) {
	var highest int32
	for _, r := range runtimes {
		switch support, ok := r.support(format); {
		case !ok || !support.AutoSelect:
		case best == nil || support.Priority > highest:
			best, highest = []Runtime{r}, support.Priority
		case support.Priority == highest:
			best = append(best, r)
		}
	}
	return best
}

func (r Runtime) support(format string) (v1beta1.SupportedModelFormat, bool) {
	for _, supported := range r.Spec.SupportedModelFormats {
		if Format(supported.ModelFormat) == format {
			return supported, true
		}
	}
	return v1beta1.SupportedModelFormat{}, false
}

func names(runtimes []Runtime) (out []string) {
	for _, r := range runtimes {
		out = append(out, r.Name)
	}
	return out
}

func formats(runtimes []Runtime) (out []string) {
	for _, r := range runtimes {
		for _, supported := range r.Spec.SupportedModelFormats {
			out = append(out, Format(supported.ModelFormat))
		}
	}
	return out
}

// list is sorted so that a message does not change with the order of a cache.
func list(words []string) string {
	if len(words) == 0 {
		return "none"
	}
	slices.Sort(words)
	return strings.Join(slices.Compact(words), ", ")
}
