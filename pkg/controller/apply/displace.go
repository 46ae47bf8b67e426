package apply

import (
	"context"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/pkg/controller/fresh"
)

// Displace is Apply, but it takes the name from an object that another controller made for one of parents.
// The two writes follow each other at once, and if the manager dies between them, that controller puts its
// object back.
func (a Applier) Displace(ctx context.Context, object client.Object, parents []client.Object) error {
	live, err := a.read(ctx, object)
	if err != nil {
		return err
	}
	if live == nil || !slices.ContainsFunc(parents, func(parent client.Object) bool { return metav1.IsControlledBy(live, parent) }) {
		return a.Apply(ctx, object, NoScaler)
	}
	desired, err := a.prepare(object)
	if err != nil {
		return err
	}
	// Admission comes before the check of the name, so this tells whether the second write would be refused.
	if err := a.Client.Create(ctx, desired.DeepCopy(), client.DryRunAll); client.IgnoreAlreadyExists(err) != nil {
		return writeError(object, err)
	}
	uid := live.GetUID()
	if err := writeError(live, a.Client.Delete(ctx, live, client.Preconditions{UID: &uid})); err != nil {
		return err
	}
	err = a.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(desired), client.FieldOwner(FieldManager))
	switch {
	case apierrors.IsConflict(err), apierrors.IsInvalid(err): // the other controller was quicker
		return &NameTakenError{Kind: desired.GetKind(), Name: object.GetName(), Leaving: true}
	case err != nil:
		return writeError(object, err)
	}
	return fresh.Written(ctx, a.Client, object, desired.GetResourceVersion())
}
