package trees_test

import (
	"bytes"
	"errors"
	"flag"
	"math"
	"os/exec"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/engine/trees"
	"github.com/salver-dev/salver/predictors/tensor"
	"github.com/salver-dev/salver/test/toolbox"
)

func TestUnsupportedAndCorruptModelsAreRefusedByName(t *testing.T) {
	const xgb, lgb = "xgboost-frame-json", "lightgbm-frame"
	for _, test := range []struct{ name, pattern, replacement, want string }{
		{xgb, `reg:squarederror`, `reg:future`, `objective "reg:future" is not supported`},
		{xgb, `"name":"gbtree"`, `"name":"gbfuture"`, `booster "gbfuture" is not supported`},
		{xgb, `"version":\[3,4`, `"version":[3,2`, "category names outside ASCII"},
		{xgb, `"left_children":\[1,`, `"left_children":[0,`, "node 0 leads to node 0"},
		{xgb, `"left_children":\[1,`, `"left_children":[`, "entries instead of"},
		{xgb, `"split_indices":\[\d+`, `"split_indices":[99`, "reads feature 99 of 7"},
		{xgb, `"tree_info":\[0`, `"tree_info":[4`, "adds to output 4 of 1"},
		{xgb, `"num_class":"0"`, `"num_class":"2000000000"`, "num_class"},
		{xgb, `"categories":\[\d+`, `"categories":[4000000000`, "no category code"},
		{xgb, `"base_score":"[^"]*"`, `"base_score":"[1,2]"`, "base_score has 2 entries"},
		{xgb, `"attributes":\{\}`, `"attributes":` + strings.Repeat("[", 1000), "nested more than"},
		{lgb, `objective=regression`, `objective=future`, `objective "future" is not supported`},
		{lgb, `version=v4`, `version=v5`, `version "v5"`},
		{lgb, `num_leaves=\d+`, `num_leaves=2000000000`, "leaf_value has 12 values"},
		{lgb, `left_child=-?\d+`, `left_child=0`, "node 0 leads to node 0"},
		{lgb, `split_feature=\d+`, `split_feature=-1`, "reads feature -1"},
		{lgb, `(?s)Tree=4.*end of trees`, `end of trees`, "tree_sizes has 5 values instead of 4"},
		{lgb, `pandas_categorical:\[`, `pandas_categorical:[["a"], `, "which columns"},
	} {
		model := regexp.MustCompile(test.pattern).ReplaceAllLiteral(trained(t)[test.name].model, []byte(test.replacement))
		if _, err := loader(test.name)(model); err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s with %.40s: got %v, want %q", test.name, test.replacement, err, test.want)
		}
	}
}

func TestTruncatedModelsAreRefused(t *testing.T) {
	for _, name := range []string{"xgboost-frame-json", "xgboost-frame-ubj", "lightgbm-frame"} {
		model := bytes.TrimSpace(trained(t)[name].model)
		for size := 0; size < len(model); size += 13 {
			if _, err := loader(name)(model[:size]); err == nil {
				t.Errorf("%s loads when cut after %q", name, model[max(0, size-30):size])
			}
		}
	}
}

func TestEarlyStoppingIsNoted(t *testing.T) {
	model := bytes.Replace(trained(t)["xgboost-dart-json"].model, []byte(`"attributes":{}`), []byte(`"attributes":{"best_iteration":"2"}`), 1)
	e, err := trees.LoadXGBoost(model)
	if err != nil {
		t.Fatal(err)
	}
	if notes := e.Metadata().Notes; len(notes) != 1 || !strings.Contains(notes[0], "best_iteration 2") {
		t.Errorf("notes are %q", notes)
	}
	checkAnswer(t, "xgboost-dart-json", model)
}

func TestInputsOfTheWrongFormAreTheCallersFault(t *testing.T) {
	e, err := trees.LoadLightGBM(trained(t)["lightgbm-binary"].model)
	if err != nil {
		t.Fatal(err)
	}
	for _, inputs := range [][]tensor.Tensor{
		nil,
		{{Shape: []int{1, 7}, Data: []string{"a"}}},
		{{Shape: []int{7}, Data: make([]float64, 7)}},
		{{Shape: []int{1, 6}, Data: make([]float64, 6)}},
		{{Shape: []int{2, 7}, Data: make([]float64, 7)}},
	} {
		_, err := e.Predict(t.Context(), inputs)
		if _, ok := errors.AsType[*engine.InputError](err); !ok {
			t.Errorf("%v: got %v, want an InputError", inputs, err)
		}
	}
}

func FuzzXGBoost(f *testing.F) {
	fuzzLoader(f, "xgboost-codes-json", "xgboost-frame-ubj", "xgboost-vector-leaf-ubj", "xgboost-gblinear-json", "xgboost-no-splits-ubj")
}

func FuzzLegacyXGBoost(f *testing.F) {
	const train = `
import sys, numpy, xgboost
x = numpy.random.default_rng(0).normal(size=(30, 2))
booster = xgboost.train({"booster": sys.argv[1], "max_depth": 2, "verbosity": 0}, xgboost.DMatrix(x, x[:, 0]), 2)
sys.stdout.buffer.write(booster.save_raw("deprecated"))`
	for _, booster := range []string{"gbtree", "dart", "gblinear"} {
		if isFuzzWorker() {
			break
		}
		model, err := exec.Command(toolbox.Program(f, "legacy", "python"), "-c", train, booster).Output()
		if _, loadErr := trees.LoadXGBoost(model); err != nil || loadErr != nil {
			f.Fatalf("%s: %v, %v", booster, err, loadErr)
		}
		f.Add(model)
	}
	f.Fuzz(func(t *testing.T, model []byte) {
		checkLoads(t, trees.LoadXGBoost, model)
		checkLoads(t, trees.LoadXGBoostAtBest, model)
	})
}

func FuzzLightGBM(f *testing.F) {
	fuzzLoader(f, "lightgbm-frame", "lightgbm-linear", "lightgbm-rf", "lightgbm-no-splits")
}

// isFuzzWorker reports whether this process gets its seeds from the coordinator, and so need not train.
func isFuzzWorker() bool { return flag.Lookup("test.fuzzworker").Value.String() == "true" }

func fuzzLoader(f *testing.F, seeds ...string) {
	if !isFuzzWorker() {
		for _, name := range seeds {
			f.Add(trained(f)[name].model)
		}
	}
	f.Fuzz(func(t *testing.T, model []byte) { checkLoads(t, loader(seeds[0]), model) })
}

// checkLoads checks that whatever loads also predicts.
func checkLoads(t *testing.T, load func([]byte) (engine.Engine, error), model []byte) {
	e, err := load(model)
	if err != nil || e.Metadata().Columns.Count > 1000 {
		return
	}
	values, width := []float64{0, 1, -2.5, 300, math.NaN(), math.Inf(1)}, e.Metadata().Columns.Count
	for _, output := range e.Metadata().Outputs {
		outputs, err := e.Predict(t.Context(), []tensor.Tensor{{Shape: []int{len(values), width}, Data: slices.Repeat(values, width)}}, output.Name)
		if err != nil || outputs[0].Shape[0] != len(values) {
			t.Errorf("got %v, %v", outputs, err)
		}
	}
}
