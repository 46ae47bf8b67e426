package install_test

import (
	"context"
	"errors"
	"testing"

	. "github.com/onsi/gomega"
	appsv1 "k8s.io/api/apps/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/pkg/install"
)

// cluster has a ready manager, and answers any other read with readErr.
type cluster struct {
	client.Client
	readErr error
	// lingers is the number of reads for which the namespace is still being deleted.
	lingers int
	applied []string
}

func (c *cluster) Get(_ context.Context, _ client.ObjectKey, object client.Object, _ ...client.GetOption) error {
	if manager, ok := object.(*appsv1.Deployment); ok {
		manager.Status.AvailableReplicas = 1
		return nil
	}
	if _, ok := object.(*corev1.Namespace); ok && c.lingers > 0 {
		c.lingers--
		object.SetDeletionTimestamp(&metav1.Time{})
		return nil
	}
	return c.readErr
}

func (c *cluster) List(context.Context, client.ObjectList, ...client.ListOption) error { return nil }

func (c *cluster) Apply(_ context.Context, object runtime.ApplyConfiguration, _ ...client.ApplyOption) error {
	if c.lingers > 0 {
		return errors.New("the namespace is being terminated")
	}
	c.applied = append(c.applied, object.(interface{ GetKind() string }).GetKind())
	return nil
}

func (c *cluster) install(ctx context.Context) error {
	return install.Installer{Client: c, Say: func(string, ...any) {}}.Install(ctx, install.Settings{})
}

func TestARuntimeThatIsAbsentIsApplied(t *testing.T) {
	for _, absence := range []error{apierrors.NewNotFound(schema.GroupResource{}, ""), &meta.NoKindMatchError{}} {
		g, c := NewWithT(t), &cluster{readErr: absence}
		g.Expect(c.install(t.Context())).To(Succeed())
		g.Expect(c.applied).To(ContainElement("ClusterServingRuntime"))
	}
}

func TestARuntimeThatCannotBeReadIsLeftAlone(t *testing.T) {
	g, c := NewWithT(t), &cluster{readErr: errors.New("the request timed out")}
	g.Expect(c.install(t.Context())).To(MatchError(c.readErr))
	g.Expect(c.applied).To(And(ContainElement("Deployment"), Not(ContainElement("ClusterServingRuntime"))))
}

func TestANamespaceThatIsBeingDeletedIsWaitedFor(t *testing.T) {
	g, c := NewWithT(t), &cluster{readErr: apierrors.NewNotFound(schema.GroupResource{}, ""), lingers: 2}
	g.Expect(c.install(t.Context())).To(Succeed())
	g.Expect(c.applied).To(ContainElement("Namespace"))
}
