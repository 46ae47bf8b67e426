package install

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/google/go-containerregistry/pkg/crane"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	rbacv1 "k8s.io/api/rbac/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/apis/meta/v1/unstructured"
	"k8s.io/apimachinery/pkg/util/wait"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/pkg/controller/diagnosis"
)

const (
	pollPeriod   = 250 * time.Millisecond
	registryWait = 10 * time.Second
)

// Installer works on one cluster.
type Installer struct {
	Client client.Client
	// Say reports one line of progress.
	Say func(format string, args ...any)
}

// Installed returns the manager's settings on the cluster, without its image. They are zero if there is no manager.
func (in Installer) Installed(ctx context.Context) (s Settings, err error) {
	var manager appsv1.Deployment
	if err := in.Client.Get(ctx, client.ObjectKey{Namespace: Namespace, Name: Manager}, &manager); err != nil {
		return s, client.IgnoreNotFound(err)
	}
	if manager.Labels["app.kubernetes.io/managed-by"] == "Helm" {
		return s, errors.New("this installation belongs to Helm: use helm upgrade or helm uninstall")
	}
	for _, arg := range manager.Spec.Template.Spec.Containers[0].Args {
		if mode, ok := strings.CutPrefix(arg, modeFlag); ok {
			s.DefaultMode = mode
		} else if list, ok := strings.CutPrefix(arg, namespacesFlag); ok {
			s.Namespaces = append(s.Namespaces, strings.Fields(strings.ReplaceAll(list, ",", " "))...)
		} else {
			s.OtherArgs = append(s.OtherArgs, arg)
		}
	}
	return s, nil
}

// Install applies the objects and waits for the manager. The runtimes follow only then, so that a wrong
// registry or tag rolls no service out.
func (in Installer) Install(ctx context.Context, s Settings) error {
	objects, err := Objects(s)
	if err != nil {
		return err
	}
	for _, namespace := range s.Namespaces {
		if err := in.Client.Get(ctx, client.ObjectKey{Name: namespace}, &corev1.Namespace{}); apierrors.IsNotFound(err) && namespace != Namespace {
			return fmt.Errorf("the namespace %s does not exist: create it first, or leave it out of --watch-namespaces", namespace)
		}
	}
	if err := in.awaitOldNamespace(ctx); err != nil {
		return err
	}
	isRuntime := func(object *unstructured.Unstructured) bool { return object.GetKind() == runtimeKind }
	for _, object := range slices.DeleteFunc(slices.Clone(objects), isRuntime) {
		if err := in.apply(ctx, object); err != nil {
			return err
		}
	}
	in.Say("Applied the manifests. Waiting for the manager.")
	if err := in.awaitManager(ctx); err != nil {
		return err
	}
	for _, object := range objects {
		if !isRuntime(object) {
			continue
		}
		if err := in.keepImage(ctx, object); err != nil {
			return err
		}
		if err := in.apply(ctx, object); err != nil {
			return err
		}
	}
	return in.pruneRBAC(ctx, objects)
}

// awaitOldNamespace waits until a namespace that an uninstall deleted is gone, as nothing can be created in it.
func (in Installer) awaitOldNamespace(ctx context.Context) error {
	say := sync.OnceFunc(func() { in.Say("Waiting for the namespace %s, which is being deleted.", Namespace) })
	err := wait.PollUntilContextCancel(ctx, pollPeriod, true, func(ctx context.Context) (bool, error) {
		var namespace corev1.Namespace
		// If it cannot be read, applying it says why.
		going := in.Client.Get(ctx, client.ObjectKey{Name: Namespace}, &namespace) == nil && namespace.DeletionTimestamp != nil
		if going {
			say()
		}
		return !going, ctx.Err()
	})
	if err != nil {
		return fmt.Errorf("waiting for the namespace %s to go (kubectl describe namespace %[1]s says what holds it): %w", Namespace, err)
	}
	return nil
}

func (in Installer) apply(ctx context.Context, object *unstructured.Unstructured) error {
	err := wait.PollUntilContextCancel(ctx, pollPeriod, true, func(ctx context.Context) (bool, error) {
		err := in.Client.Apply(ctx, client.ApplyConfigurationFromUnstructured(object.DeepCopy()), client.FieldOwner("salver-install"), client.ForceOwnership)
		if meta.IsNoMatchError(err) && object.GetKind() == runtimeKind {
			return false, nil // its CRD is not served yet
		}
		return true, err
	})
	if err != nil {
		return fmt.Errorf("applying the %s %s: %w", object.GetKind(), object.GetName(), err)
	}
	return nil
}

// awaitManager fails at once if a new pod cannot get its image or keeps crashing.
func (in Installer) awaitManager(ctx context.Context) error {
	state := "it has no pod; see kubectl -n " + Namespace + " get events"
	err := wait.PollUntilContextCancel(ctx, pollPeriod, true, func(ctx context.Context) (bool, error) {
		var (
			d    appsv1.Deployment
			pods corev1.PodList
		)
		if err := in.Client.Get(ctx, client.ObjectKey{Namespace: Namespace, Name: Manager}, &d); err != nil {
			return false, err
		}
		if s := d.Status; s.ObservedGeneration == d.Generation && s.UpdatedReplicas == s.Replicas && s.AvailableReplicas >= max(s.Replicas, 1) {
			return true, nil
		}
		if err := in.Client.List(ctx, &pods, client.InNamespace(Namespace), client.MatchingLabels(d.Spec.Selector.MatchLabels)); err != nil {
			return false, err
		}
		for _, pod := range pods.Items {
			if has, wants := diagnosis.Server(&pod), d.Spec.Template.Spec.Containers[0]; has.Image != wants.Image || !slices.Equal(has.Args, wants.Args) || pod.DeletionTimestamp != nil {
				continue
			}
			state = "its pod is not ready; see kubectl -n " + Namespace + " describe pod " + pod.Name
			if failure := diagnosis.Pod(&pod); failure != nil {
				state = failure.Message
				if backsOff(&pod) {
					return false, errors.New("it cannot start")
				}
			}
		}
		return false, nil
	})
	if err != nil {
		return fmt.Errorf("waiting for the manager in %s: %w: %s The runtimes were not changed", Namespace, err, strings.TrimSuffix(state, ".")+".")
	}
	return nil
}

// backsOff reports whether a pod cannot start. It allows two restarts, as the manager may start before its CRDs are served.
func backsOff(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool {
		return c.RestartCount > 2 || c.State.Waiting != nil && c.State.Waiting.Reason == "ImagePullBackOff"
	})
}

// keepImage leaves a runtime its old tag if the new one names the same image, as any change of name would
// restart its services' pods.
func (in Installer) keepImage(ctx context.Context, runtime *unstructured.Unstructured) error {
	live := runtime.DeepCopy()
	if err := in.Client.Get(ctx, client.ObjectKeyFromObject(runtime), live); absent(err) {
		return nil
	} else if err != nil {
		return fmt.Errorf("reading the %s %s: %w", runtimeKind, runtime.GetName(), err)
	}
	before, after := imageOf(live), imageOf(runtime)
	if before == after {
		return nil
	}
	switch same, err := sameImage(ctx, before, after); {
	case err != nil:
		in.Say("%s: its services roll to %s, which could not be compared with %s from here (%v).", runtime.GetName(), after, before, err)
	case same:
		container(runtime)["image"] = before
		in.Say("%s: keeps %s, which is the same image.", runtime.GetName(), before)
	default:
		in.Say("%s: its services roll to %s.", runtime.GetName(), after)
	}
	return nil
}

// sameImage compares the digests of two tags of one repository. Images in different repositories always count as different,
// because the user means to leave the old repository.
func sameImage(ctx context.Context, before, after string) (bool, error) {
	if !strings.HasPrefix(before, after[:strings.LastIndex(after, ":")+1]) {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(ctx, registryWait)
	defer cancel()
	old, err := crane.Digest(before, crane.WithContext(ctx))
	if err != nil {
		return false, err
	}
	current, err := crane.Digest(after, crane.WithContext(ctx))
	return old == current, err
}

// pruneRBAC deletes the roles and bindings that an installation with other namespaces has left.
func (in Installer) pruneRBAC(ctx context.Context, keep []*unstructured.Unstructured) error {
	for _, kind := range []string{"RoleBinding", "ClusterRoleBinding", "ClusterRole"} {
		list := &unstructured.UnstructuredList{}
		list.SetGroupVersionKind(rbacv1.SchemeGroupVersion.WithKind(kind + "List"))
		if err := in.Client.List(ctx, list); err != nil {
			return err
		}
		for _, found := range list.Items {
			ours := found.GetName() == Manager || found.GetName() == "salver-runtime-reader"
			if ours && !slices.ContainsFunc(keep, func(object *unstructured.Unstructured) bool {
				return object.GetKind() == kind && client.ObjectKeyFromObject(object) == client.ObjectKeyFromObject(&found)
			}) {
				if err := client.IgnoreNotFound(in.Client.Delete(ctx, &found)); err != nil {
					return err
				}
			}
		}
	}
	return nil
}
