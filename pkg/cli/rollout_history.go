package cli

import (
	"bytes"
	"context"
	"fmt"
	"slices"
	"strings"
	"text/tabwriter"
	"time"

	"github.com/spf13/cobra"
	appsv1 "k8s.io/api/apps/v1"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/controller/history"
	"github.com/salver-dev/salver/pkg/workload"
)

func (s *service) history(ctx context.Context, isvc *v1beta1.InferenceService) (history.History, v1beta1.Component, error) {
	c, err := s.pick(isvc)
	if err != nil {
		return nil, c, err
	}
	h, err := history.Read(ctx, s.client, isvc, c.Name)
	if err == nil && len(h) == 0 {
		err = fmt.Errorf("%s has no history: none of its templates has been ready yet", isvc.Name)
	}
	return h, c, err
}

func printHistory(cmd *cobra.Command, s *service) error {
	isvc, err := s.get(cmd.Context())
	if err != nil {
		return err
	}
	h, c, err := s.history(cmd.Context(), isvc)
	if err != nil {
		return err
	}
	table := tabwriter.NewWriter(cmd.OutOrStdout(), 0, 0, 2, ' ', 0)
	say(table, "REVISION\tTEMPLATE\tFIRST SERVED\tMODEL\tNOTE")
	for _, revision := range h {
		entry, err := history.Decode(revision)
		if err != nil {
			return err
		}
		restored, err := entry.RestoreComponent(&isvc.Spec, c.Name)
		if err != nil {
			return err
		}
		spec, _ := restored.Component(c.Name)
		var notes []string
		if revision == h.Latest() {
			notes = append(notes, "baseline")
		}
		if servesMany(spec) {
			notes = append(notes, "multi-model")
		}
		if _, ok := spec.Annotations[v1beta1.RestartedAtAnnotation]; ok {
			notes = append(notes, "restarted")
		}
		if secret := workload.KeysSecret(&entry.Template.Spec); secret != "" {
			notes = append(notes, "keys of "+secret)
		}
		say(table, "%d\t%s\t%s\t%s\t%s", revision.Revision, entry.Template.Hash,
			revision.CreationTimestamp.UTC().Format(time.RFC3339), sourceOf(spec), strings.Join(notes, ", "))
	}
	return table.Flush()
}

func (s *service) undo(ctx context.Context, isvc *v1beta1.InferenceService, number int64) (string, error) {
	h, c, err := s.history(ctx, isvc)
	if err != nil {
		return "", err
	}
	revision, err := undoTarget(h, isvc, c.Name, number)
	if err != nil {
		return "", err
	}
	entry, err := history.Decode(revision)
	if err != nil {
		return "", err
	}
	if entry.MatchesComponent(&isvc.Spec, c.Name) && revision != h.Latest() && c.CanaryTrafficPercent == nil {
		return "", fmt.Errorf("revision %d has the spec that %s has now, and differs only in its runtime: change the runtime back, "+
			"or pick another with --to-revision", revision.Revision, isvc.Name)
	}
	spec, err := entry.RestoreComponent(&isvc.Spec, c.Name)
	if err != nil {
		return "", err
	}
	isvc.Spec = *spec
	return fmt.Sprintf("Put back the spec of revision %d.", revision.Revision), nil
}

// undoTarget is the baseline while the spec is something else, and otherwise the revision before it.
func undoTarget(h history.History, isvc *v1beta1.InferenceService, component string, number int64) (*appsv1.ControllerRevision, error) {
	if number != 0 {
		// After a restore two revisions can share a number. The status shows the later one.
		for _, revision := range slices.Backward(h) {
			if revision.Revision == number {
				return revision, nil
			}
		}
		return nil, fmt.Errorf("%s has no revision %d: see salver rollout history %[1]s", isvc.Name, number)
	}
	baseline, err := history.Decode(h.Latest())
	if err != nil {
		return nil, err
	}
	// The status also recognizes a spec that is written differently but resolves to the same template.
	sameTemplate := isvc.Status.ObservedGeneration == isvc.Generation && isvc.Status.Components[component].Template == baseline.Template.Hash
	if !sameTemplate && !baseline.MatchesComponent(&isvc.Spec, component) {
		return h.Latest(), nil
	}
	for _, revision := range slices.Backward(h[:len(h)-1]) {
		// Undo keeps today's keys, so a revision that only had others is no step back.
		if entry, err := history.Decode(revision); err != nil || !bytes.Equal(entry.Spec, baseline.Spec) ||
			workload.KeysSecret(&entry.Template.Spec) == workload.KeysSecret(&baseline.Template.Spec) {
			return revision, nil
		}
	}
	return nil, fmt.Errorf("%s runs its only revision, so there is nothing to go back to", isvc.Name)
}
