package apply

import (
	"context"
	"encoding/json"
	"slices"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/sets"
	"k8s.io/client-go/util/csaupgrade"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/pkg/controller/fresh"
)

// TakeOver is Apply, but an object that another controller made for one of parents is turned into this one.
// That takes one write, so there is no moment at which the name leads nowhere.
func (a Applier) TakeOver(ctx context.Context, object client.Object, parents []client.Object) error {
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
	patch, err := json.Marshal([]map[string]any{
		{"op": "test", "path": "/metadata/uid", "value": live.GetUID()},
		{"op": "add", "path": "/metadata/ownerReferences", "value": desired.GetOwnerReferences()},
		{"op": "add", "path": "/metadata/labels", "value": desired.GetLabels()},
		{"op": "add", "path": "/metadata/annotations", "value": map[string]string{}},
		{"op": "add", "path": "/spec", "value": desired.Object["spec"]},
	})
	if err != nil {
		return err
	}
	switch err := a.Client.Patch(ctx, desired, client.RawPatch(types.JSONPatchType, patch), client.FieldOwner(FieldManager)); {
	case apierrors.IsInvalid(err), apierrors.IsNotFound(err):
		// Some cannot be changed so far, as a headless Service cannot. The name is free once the parent has gone.
		return &NameTakenError{Kind: kindOf(object), Name: object.GetName(), Leaving: true}
	case err != nil:
		return writeError(object, err)
	}
	if err := a.ownAllFields(ctx, desired); err != nil {
		return writeError(object, err)
	}
	return fresh.Written(ctx, a.Client, object, desired.GetResourceVersion())
}

// ownAllFields lets a later apply remove a field, which it would leave to anyone who shares it.
func (a Applier) ownAllFields(ctx context.Context, object client.Object) error {
	managers := sets.New[string]()
	for _, entry := range object.GetManagedFields() {
		managers.Insert(entry.Manager)
	}
	patch, err := csaupgrade.UpgradeManagedFieldsPatch(object, managers, FieldManager)
	if err != nil || patch == nil {
		return err
	}
	return a.Client.Patch(ctx, object, client.RawPatch(types.JSONPatchType, patch))
}
