// Package history records each template that became ready at 100% in a ControllerRevision. The entry
// with the highest number is the baseline, which therefore outlives the status, the manager and the
// workloads.
package history

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/workload"
)

// Limit is how many entries are kept for each component.
const Limit = 10

const formatVersion = 1

// Entry is the data of one ControllerRevision.
type Entry struct {
	FormatVersion int `json:"formatVersion"`
	// Spec is the component as the user wrote it, less its scale and its canary percentage: for undo.
	Spec json.RawMessage `json:"spec"`
	// Template is what Spec resolved to: for rebuilding, whatever has become of the runtime.
	Template workload.Template `json:"template"`
}

// History is one component's ControllerRevisions, oldest first.
type History []*appsv1.ControllerRevision

// Of picks one component's history from revisions that have the service's label. It leaves out what
// belongs to another owner, such as a deleted service of the same name.
func Of(isvc *v1beta1.InferenceService, component string, revisions []appsv1.ControllerRevision) (h History) {
	for i := range revisions {
		r := &revisions[i]
		owner := metav1.GetControllerOf(r)
		if r.Labels[v1beta1.ComponentLabel] == component && (owner == nil || owner.UID == isvc.UID) && r.DeletionTimestamp == nil {
			h = append(h, r)
		}
	}
	// Two entries share a number when a backup restores the history after the service, whose candidate was recorded as a first
	// deployment in the meantime. The restored entry sorts last, so that it is the baseline.
	slices.SortFunc(h, func(a, b *appsv1.ControllerRevision) int {
		return cmp.Or(cmp.Compare(a.Revision, b.Revision), a.CreationTimestamp.Compare(b.CreationTimestamp.Time),
			cmp.Compare(restored(a), restored(b)), cmp.Compare(a.Name, b.Name))
	})
	return h
}

// restoredAnnotation marks an entry from a backup that has the number of another. Their times are in whole
// seconds, and may be the same too.
const restoredAnnotation = "serving.salver.dev/restored"

func restored(r *appsv1.ControllerRevision) int {
	if metav1.GetControllerOf(r) == nil || metav1.HasAnnotation(r.ObjectMeta, restoredAnnotation) {
		return 1
	}
	return 0
}

// Read lists one component's history by label.
func Read(ctx context.Context, c client.Reader, isvc *v1beta1.InferenceService, component string) (History, error) {
	var list appsv1.ControllerRevisionList
	err := c.List(ctx, &list, client.InNamespace(isvc.Namespace), client.MatchingLabels{v1beta1.ServiceLabel: isvc.Name})
	return Of(isvc, component, list.Items), err
}

// Latest returns the baseline's revision, or nil.
func (h History) Latest() *appsv1.ControllerRevision {
	if len(h) == 0 {
		return nil
	}
	return h[len(h)-1]
}

// Baseline returns the latest entry's template, or nil. An entry that cannot be read is an error, and
// not skipped: that would send the traffic to an older model.
func (h History) Baseline() (*workload.Template, error) {
	if len(h) == 0 {
		return nil, nil
	}
	entry, err := Decode(h.Latest())
	if err != nil {
		return nil, err
	}
	return &entry.Template, nil
}

// Decode reads a revision's entry.
func Decode(revision *appsv1.ControllerRevision) (Entry, error) {
	var entry Entry
	err := json.Unmarshal(revision.Data.Raw, &entry)
	switch {
	case err != nil:
	case entry.FormatVersion != formatVersion:
		err = fmt.Errorf("its format is version %d, and this Salver reads version %d", entry.FormatVersion, formatVersion)
	default:
		err = entry.Template.Check()
	}
	if err != nil {
		return Entry{}, fmt.Errorf("the ControllerRevision %s cannot be read: %w: upgrade Salver, or delete it", revision.Name, err)
	}
	return entry, nil
}
