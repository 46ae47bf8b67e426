// Package fresh lets the controller read its own writes from the cache. Without it, a pass could act on
// a baseline or a traffic split that the pass before had already changed.
package fresh

import (
	"context"
	"fmt"
	"reflect"
	"strconv"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

const (
	interval = 2 * time.Millisecond
	timeout  = 5 * time.Second
)

// Empty returns a new object of the same type as like.
func Empty(like client.Object) client.Object {
	return reflect.New(reflect.TypeOf(like).Elem()).Interface().(client.Object)
}

// Written waits until the cache has the object at the given resource version, or a later one.
func Written(ctx context.Context, cache client.Reader, object client.Object, resourceVersion string) error {
	return until(ctx, cache, object, func(cached client.Object) bool {
		return cached != nil && version(cached.GetResourceVersion()) >= version(resourceVersion)
	})
}

// Deleted waits until the cache shows that the object is gone, or going.
func Deleted(ctx context.Context, cache client.Reader, object client.Object) error {
	return until(ctx, cache, object, func(cached client.Object) bool {
		return cached == nil || cached.GetUID() != object.GetUID() || cached.GetDeletionTimestamp() != nil
	})
}

func until(ctx context.Context, cache client.Reader, object client.Object, done func(client.Object) bool) error {
	err := wait.PollUntilContextTimeout(ctx, interval, timeout, true, func(ctx context.Context) (bool, error) {
		cached := Empty(object)
		err := cache.Get(ctx, client.ObjectKeyFromObject(object), cached)
		if apierrors.IsNotFound(err) {
			return done(nil), nil
		}
		return err == nil && done(cached), err
	})
	if err != nil {
		return fmt.Errorf("waiting to see the change to %s: %w", object.GetName(), err)
	}
	return nil
}

// version relies on the versions of one resource being increasing integers.
func version(text string) uint64 {
	n, _ := strconv.ParseUint(text, 10, 64)
	return n
}
