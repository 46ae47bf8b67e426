package install

import (
	"context"
	"fmt"
	"slices"
	"strings"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

// Uninstall removes Salver, and waits until it has gone. With the CRDs go the users' services and runtimes,
// so it refuses while there are any, unless it is forced.
func (in Installer) Uninstall(ctx context.Context, force bool) error {
	if _, err := in.Installed(ctx); err != nil {
		return err
	}
	objects, err := Objects(Settings{})
	if err != nil {
		return err
	}
	theirs, err := in.usersObjects(ctx, objects)
	if err != nil {
		return err
	}
	if len(theirs) > 0 && !force {
		var names []string
		for _, object := range theirs[:min(len(theirs), 10)] {
			names = append(names, object.GetKind()+" "+strings.TrimPrefix(client.ObjectKeyFromObject(object).String(), "/"))
		}
		return fmt.Errorf("uninstalling would delete your services and runtimes (%d): %s. Delete them first, or give --force", len(theirs), strings.Join(names, ", "))
	}
	if len(theirs) > 0 {
		in.Say("Deleting your services and runtimes (%d).", len(theirs))
	}
	// Kubernetes cannot collect the children of a kind that it no longer knows.
	if err := in.remove(ctx, theirs, metav1.DeletePropagationForeground); err != nil {
		return err
	}
	in.Say("Deleting the manager, its rights and the CRDs.")
	slices.Reverse(objects)
	if err := in.remove(ctx, objects, metav1.DeletePropagationBackground); err != nil {
		return err
	}
	return in.pruneRBAC(ctx, nil)
}

func (in Installer) usersObjects(ctx context.Context, ours []*unstructured.Unstructured) (theirs []*unstructured.Unstructured, err error) {
	for _, kind := range []string{"InferenceService", "ServingRuntime", runtimeKind} {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(v1beta1.GroupVersion.WithKind(kind + "List"))
		if err := in.Client.List(ctx, list); !absent(err) && err != nil {
			return nil, err
		}
		for _, found := range list.Items {
			if !slices.ContainsFunc(ours, func(object *unstructured.Unstructured) bool {
				return object.GetKind() == kind && object.GetName() == found.GetName()
			}) {
				theirs = append(theirs, &found)
			}
		}
	}
	return theirs, nil
}

func (in Installer) remove(ctx context.Context, objects []*unstructured.Unstructured, policy metav1.DeletionPropagation) error {
	for _, object := range objects {
		if err := in.Client.Delete(ctx, object.DeepCopy(), client.PropagationPolicy(policy)); err != nil && !absent(err) {
			return fmt.Errorf("deleting the %s %s: %w", object.GetKind(), object.GetName(), err)
		}
	}
	for _, object := range objects {
		if err := wait.PollUntilContextCancel(ctx, pollPeriod, true, func(ctx context.Context) (bool, error) {
			err := in.Client.Get(ctx, client.ObjectKeyFromObject(object), object.DeepCopy())
			if absent(err) {
				return true, nil
			}
			return false, err
		}); err != nil {
			return fmt.Errorf("waiting for the %s %s to go (has it a finalizer?): %w", object.GetKind(), object.GetName(), err)
		}
	}
	return nil
}

func absent(err error) bool { return apierrors.IsNotFound(err) || meta.IsNoMatchError(err) }
