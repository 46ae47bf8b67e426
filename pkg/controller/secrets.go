package controller

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/validation"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/pkg/workload"
)

// +kubebuilder:rbac:groups="",resources=serviceaccounts,verbs=list;watch
// +kubebuilder:rbac:groups="",resources=secrets,verbs=get

// pollSecrets is how soon a change to a Secret's keys or annotations is seen. Secrets are never watched or cached.
const pollSecrets = 5 * time.Minute

// secretReader is a workload.SecretReader for one pass.
type secretReader struct {
	*pass
	ctx  context.Context
	read map[string]*workload.Secret
	// err is a failed read, which is no fault of the spec's.
	err error
}

func (v *secretReader) get(reader client.Reader, name string, object client.Object) (found bool) {
	err := reader.Get(v.ctx, client.ObjectKey{Namespace: v.isvc.Namespace, Name: name}, object)
	if client.IgnoreNotFound(err) != nil {
		v.err = fmt.Errorf("reading the credentials: %w", err)
	}
	return err == nil
}

func (v *secretReader) Account(name string) (*corev1.ServiceAccount, error) {
	if account := (&corev1.ServiceAccount{}); v.get(v.client, name, account) {
		return account, nil
	}
	return nil, v.err
}

func (v *secretReader) Secret(name string) (*workload.Secret, error) {
	if _, seen := v.read[name]; !seen && len(validation.IsDNS1123Subdomain(name)) == 0 {
		v.read[name] = nil
		if secret := (&corev1.Secret{}); v.get(v.live, name, secret) {
			delete(secret.Annotations, corev1.LastAppliedConfigAnnotation) // it holds the values
			v.read[name] = &workload.Secret{Name: name, Keys: slices.Collect(maps.Keys(secret.Data)), Annotations: secret.Annotations}
		}
	}
	return v.read[name], v.err
}

// trimAccount keeps only what credentials need of the cluster's ServiceAccounts.
func trimAccount(object any) (any, error) {
	if account, ok := object.(*corev1.ServiceAccount); ok {
		account.ManagedFields, account.Labels, account.OwnerReferences = nil, nil, nil
		delete(account.Annotations, corev1.LastAppliedConfigAnnotation)
	}
	return object, nil
}
