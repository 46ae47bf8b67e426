package trees_test

import (
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/engine/trees"
	v1 "github.com/salver-dev/salver/predictors/protocol/v1"
	"github.com/salver-dev/salver/test/toolbox"
)

// trainedCase is a model of a real library, a request, and the library's answer.
type trainedCase struct {
	model, request, want []byte
	// shap is empty if the library cannot explain the model.
	shap []byte
}

var trainedCases map[string]trainedCase

// trained runs testdata/train.py, once for all tests.
func trained(t testing.TB) map[string]trainedCase {
	t.Helper()
	if trainedCases != nil {
		return trainedCases
	}
	dir := t.TempDir()
	train := exec.Command(toolbox.Program(t, "python", "python"), "testdata/train.py", dir)
	train.Env = append(os.Environ(), "OMP_NUM_THREADS=1")
	if output, err := train.CombinedOutput(); err != nil {
		t.Fatalf("training: %v\n%s", err, output)
	}
	read := func(name string) []byte {
		data, err := os.ReadFile(filepath.Join(dir, name))
		if err != nil {
			t.Fatal(err)
		}
		return data
	}
	files, err := os.ReadDir(dir)
	if err != nil || len(files) == 0 {
		t.Fatalf("training wrote %d files: %v", len(files), err)
	}
	cases := map[string]trainedCase{}
	for _, file := range files {
		if name, ok := strings.CutSuffix(file.Name(), ".model"); ok {
			shap, _ := os.ReadFile(filepath.Join(dir, name+".shap"))
			cases[name] = trainedCase{read(name + ".model"), read(name + ".request"), read(name + ".want"), shap}
		}
	}
	trainedCases = cases
	return cases
}

func loader(name string) func([]byte) (engine.Engine, error) {
	if strings.HasPrefix(name, "xgboost") {
		return trees.LoadXGBoost
	}
	return trees.LoadLightGBM
}

func answer(t *testing.T, name string, model, request []byte) ([]byte, error) {
	t.Helper()
	e, err := loader(name)(model)
	if err != nil {
		return nil, fmt.Errorf("loading: %w", err)
	}
	inputs, err := v1.NewDecoder(e.Metadata()).Decode(request)
	if err != nil {
		return nil, fmt.Errorf("decoding: %w", err)
	}
	outputs, err := e.Predict(t.Context(), inputs)
	if err != nil {
		return nil, err
	}
	return v1.Encode(outputs)
}

func checkAnswer(t *testing.T, name string, model []byte) {
	t.Helper()
	c := trained(t)[name]
	body, err := answer(t, name, model, c.request)
	if err != nil {
		t.Fatal(err)
	}
	var got, want any
	if err := json.Unmarshal(body, &got); err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(c.want, &want); err != nil {
		t.Fatal(err)
	}
	// Only exp and log may differ from the C library's, and then in the last digits.
	tolerance := cmpopts.EquateApprox(1e-12, 0)
	if strings.HasPrefix(name, "xgboost") {
		tolerance = cmpopts.EquateApprox(1e-6, 0)
	}
	if strings.Contains(name, "expectiles") {
		tolerance = cmpopts.EquateApprox(1e-6, 5e-7) // these add such terms, which can cancel
	}
	if !cmp.Equal(want, got, tolerance) {
		t.Errorf("(-library +salver):\n%.2000s", cmp.Diff(want, got, tolerance))
	}
}

func TestAnswersEqualTheLibrarys(t *testing.T) {
	for name, c := range trained(t) {
		t.Run(name, func(t *testing.T) { checkAnswer(t, name, c.model) })
	}
}

func TestByteOrderMarkAndCRLFMakeNoDifference(t *testing.T) {
	for _, name := range []string{"xgboost-older-dart-json", "lightgbm-frame", "lightgbm-rf", "lightgbm-linear"} {
		t.Run(name, func(t *testing.T) {
			checkAnswer(t, name, []byte("\ufeff"+strings.ReplaceAll(string(trained(t)[name].model), "\n", "\r\n")))
		})
	}
}

func TestCategoriesThatCannotBeMatchedAreRefused(t *testing.T) {
	for _, test := range []struct{ name, row, want string }{
		{"xgboost-frame-json", `[0, 0, 0, 0, "gold", null, 7]`, `column "plan": "gold" is not a category`},
		{"xgboost-frame-ubj", `[0, 0, 0, 0, "pro", null, 8]`, `column "zip": 8 is not a category`},
		{"lightgbm-frame", `[0, 0, 0, 0, "pro", null, "7"]`, `column "zip": "7" is not a category`},
		{"lightgbm-codes", `[0, 0, 0, 0, "pro", 0, 0]`, `"pro" is a string; send a number`},
	} {
		_, err := answer(t, test.name, trained(t)[test.name].model, []byte(`{"instances": [`+test.row+`]}`))
		if err == nil || !strings.Contains(err.Error(), test.want) {
			t.Errorf("%s, %s: got %v, want %q", test.name, test.row, err, test.want)
		}
	}
}
