package workload

import (
	"cmp"
	"fmt"
	"path"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/utils/ptr"

	"github.com/salver-dev/salver/pkg/contract"
)

// These are KServe's, so that its users' Secrets work as they are.
const (
	secretAnnotation = "serving.kserve.io/storageSecretName"
	s3Annotations    = "serving.kserve.io/s3-"
	caBundleDir      = "/etc/ssl/custom-certs"
	caBundleKey      = "cabundle.crt"
)

// SecretReader reads one namespace's ServiceAccounts and the metadata of its Secrets, but never a Secret's values. Each
// method returns nil for an object that is absent.
type SecretReader interface {
	Account(name string) (*corev1.ServiceAccount, error)
	Secret(name string) (*Secret, error)
}

// Vault is another name for SecretReader.
type Vault = SecretReader

// Secret describes a Secret without its values.
type Secret struct {
	Name        string
	Keys        []string
	Annotations map[string]string
}

// ReferenceError says that an object that the spec names is absent.
type ReferenceError struct{ error }

// storeKeys has, for each store, the keys that identify a Secret as its credentials, and the other keys that are passed on.
var storeKeys = map[string]struct{ identifying, others []string }{
	contract.S3: {
		[]string{"AWS_SECRET_ACCESS_KEY", contract.EnvLegacyS3Key},
		[]string{"AWS_ACCESS_KEY_ID", contract.EnvLegacyS3KeyID, "AWS_SESSION_TOKEN", "AWS_ENDPOINT_URL", "AWS_ENDPOINT_URL_S3", "AWS_REGION",
			"AWS_DEFAULT_REGION", "AWS_EC2_METADATA_DISABLED", contract.EnvS3Endpoint, contract.EnvS3UseHTTPS, contract.EnvS3VerifySSL,
			contract.EnvS3VirtualBucket, contract.EnvS3Accelerate, contract.EnvS3Anonymous},
	},
	contract.GCS: {identifying: []string{contract.EnvGoogleKey, "GOOGLE_APPLICATION_CREDENTIALS"}},
	contract.Azure: {
		[]string{"AZURE_STORAGE_ACCESS_KEY", "AZURE_STORAGE_KEY", "AZURE_STORAGE_CONNECTION_STRING", "AZURE_STORAGE_SAS_TOKEN", "AZURE_ACCESS_TOKEN", "AZURE_CLIENT_ID", "AZ_CLIENT_ID"},
		[]string{"AZURE_CLIENT_SECRET", "AZURE_TENANT_ID", "AZ_CLIENT_SECRET", "AZ_TENANT_ID", "AZURE_STORAGE_ACCOUNT", "AZURE_ACCOUNT_NAME", "AZURE_SERVICE_URL"},
	},
	contract.HuggingFace: {[]string{"HF_TOKEN"}, []string{"HF_ENDPOINT"}},
	contract.HTTP:        {[]string{"https-host"}, []string{"headers"}},
}

var renamedKeys = map[string]string{"https-host": contract.EnvHTTPHost, "headers": contract.EnvHTTPHeaders}

// s3Settings pairs the end of each annotation with its variable, in a fixed order.
var s3Settings = [][2]string{
	{"endpoint", contract.EnvS3Endpoint}, {"usehttps", contract.EnvS3UseHTTPS}, {"region", "AWS_DEFAULT_REGION"},
	{"verifyssl", contract.EnvS3VerifySSL}, {"usevirtualbucket", contract.EnvS3VirtualBucket}, {"useaccelerate", contract.EnvS3Accelerate},
	{"useanoncredential", contract.EnvS3Anonymous}, {"cabundle", "AWS_CA_BUNDLE"},
}

// credentials finds the credentials for one container's store.
type credentials struct {
	*Template
	container *corev1.Container
	reader    SecretReader
	store     string
}

// addCredentials gives the container references to the credentials of its URI's store, unless it has its
// own. named is the Secret of the annotation, if any.
func (t *Template) addCredentials(c *corev1.Container, uri, named string, reader SecretReader) error {
	cr := credentials{t, c, reader, contract.Store(uri)}
	if _, known := storeKeys[cr.store]; reader == nil || (!known && cr.store != contract.OCI) {
		return nil
	}
	account, err := reader.Account(cmp.Or(t.Spec.ServiceAccountName, "default"))
	if err != nil {
		return err
	}
	account = cmp.Or(account, &corev1.ServiceAccount{})
	if cr.store == contract.OCI {
		cr.addPullSecrets(named, account)
		return nil
	}
	secret, err := cr.choose(named, account)
	if err != nil || (secret == nil && (cr.store != contract.S3 || !hasS3Annotation(account.Annotations))) {
		return err
	}
	if own, err := cr.hasOwn(); own || err != nil {
		return err
	}
	secret = cmp.Or(secret, &Secret{})
	if cr.store == contract.S3 {
		cr.addS3Settings(secret.Annotations, account.Annotations)
	}
	keys := storeKeys[cr.store]
	for _, key := range slices.Concat(keys.identifying, keys.others) {
		if slices.Contains(secret.Keys, key) {
			cr.set(fromSecret(cmp.Or(renamedKeys[key], key), secret.Name, key))
		}
	}
	return nil
}

func fromSecret(variable, secret, key string) corev1.EnvVar {
	return corev1.EnvVar{Name: variable, ValueFrom: &corev1.EnvVarSource{
		SecretKeyRef: &corev1.SecretKeySelector{LocalObjectReference: corev1.LocalObjectReference{Name: secret}, Key: key},
	}}
}

func (cr credentials) set(variable corev1.EnvVar) {
	if !HasEnv(cr.container, variable.Name) {
		cr.container.Env = append(cr.container.Env, variable)
	}
}

func (cr credentials) identifiesStore(secret *Secret) bool {
	return secret != nil && slices.ContainsFunc(storeKeys[cr.store].identifying, func(key string) bool { return slices.Contains(secret.Keys, key) })
}

func (cr credentials) matchesStore(secret *Secret) bool {
	return cr.identifiesStore(secret) || (secret != nil && cr.store == contract.S3 && hasS3Annotation(secret.Annotations))
}

func hasS3Annotation(annotations map[string]string) bool {
	return slices.ContainsFunc(s3Settings, func(s [2]string) bool { return annotations[s3Annotations+s[0]] != "" })
}

// choose takes the last of an account's Secrets that suits, as KServe's merging of them does.
func (cr credentials) choose(named string, account *corev1.ServiceAccount) (*Secret, error) {
	if named != "" {
		secret, err := cr.reader.Secret(named)
		switch {
		case err == nil && secret == nil:
			return nil, ReferenceError{fmt.Errorf("the annotation %s names the Secret %q, which does not exist: create it", secretAnnotation, named)}
		case err != nil || cr.matchesStore(secret):
			return secret, err
		}
		// It may be meant for another component's store.
		return nil, nil
	}
	for _, reference := range slices.Backward(account.Secrets) {
		if secret, err := cr.reader.Secret(reference.Name); err != nil || cr.matchesStore(secret) {
			return secret, err
		}
	}
	return nil, nil
}

// hasOwn reports whether the container already has credentials, which must not be mixed with another Secret's endpoint.
func (cr credentials) hasOwn() (bool, error) {
	if slices.ContainsFunc(storeKeys[cr.store].identifying, func(key string) bool { return HasEnv(cr.container, key) }) {
		return true, nil
	}
	for _, source := range cr.container.EnvFrom {
		if source.SecretRef != nil && source.Prefix == "" {
			if secret, err := cr.reader.Secret(source.SecretRef.Name); err != nil || cr.identifiesStore(secret) {
				return true, err
			}
		}
	}
	return false, nil
}

func (cr credentials) addS3Settings(secret, account map[string]string) {
	setting := func(name string) string { return cmp.Or(secret[s3Annotations+name], account[s3Annotations+name]) }
	if bundle := setting("cabundle-configmap"); bundle != "" {
		// As in KServe, s3-cabundle then says where the ConfigMap's file is to appear.
		file := cmp.Or(setting("cabundle"), path.Join(caBundleDir, caBundleKey))
		cr.set(corev1.EnvVar{Name: "AWS_CA_BUNDLE", Value: literal(file)})
		cr.mount(cr.container, corev1.VolumeMount{Name: "salver-ca", MountPath: path.Dir(file), ReadOnly: true},
			corev1.VolumeSource{ConfigMap: &corev1.ConfigMapVolumeSource{LocalObjectReference: corev1.LocalObjectReference{Name: bundle}}})
	}
	for _, s := range s3Settings {
		if value := setting(s[0]); value != "" {
			cr.set(corev1.EnvVar{Name: s[1], Value: literal(value)})
		}
	}
}

// addPullSecrets passes image pull Secrets on. As in Kubernetes, the account's are used only if the pod names none.
func (cr credentials) addPullSecrets(named string, account *corev1.ServiceAccount) {
	secrets := cr.Spec.ImagePullSecrets
	if len(secrets) == 0 {
		secrets = account.ImagePullSecrets
	}
	if named != "" {
		secrets = []corev1.LocalObjectReference{{Name: named}}
	}
	for i, secret := range secrets {
		variable := fromSecret(contract.EnvPullSecretPrefix+strconv.Itoa(i), secret.Name, corev1.DockerConfigJsonKey)
		variable.ValueFrom.SecretKeyRef.Optional = ptr.To(true)
		cr.set(variable)
	}
}

// readLegacyPullSecrets points the variable of each pull Secret of the older type, kubernetes.io/dockercfg, at
// the key that it has. This comes after the hash: OpenShift gives every ServiceAccount such a Secret, and a
// baseline that was recorded without the key works as it is, and must not roll.
func (t *Template) readLegacyPullSecrets(reader SecretReader) error {
	env := t.Spec.Containers[0].Env
	for i, variable := range env {
		if reader == nil || !strings.HasPrefix(variable.Name, contract.EnvPullSecretPrefix) || variable.ValueFrom == nil {
			continue
		}
		reference := variable.ValueFrom.SecretKeyRef
		if reference == nil || reference.Key != corev1.DockerConfigJsonKey {
			continue
		}
		secret, err := reader.Secret(reference.Name)
		if err != nil {
			return err
		}
		if secret != nil && slices.Contains(secret.Keys, corev1.DockerConfigKey) && !slices.Contains(secret.Keys, reference.Key) {
			env[i] = *variable.DeepCopy()
			env[i].ValueFrom.SecretKeyRef.Key = corev1.DockerConfigKey
		}
	}
	return nil
}
