package main

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"
	"os"
	"path/filepath"
)

// model is one that peers/train.py or peers/pipelines.py wrote.
type model struct {
	Format, File string
	// Rows have nil for a missing value.
	Rows [][]*float64
	// Columns and Records stand for Rows in a Pipeline over a DataFrame.
	Columns []struct{ Name, Datatype string }
	Records []object
	// Texts stand for them in an embedding model.
	Texts []string
	Want  []float64

	name, folder string
	// served is its name in a server.
	served string
	// exported is the folder that Salver serves instead of File, if any.
	exported string
}

var titles = map[string]string{
	"xgboost": "XGBoost", "lightgbm": "LightGBM", "forest": "sklearn forest", "pipeline": "Pipeline kept in Python",
	"deep": "deep trees", "classes": "10 classes", "wide": "500 features", "categories": "categories", "missing": "missing values",
}

var lessKind = []string{"deep", "classes", "wide", "categories", "missing"}

func readModel(name string) *model {
	m := &model{name: name, served: "m", folder: filepath.Join(*modelsDir, name)}
	check(json.Unmarshal(must(os.ReadFile(filepath.Join(m.folder, "case.json"))), m))
	return m
}

func (m *model) path() string { return filepath.Join(m.folder, "model", m.File) }

func (m *model) title() string { return cmp.Or(titles[m.name], m.name) }

func (m *model) count() int { return max(len(m.Rows), len(m.Records), len(m.Texts)) }

// staysInPython marks the models that measure the Python worker. The Pipeline could be converted.
func (m *model) staysInPython() bool { return m.name == "pipeline" || m.Texts != nil }

func (m *model) values(first, count int) (values []float64) {
	for _, row := range m.Rows[first:][:count] {
		for _, x := range row {
			if values = append(values, math.NaN()); x != nil {
				values[len(values)-1] = *x
			}
		}
	}
	return values
}

// verify holds answers to the library's own, within the rounding of float32.
func (m *model) verify(first, count int, got []float64) error {
	width := len(m.Want) / m.count()
	if len(got) != count*width {
		return fmt.Errorf("%s: %d answers for %d rows", m.name, len(got), count)
	}
	for i, want := range m.Want[first*width:][:len(got)] {
		if !(math.Abs(got[i]-want) <= 1e-5*max(1, math.Abs(want))) {
			return fmt.Errorf("%s: row %d gave %v, and the library gives %v", m.name, first+i/width, got[i], want)
		}
	}
	return nil
}
