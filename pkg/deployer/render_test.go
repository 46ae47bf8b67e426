package deployer_test

import (
	"flag"
	"fmt"
	"os"
	"testing"

	. "github.com/onsi/gomega"
	"sigs.k8s.io/yaml"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/deployer/knative"
	"github.com/salver-dev/salver/pkg/deployer/raw"
	"github.com/salver-dev/salver/pkg/runtimes"
	"github.com/salver-dev/salver/pkg/workload"
)

var update = flag.Bool("update", false, "rewrite the golden files")

func read(g Gomega, name string, into any) {
	text, err := os.ReadFile("testdata/" + name)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(yaml.UnmarshalStrict(text, into)).To(Succeed())
}

// A change to a pod template here, or to its hash, restarts users' pods when they upgrade.
func TestEveryFieldIsRendered(t *testing.T) {
	g := NewWithT(t)
	isvc, runtime := &v1beta1.InferenceService{}, runtimes.Runtime{Name: "trees"}
	read(g, "service.yaml", isvc)
	read(g, "runtime.yaml", &runtime.Spec)
	w := workload.New(isvc)
	var err error
	w.Candidate, err = workload.Resolve(isvc, runtimes.Catalog{Cluster: []runtimes.Runtime{runtime}})
	g.Expect(err).NotTo(HaveOccurred())

	for _, d := range []deployer.Deployer{knative.Deployer{}, raw.Deployer{}} {
		w.Mode = d.Describe().Mode
		plan, err := d.Plan(deployer.Service{Namespace: isvc.Namespace, Name: isvc.Name, Workloads: []workload.Workload{w}}, deployer.Observed{})
		g.Expect(err).NotTo(HaveOccurred())
		var got []byte
		for _, object := range plan.Objects {
			text, err := yaml.Marshal(object)
			g.Expect(err).NotTo(HaveOccurred())
			got = fmt.Appendf(got, "--- # %T\n%s", object, text)
		}
		golden := "testdata/" + w.Mode + ".golden.yaml"
		if *update {
			g.Expect(os.WriteFile(golden, got, 0o644)).To(Succeed())
		}
		want, err := os.ReadFile(golden)
		g.Expect(string(got), err).To(BeComparableTo(string(want)))
	}
}

func TestEvenTrafficAddsUpTo100(t *testing.T) {
	NewWithT(t).Expect(deployer.EvenTraffic([]string{"b", "a", "c"})).To(Equal([]v1beta1.TrafficTarget{
		{Template: "a", Percent: 33}, {Template: "b", Percent: 33}, {Template: "c", Percent: 34},
	}))
}
