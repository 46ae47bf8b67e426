package e2e

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/test/toolbox"
)

// These take Salver off the cluster, so they run alone and put it back. make e2e has pushed the tag e2e.
var _ = Describe("Installing from the registry", Serial, Ordered, func() {
	registry := os.Getenv("REGISTRY")
	checkout := func(path string) string { return filepath.Join(toolbox.Root(GinkgoT()), path) }
	install := func(args ...string) (string, error) {
		return try(append([]string{"salver", "install", "--registry", registry}, args...)...)
	}
	expectServing := func() {
		GinkgoHelper()
		run("kubectl", "-n", "salver-system", "rollout", "status", "deployment/salver-manager", "--timeout=2m")
		ns.Serve("raw", modelA.spec())
		ns.Await(v1beta1.ReasonAvailable)
		expectOnly(address(), modelA)
		Expect(pods()[0].Spec.Containers[0].Image).To(Equal(registry + "/salver-trees:e2e"))
	}
	can := func(user, words string) bool {
		_, err := try(append([]string{"kubectl", "auth", "can-i", "--as", user}, strings.Fields(words)...)...)
		return err == nil
	}
	const manager = "system:serviceaccount:salver-system:salver-manager"

	BeforeAll(func() {
		DeferCleanup(run, checkout("hack/node/install.sh"), "salver", filepath.Join(filepath.Dir(built), "salver"))
	})
	BeforeEach(func() { run("salver", "uninstall", "--force") })

	It("works with salver install, and an upgrade restarts pods only for a changed runtime", func() {
		Expect(install("--tag", "e2e")).To(MatchRegexp(`(?s)Kubernetes: +v1\.34.*Knative: +installed.*podspec-nodeselector.*is ready`))
		expectServing()
		before := readyPods()
		load := steadyLoad()

		out, err := install("--tag", "absent")
		Expect(err).To(HaveOccurred())
		Expect(out).To(ContainSubstring("its registry does not have it"))

		archive := func(name string) string { return filepath.Join(filepath.Dir(built), "salver", "salver-"+name+".tar") }
		for _, name := range []string{"manager", "trees", "onnx", "python"} {
			run(filepath.Join(built, "push"), fmt.Sprintf("%s/salver-%s:next", registry, name), archive(name))
		}
		Expect(install("--tag", "next", "--watch-namespaces", ns.Name)).To(ContainSubstring("salver-trees: keeps"))
		ns.Serve("raw", modelA.spec(), "maxReplicas: 1")
		ns.Await(v1beta1.ReasonAvailable)
		Expect(readyPods()).To(Equal(before))
		Expect(can(manager, "get secrets -n "+ns.Name)).To(BeTrue())
		Expect(can(manager, "get secrets -n default")).To(BeFalse())

		Expect(install("--tag", "next", "--watch-namespaces", "default")).To(ContainSubstring(ns.Name + "/m keeps its pods"))
		Expect(can(manager, "get secrets -n "+ns.Name)).To(BeFalse())
		Expect(install("--tag", "next", "--watch-namespaces", ns.Name)).To(ContainSubstring("is ready"))

		run(filepath.Join(built, "push"), registry+"/salver-trees:next", archive("onnx"))
		Expect(install("--tag", "next")).To(And(ContainSubstring("salver-trees: its services roll"), MatchRegexp("Namespaces: +"+ns.Name)))
		Eventually(readyPods).Should(And(HaveLen(1), Not(Equal(before))))
		load.expectNoneLost()

		out, err = try("salver", "uninstall")
		Expect(err).To(HaveOccurred())
		Expect(out).To(ContainSubstring("InferenceService " + ns.Name + "/m"))
		run("salver", "uninstall", "--force")
		Expect(count("deployments,services,controllerrevisions")).To(BeZero())
		Expect(run("kubectl", "get", "crd,ns,clusterrole,clusterrolebinding,rolebinding,validatingadmissionpolicy", "-A", "-o", "name")).NotTo(ContainSubstring("salver"))
	})

	It("works with kustomize, and its roles join Kubernetes' own", func() {
		dir := GinkgoT().TempDir()
		base, err := filepath.Rel(dir, checkout("config/default"))
		Expect(err).NotTo(HaveOccurred())
		overlay := "resources: [" + base + "]\nimages:\n"
		for _, name := range []string{"manager", "trees", "onnx", "python"} {
			overlay += fmt.Sprintf("- {name: dev.local/salver-%s, newName: '%s/salver-%[1]s', newTag: e2e}\n", name, registry)
		}
		Expect(os.WriteFile(filepath.Join(dir, "kustomization.yaml"), []byte(overlay), 0o600)).To(Succeed())
		run("kubectl", "apply", "-k", checkout("config/crd"))
		run("kubectl", "wait", "crd", "--all", "--for=condition=Established")
		run("kubectl", "apply", "-k", dir)
		expectServing()

		for role, writes := range map[string]bool{"view": false, "edit": true, "admin": true} {
			kubectl("create", "rolebinding", role, "--clusterrole", role, "--user", role)
			Eventually(can).WithArguments(role, "list inferenceservices.serving.salver.dev -n "+ns.Name).Should(BeTrue())
			Expect(can(role, "create inferenceservices.serving.salver.dev -n "+ns.Name)).To(Equal(writes))
			Expect(can(role, "update inferenceservices.serving.salver.dev --subresource=status -n "+ns.Name)).To(BeFalse())
		}
	})

	It("works with Helm, confined to one namespace", func() {
		helm := toolbox.Program(GinkgoT(), "helm", "helm")
		run(helm, "install", "salver", checkout("charts/salver"), "--wait", "--set", "tag=e2e,registry="+registry+",watchNamespaces={"+ns.Name+"}")
		DeferCleanup(run, helm, "uninstall", "salver", "--wait")
		expectServing()
		ns.Serve("knative", modelB.spec())
		ns.AwaitMode("knative")
		Expect(can(manager, "list pods -n default")).To(BeFalse())
		out, _ := install("--tag", "e2e")
		Expect(out).To(ContainSubstring("belongs to Helm"))
	})
})
