package cli

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"os"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/go-logr/logr"
	"golang.org/x/term"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/watch"
	"k8s.io/client-go/tools/cache"
	watchtools "k8s.io/client-go/tools/watch"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/validation"
)

const (
	waitingMessage = "Waiting for the controller to see the change."
	notSeenMessage = "The manager has not seen this spec. If that lasts, check that it runs, and that its --watch-namespaces include this one: " +
		"kubectl -n salver-system describe deployment salver-manager"
	// hintDelay is how long a manager that runs could take to see a change.
	hintDelay = 5 * time.Second
)

// wait prints the service's progress until its current spec serves or is stopped. It fails at once if
// the service stalls.
func (s *service) wait(ctx context.Context, out io.Writer, timeout time.Duration) error {
	current, err := s.get(ctx)
	if err != nil {
		return err
	}
	// The watch would log its own end as an error.
	ctx = logr.NewContext(ctx, logr.Discard())
	ctx, cancel := watchtools.ContextWithOptionalTimeout(ctx, timeout)
	defer cancel()
	// The mutex keeps the hint's timer and the watch from writing at the same time.
	var (
		mu    sync.Mutex
		last  string
		shown = screen{out: out}
	)
	hint := time.AfterFunc(hintDelay, func() {
		mu.Lock()
		defer mu.Unlock()
		if last == waitingMessage && ctx.Err() == nil {
			say(out, "%s", notSeenMessage)
		}
	})
	defer hint.Stop()
	_, err = watchtools.UntilWithSync(ctx, s.listWatch(), &v1beta1.InferenceService{}, nil, func(event watch.Event) (bool, error) {
		if event.Type == watch.Deleted {
			return false, fmt.Errorf("%s was deleted", s.key.Name)
		}
		isvc := event.Object.(*v1beta1.InferenceService)
		// The watch starts from the API server's cache, which may not have the edit yet.
		if isvc.UID == current.UID && isOlder(isvc, current) {
			return false, nil
		}
		mu.Lock()
		defer mu.Unlock()
		line, done, err := progress(isvc)
		table := ""
		if judged := isvc.Status.Components[v1beta1.Predictor].Rollout; line != waitingMessage && judged != nil && judged.Phase != v1beta1.RolloutPassed {
			table = evidenceTable(judged)
		}
		last = line
		shown.show(line, table)
		return done, err
	})
	if err != nil && ctx.Err() != nil {
		return exitError{exitTimeout, fmt.Errorf("gave up waiting for %s, whose rollout goes on. Its last state: %s", s.key.Name, last)}
	}
	return err
}

// isOlder goes by the resource version, as an annotation's change makes no new generation.
func isOlder(a, b *v1beta1.InferenceService) bool {
	return cmp.Or(cmp.Compare(len(a.ResourceVersion), len(b.ResourceVersion)), cmp.Compare(a.ResourceVersion, b.ResourceVersion)) < 0
}

func progress(isvc *v1beta1.InferenceService) (line string, done bool, err error) {
	status := &isvc.Status
	ready := status.Condition(v1beta1.ConditionReady)
	switch {
	case ready == nil || !isvc.StatusIsCurrent():
	case status.IsTrue(v1beta1.ConditionStalled):
		return "", false, fmt.Errorf("%s: %s: %s", isvc.Name, ready.Reason, ready.Message)
	case status.IsTrue(v1beta1.ConditionReconciling):
		return ready.Message, false, nil
	// An older manager does not say which annotations it saw, so Ready may still speak of the old mode.
	case validation.Mode(isvc, status.Mode) != status.Mode:
	case ready.Status == metav1.ConditionTrue:
		return fmt.Sprintf("%s is ready at %s. %s", isvc.Name, status.URL, ready.Message), true, nil
	default:
		return ready.Message, true, nil
	}
	return waitingMessage, false, nil
}

func (s *service) listWatch() *cache.ListWatch {
	only := func(options *metav1.ListOptions) []client.ListOption {
		return []client.ListOption{
			&client.ListOptions{Raw: options}, client.InNamespace(s.key.Namespace), client.MatchingFields{"metadata.name": s.key.Name},
		}
	}
	return &cache.ListWatch{
		ListWithContextFunc: func(ctx context.Context, options metav1.ListOptions) (runtime.Object, error) {
			list := &v1beta1.InferenceServiceList{}
			return list, s.client.List(ctx, list, only(&options)...)
		},
		WatchFuncWithContext: func(ctx context.Context, options metav1.ListOptions) (watch.Interface, error) {
			return s.client.Watch(ctx, &v1beta1.InferenceServiceList{}, only(&options)...)
		},
	}
}

// screen shows a state that keeps changing. On a terminal, a state with a table overwrites the previous one.
type screen struct {
	out  io.Writer
	last string
	// height is how many of the terminal's lines the next state overwrites.
	height int
}

func (s *screen) show(line, table string) {
	text := strings.Trim(line+"\n"+table, "\n")
	if text == s.last || text == "" {
		return
	}
	if s.height > 0 && table != "" {
		_, _ = fmt.Fprintf(s.out, "\x1b[%dF\x1b[J", s.height)
	}
	say(s.out, "%s", text)
	s.last, s.height = text, 0
	if file, ok := s.out.(*os.File); ok && table != "" {
		if width, _, err := term.GetSize(int(file.Fd())); err == nil && width > 0 {
			for row := range strings.SplitSeq(text, "\n") {
				s.height += max(utf8.RuneCountInString(row)-1, 0)/width + 1
			}
		}
	}
}
