package engine

import (
	"slices"

	"github.com/salver-dev/salver/predictors/tensor"
)

// Signature is the tensors that a model takes and gives.
type Signature struct {
	Inputs, Outputs []tensor.Spec
}

// Signature returns what clients are told. It leaves out any tensor whose datatype is unknown, and a
// table with named columns is one input for each.
func (m Metadata) Signature() Signature {
	known := func(lists ...[]tensor.Spec) []tensor.Spec {
		for _, specs := range lists {
			if specs = slices.DeleteFunc(slices.Clone(specs), func(s tensor.Spec) bool { return s.Datatype == "" }); len(specs) > 0 {
				return specs
			}
		}
		return nil
	}
	return Signature{known(m.Declared.Inputs, m.Columns.specs(), m.Inputs), known(m.Declared.Outputs, m.Outputs)}
}

func (c Columns) specs() (specs []tensor.Spec) {
	if c.Count == 0 {
		return nil
	}
	if c.anonymous() {
		return []tensor.Spec{{Name: Input, Datatype: tensor.FP64, Shape: []int{tensor.Dynamic, c.Count}}}
	}
	for i, name := range c.Names {
		specs = append(specs, tensor.Spec{Name: name, Datatype: tensor.FP64, Shape: []int{tensor.Dynamic}})
		if i < len(c.Categories) && c.Categories[i] != nil && len(c.Categories[i].byName) > 0 {
			specs[i].Datatype = tensor.Bytes
		}
	}
	return specs
}
