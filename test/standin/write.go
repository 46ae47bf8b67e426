package standin

import (
	"context"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	servingv1 "knative.dev/serving/pkg/apis/serving/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// List reads what Step takes, and the routes before the revisions that they name.
func List(ctx context.Context, c client.Reader, options ...client.ListOption) (objects []client.Object, err error) {
	for _, list := range []client.ObjectList{&appsv1.DeploymentList{}, &servingv1.RouteList{}, &servingv1.ServiceList{}, &servingv1.RevisionList{}} {
		if err := c.List(ctx, list, options...); err != nil && !meta.IsNoMatchError(err) {
			return nil, err
		}
		_ = meta.EachListItem(list, func(item runtime.Object) error {
			objects = append(objects, item.(client.Object))
			return nil
		})
	}
	return objects, nil
}

// Advance writes one Step to a cluster, and calls written after each status. It gives up at the first failed
// write, as a controller would.
func Advance(ctx context.Context, c client.Client, before []client.Object, outcome func(uri string) Outcome, written func(object client.Object, all []client.Object)) error {
	was := map[client.Object]runtime.Object{}
	for _, object := range before {
		was[object] = object.DeepCopyObject()
	}
	after := Step(before, outcome)
	for _, object := range before {
		if !slices.Contains(after, object) {
			if err := c.Delete(ctx, object); err != nil {
				return err
			}
		}
	}
	// Revisions come last in the list, and are written first.
	for _, object := range slices.Backward(after) {
		if was[object] == nil {
			created := object.DeepCopyObject().(client.Object)
			if err := c.Create(ctx, created); err != nil {
				return err
			}
			object.SetResourceVersion(created.GetResourceVersion())
			object.(*servingv1.Revision).Status.ObservedGeneration = created.GetGeneration()
		}
		if !equality.Semantic.DeepEqual(was[object], object) {
			if err := c.Status().Update(ctx, object); err != nil {
				return err
			}
			written(object, after)
		}
	}
	return nil
}
