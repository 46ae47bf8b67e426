package workload_test

import (
	"fmt"
	"os"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/yaml"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/runtimes"
	"github.com/salver-dev/salver/pkg/workload"
)

type fakeSecrets struct {
	Accounts map[string]*corev1.ServiceAccount
	Secrets  map[string]*workload.Secret
}

func (v fakeSecrets) Account(name string) (*corev1.ServiceAccount, error) {
	return v.Accounts[name], nil
}

func (v fakeSecrets) Secret(name string) (*workload.Secret, error) {
	if v.Secrets[name] != nil {
		v.Secrets[name].Name = name
	}
	return v.Secrets[name], nil
}

const namespace = `
accounts:
  default: {secrets: [{name: minio}, {name: google}, {name: absent}, {name: hub}, {name: azure}], imagePullSecrets: [{name: pull}]}
  role: {metadata: {annotations: {serving.kserve.io/s3-region: eu-west-1}}}
secrets:
  minio:
    keys: [AWS_SECRET_ACCESS_KEY, AWS_ACCESS_KEY_ID, unrelated]
    annotations: {serving.kserve.io/s3-endpoint: "minio:9000", serving.kserve.io/s3-usehttps: "0", serving.kserve.io/s3-cabundle-configmap: ca}
  old: {keys: [awsAccessKeyID, awsSecretAccessKey]}
  open: {annotations: {serving.kserve.io/s3-useanoncredential: "true"}}
  google: {keys: [gcloud-application-credentials.json]}
  azure: {keys: [AZURE_STORAGE_ACCESS_KEY]}
  hub: {keys: [HF_TOKEN]}
  web: {keys: [https-host, headers]}
`

// pod returns, in words, what the service's last component gets beyond what every model does.
func pod(g Gomega, metadata, spec string) (string, error) {
	var (
		secrets fakeSecrets
		isvc    v1beta1.InferenceService
		python  v1beta1.ClusterServingRuntime
	)
	other := runtimes.Runtime{Name: "other"}
	text, err := os.ReadFile("../../config/runtimes/python.yaml")
	g.Expect(yaml.UnmarshalStrict(text, &python), err).To(Succeed())
	g.Expect(yaml.UnmarshalStrict([]byte("{supportedModelFormats: [{name: pmml, autoSelect: true}], containers: [{image: a}]}"), &other.Spec)).To(Succeed())
	g.Expect(yaml.UnmarshalStrict([]byte(namespace), &secrets)).To(Succeed())
	g.Expect(yaml.UnmarshalStrict([]byte("{metadata: {name: m, namespace: ns, "+metadata+"}, spec: {"+spec+"}}"), &isvc)).To(Succeed())
	components := isvc.Spec.Components()
	t, err := workload.ResolveComponent(&isvc, components[len(components)-1], runtimes.Catalog{Cluster: []runtimes.Runtime{{Name: python.Name, Spec: python.Spec}, other}}, secrets)
	if err != nil {
		return "", err
	}
	c := t.Spec.Containers[0]
	words := c.Args
	for _, v := range c.Env {
		if v.ValueFrom != nil {
			words = append(words, fmt.Sprintf("%s<%s", v.Name, v.ValueFrom.SecretKeyRef.Name))
		} else if !strings.HasPrefix(v.Name, "SALVER_") || strings.HasSuffix(v.Name, "_HOST") || v.Value == "/mnt/models" {
			words = append(words, v.Name+"="+v.Value)
		}
	}
	for _, m := range c.VolumeMounts {
		if m.ReadOnly {
			words = append(words, m.MountPath+":"+m.SubPath)
		}
	}
	return strings.Join(words, " "), nil
}

func TestALegacyPullSecretIsReadByItsOwnKeyAndRollsNoBaseline(t *testing.T) {
	g := NewWithT(t)
	var isvc v1beta1.InferenceService
	g.Expect(yaml.UnmarshalStrict([]byte("spec: {predictor: {imagePullSecrets: [{name: old}, {name: new}, {name: absent}], "+
		"containers: [{image: a, env: [{name: STORAGE_URI, value: 'oci://host/k'}]}]}}"), &isvc)).To(Succeed())
	resolve := func(secrets map[string]*workload.Secret) workload.Template {
		template, err := workload.ResolveComponent(&isvc, isvc.Spec.Components()[0], runtimes.Catalog{}, fakeSecrets{Secrets: secrets})
		g.Expect(err).NotTo(HaveOccurred())
		return template
	}
	w := workload.New(&isvc)
	keys := func() (keys []string) {
		for _, v := range w.Pod(w.Candidate).Spec.Containers[0].Env {
			if v.ValueFrom != nil {
				keys = append(keys, v.ValueFrom.SecretKeyRef.Key)
			}
		}
		return keys
	}
	w.Candidate = resolve(map[string]*workload.Secret{"old": {Keys: []string{".dockercfg"}}, "new": {Keys: []string{".dockercfg", ".dockerconfigjson"}}})
	g.Expect(keys()).To(Equal([]string{".dockercfg", ".dockerconfigjson", ".dockerconfigjson"}))

	// Earlier releases recorded this template, whatever the Secrets' keys were.
	w.Baseline = new(resolve(nil))
	g.Expect(w.Settled()).To(BeTrue())
	g.Expect(keys()).To(HaveEach(".dockerconfigjson"))

	isvc.Spec.Predictor.Containers[0].Image = "b"
	w.Candidate = resolve(map[string]*workload.Secret{"old": {Keys: []string{".dockercfg"}}})
	g.Expect(keys()).To(ContainElement(".dockercfg"))
}

func TestWhatAPodIsGiven(t *testing.T) {
	g := NewWithT(t)
	from := func(uri string, more ...string) string {
		return fmt.Sprintf("predictor: {sklearn: {storageUri: %q}, %s}", uri, strings.Join(more, ","))
	}
	named := func(secret string) string {
		return "annotations: {serving.kserve.io/storageSecretName: " + secret + "}"
	}
	for _, c := range []struct{ metadata, spec, want string }{
		{"", from("S3://b/k"), "AWS_CA_BUNDLE=/etc/ssl/custom-certs/cabundle.crt S3_ENDPOINT=minio:9000 S3_USE_HTTPS=0 " +
			"AWS_SECRET_ACCESS_KEY<minio AWS_ACCESS_KEY_ID<minio /etc/ssl/custom-certs:"},
		{named("old"), from("s3://b/k"), "awsSecretAccessKey<old awsAccessKeyID<old"},
		{"", from("s3://b/k", named("open")), "awsAnonymousCredential=true"},
		{"", from("s3://b/k", "serviceAccountName: role"), "AWS_DEFAULT_REGION=eu-west-1"},
		{"", from("s3://b/k", "serviceAccountName: absent"), ""},
		{"", "predictor: {sklearn: {storageUri: 's3://b/k', envFrom: [{secretRef: {name: old}}]}}", ""},
		{"", from("gs://b/k"), "gcloud-application-credentials.json<google"},
		{"", from("https://acme.blob.core.windows.net/c/k"), "AZURE_STORAGE_ACCESS_KEY<azure"},
		{"", from("hf://a/b"), "HF_TOKEN<hub"},
		{"", from("https://host/k"), ""},
		{named("web"), from("https://host/k"), "SALVER_HTTP_HOST<web SALVER_HTTP_HEADERS<web"},
		{"", from("oci://host/k"), "SALVER_PULL_SECRET_0<pull"},
		{"", from("pvc://claim/a/b"), "/mnt/pvc:"},
		{"", "predictor: {pmml: {storageUri: 'pvc://claim/a/b/'}}", "SALVER_STORAGE_URI=/mnt/models /mnt/models:a/b"},
		{"", "predictor: {containers: [{image: a, env: [{name: STORAGE_URI, value: 'pvc://claim/a'}]}]}", "STORAGE_URI=/mnt/models /mnt/models:a"},
		{"", "predictor: {containers: [{image: a, env: [{name: STORAGE_URI, value: 'hf://a/b'}]}]}", "STORAGE_URI=hf://a/b HF_TOKEN<hub"},
		{"", "predictor: {containers: [{image: a}]}", ""},
		{"", "transformer: {containers: [{image: a, args: [--model_name=x], ports: [{containerPort: 81}]}]}",
			"--model_name=x --predictor_host m-predictor.ns.svc.cluster.local --http_port 81"},
		{"", "explainer: {python: {storageUri: /e.py}}", "SALVER_PREDICTOR_HOST=m-predictor.ns.svc.cluster.local"},
	} {
		g.Expect(pod(g, c.metadata, c.spec)).To(Equal(c.want), c.spec)
	}
	for spec, want := range map[string]string{
		from("s3://b/k", named("absent")): `the Secret "absent", which does not exist`,
		from("pvc://claim/../x"):          "spec.predictor.sklearn.storageUri",
		from("pvc:///x"):                  "pvc://CLAIM/PATH",
	} {
		g.Expect(pod(g, "", spec)).Error().To(MatchError(ContainSubstring(want)))
	}
}
