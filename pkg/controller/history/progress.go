package history

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	appsv1 "k8s.io/api/apps/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/internal/rollout"
)

// progressAnnotation on an entry has the progress of the candidates that were judged against it. It outlives the status
// and the manager as the entry does, and stops counting when the baseline changes.
const progressAnnotation = "serving.salver.dev/candidates"

const progressVersion = 1

type progressRecord struct {
	FormatVersion int `json:"formatVersion"`
	// Candidates has the latest last.
	Candidates []rollout.Progress `json:"candidates"`
}

// Candidates returns the progress of the candidates that were judged against a revision. The revision may be nil.
func Candidates(revision *appsv1.ControllerRevision) ([]rollout.Progress, error) {
	if revision == nil || revision.Annotations[progressAnnotation] == "" {
		return nil, nil
	}
	var record progressRecord
	err := json.Unmarshal([]byte(revision.Annotations[progressAnnotation]), &record)
	if err == nil && record.FormatVersion != progressVersion {
		err = fmt.Errorf("its format is version %d, and this Salver reads version %d", record.FormatVersion, progressVersion)
	}
	if err != nil {
		return nil, fmt.Errorf("the annotation %s of the ControllerRevision %s cannot be read: %w: upgrade Salver, or remove the annotation",
			progressAnnotation, revision.Name, err)
	}
	return record.Candidates, nil
}

// SaveProgress stores the current candidate's progress with the baseline, if that changes anything. Of other
// candidates it keeps only rejections, so that one that returns later walks its steps from the first. With an
// empty progress there is no current candidate.
func (h History) SaveProgress(ctx context.Context, c client.Client, isvc *v1beta1.InferenceService, current rollout.Progress) (History, error) {
	candidates, err := Candidates(h.Latest())
	worthKeeping := !current.Began.IsZero() || len(current.Retries) > 0
	if err != nil || len(candidates) == 0 && !worthKeeping {
		return h, err
	}
	candidates = slices.DeleteFunc(candidates, func(p rollout.Progress) bool {
		return p.Candidate == current.Candidate || p.Verdict != v1beta1.RolloutRejected
	})
	if worthKeeping {
		candidates = append(candidates, current)
	}
	text, err := json.Marshal(progressRecord{progressVersion, candidates[max(len(candidates)-Limit, 0):]})
	if err != nil || string(text) == h.Latest().Annotations[progressAnnotation] {
		return h, err
	}
	baseline := h.Latest().DeepCopy()
	metav1.SetMetaDataAnnotation(&baseline.ObjectMeta, progressAnnotation, string(text))
	if err := save(ctx, c, isvc, baseline); err != nil {
		return h, err
	}
	return append(slices.Clone(h[:len(h)-1]), baseline), nil
}

// HasServed reports whether a predictor's candidate is a rollback to an earlier entry. An older spec counts even if its
// runtime has been upgraded since, as undo then makes a new template. The baseline's own spec with a new runtime does not.
func (h History) HasServed(spec *v1beta1.PredictorSpec, template string) (served bool) {
	for _, revision := range h {
		switch entry, err := Decode(revision); {
		case err != nil:
		case entry.Template.Hash == template:
			return true
		case entry.Matches(spec):
			served = revision != h.Latest()
		}
	}
	return served
}
