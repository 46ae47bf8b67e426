package remote

import (
	"context"
	"encoding/json"
	"net/http"
	"slices"

	"github.com/salver-dev/salver/internal/graphspec"
	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/internal/schema"
	"github.com/salver-dev/salver/predictors/tensor"
)

// Describe asks the server what its model takes and gives. One that speaks only V1 says nothing of that.
func (s *Server) Describe(ctx context.Context) (engine.Metadata, error) {
	got, err := s.send(ctx, s.base+"/v2/models/"+s.Model, nil, 0)
	if got.status == http.StatusNotFound {
		if older, err := s.send(ctx, s.V1URL(""), nil, 0); err == nil && older.status == http.StatusOK {
			return s.Metadata(), nil
		}
	}
	if err == nil && got.status != http.StatusOK {
		err = s.errorOf(got)
	}
	if err != nil {
		return engine.Metadata{}, err
	}
	m, err := readMetadata(got.body)
	return m, s.unreadable(err)
}

func readMetadata(body []byte) (engine.Metadata, error) {
	var told struct {
		Platform        string
		Inputs, Outputs []tensor.Spec
		Schema          *schema.Schema
		Classes, Calls  []string
		Aliases         map[string]string
		DefaultOutput   string `json:"default_output"`
	}
	err := json.Unmarshal(body, &told)
	m := engine.Metadata{
		Platform: told.Platform, Parallel: Parallel, Inputs: told.Inputs, Classes: told.Classes, Calls: told.Calls, Prediction: told.DefaultOutput,
		Outputs: slices.DeleteFunc(told.Outputs, func(spec tensor.Spec) bool { return spec.Name == engine.Route && told.Platform == graphspec.Format }),
		Aliases: map[string]int{},
	}
	for _, specs := range [][]tensor.Spec{m.Inputs, m.Outputs} {
		for i := range specs {
			if !specs[i].Datatype.Valid() {
				specs[i].Datatype = ""
			}
		}
	}
	for alias, name := range told.Aliases {
		if at, err := m.Output(name); err == nil {
			m.Aliases[alias] = at
		}
	}
	if err != nil || told.Schema.Count() == 0 {
		return m, err
	}
	if err := told.Schema.Compile(); err != nil {
		return m, err
	}
	m.Schema, m.Columns = told.Schema, engine.ColumnsOf(told.Schema)
	m.Columns.Underscore(told.Platform == "lightgbm")
	return m, nil
}
