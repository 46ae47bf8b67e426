package cli

import (
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/spf13/cobra"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/test/toolbox"
)

const trainForExport = `
import os, sys, joblib, mlflow.sklearn, numpy as np
from sklearn.linear_model import Ridge
from sklearn.pipeline import Pipeline
from sklearn.preprocessing import FunctionTransformer, StandardScaler

x = np.array([[0.0, 1], [1, 0], [2, 2], [3, 5]])
def fit(step, factor): return Pipeline([("mine", step), ("last", Ridge(alpha=1e-12))]).fit(x, factor * x.sum(axis=1))
for folder in ("own", "many/a", "mixed"): os.makedirs(folder)
open("own/features.py", "w").write("def double(x): return 2 * x")
sys.path.append("own")
import features
joblib.dump(fit(FunctionTransformer(features.double), 1), "own/model.joblib")
for path, factor in {"model.joblib": 1, "many/a/model.joblib": 2, "many/b.pkl": 3, "mixed/a.pkl": 1}.items():
    joblib.dump(fit(StandardScaler(), factor), path)
joblib.dump(fit(FunctionTransformer(np.atleast_2d), 1), "mixed/z.pkl")
mlflow.sklearn.save_model(fit(StandardScaler(), 4), "mlflow", pip_requirements=[])
`

func TestExportWritesAWholeModelOrNothing(t *testing.T) {
	g, python := NewWithT(t), toolbox.Program(t, "python", "python")
	stump, err := filepath.Abs("../../predictors/testdata/stump.txt")
	g.Expect(err).NotTo(HaveOccurred())
	t.Chdir(t.TempDir())
	train := exec.Command(python, "-B", "-c", trainForExport)
	train.Env = append(train.Environ(), "MLFLOW_DISABLE_TELEMETRY=true")
	output, err := train.CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), "%s", output)
	export := func(model, to string, more ...string) (string, int) {
		_, errs, code := salver("", append([]string{"export", model, "--to", to, "--python", python, "--requirements=false"}, more...)...)
		return errs, code
	}
	exported := func(model, to string, more ...string) {
		t.Helper()
		errs, code := export(model, to, more...)
		g.Expect(code).To(BeZero(), errs)
	}
	refused := func(code int, words, model, to string, more ...string) {
		t.Helper()
		errs, got := export(model, to, more...)
		g.Expect(errs).To(ContainSubstring(words))
		g.Expect(got).To(Equal(code), errs)
	}
	read := func(path string) []byte {
		content, err := os.ReadFile(path)
		g.Expect(err).NotTo(HaveOccurred())
		return content
	}

	exported("model.joblib", "new/out")
	first := read("new/out/model.salver")
	refused(exitNeedsStep, "the step mine", "own", "new/out")
	g.Expect(read("new/out/model.salver")).To(Equal(first))
	exported("mlflow", "new/out")
	g.Expect(read("new/out/model.salver")).NotTo(Equal(first))
	g.Expect(os.ReadDir("new/out")).To(HaveLen(1))

	exported("many", "stores", "--multi-model")
	g.Expect(read("stores/a/model.salver")).NotTo(Equal(read("stores/b/model.salver")))
	refused(exitNeedsStep, `the model "z" cannot be exported: the step mine`, "mixed", "absent", "--multi-model")
	refused(exitFailed, "needs no export", stump, "absent")
	refused(exitFailed, "missing.pkl", "missing.pkl", "absent")
	g.Expect("absent").NotTo(BeAnExistingFile())

	g.Expect(os.Remove("many/b.pkl")).To(Succeed())
	refused(exitFailed, `holds the model "b"`, "many", "stores", "--multi-model")
	refused(exitFailed, `holds "features.py"`, "model.joblib", "own")
	refused(exitFailed, "needs a folder", "model.joblib", "model.joblib")
	g.Expect(os.WriteFile("new/out/model.salver", []byte("notes"), 0o644)).To(Succeed())
	refused(exitFailed, `holds "model.salver"`, "model.joblib", "new/out")
}

func TestDeployFollowsAURIBetweenAPickleAndItsExport(t *testing.T) {
	const old = "s3://models/old"
	for _, c := range []struct {
		name, format, image, mark, uri, wantFormat, wantImage string
	}{
		{name: "a new service", uri: "s3://models/model.salver", wantFormat: "salver"},
		{name: "to an export", format: "sklearn", uri: "s3://models/model.salver", wantFormat: "salver"},
		{name: "an image for pickles", format: "sklearn", image: "mine", uri: "s3://models/model.salver", wantFormat: "sklearn", wantImage: "mine"},
		{name: "to a pickle", format: "salver", image: "trees", uri: "s3://models/model.pkl", wantFormat: "sklearn"},
		{name: "a folder", format: "salver", image: "trees", uri: "s3://models/new", wantFormat: "salver", wantImage: "trees"},
		{name: "a folder after the SDK", format: "salver", mark: "sklearn", uri: "s3://models/new", wantFormat: "sklearn"},
		{name: "the SDK's own folder", format: "salver", mark: "sklearn", uri: old, wantFormat: "salver"},
		{name: "another format", format: "xgboost", mark: "sklearn", uri: "s3://models/model.pkl", wantFormat: "xgboost"},
	} {
		t.Run(c.name, func(t *testing.T) {
			g, isvc, d := NewWithT(t), &v1beta1.InferenceService{}, deployFlags{}
			isvc.Annotations = map[string]string{v1beta1.ExportedFromAnnotation: c.mark}
			if c.format != "" {
				model := &v1beta1.ModelSpec{ModelFormat: v1beta1.ModelFormat{Name: c.format}}
				model.StorageURI, model.Image, isvc.Spec.Predictor.Model = old, c.image, model
			}
			d.add(&cobra.Command{})
			d.uri = c.uri
			g.Expect(d.change(isvc)).To(Succeed())
			model := isvc.Spec.Predictor.Model
			g.Expect([]string{model.ModelFormat.Name, model.Image}).To(Equal([]string{c.wantFormat, c.wantImage}))
		})
	}
}
