package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"sync"
	"time"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/utils/ptr"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/controller/diagnosis"
)

// logs prints the logs of one service's serving containers.
type logs struct {
	*service
	options corev1.PodLogOptions
	mu      sync.Mutex
	out     io.Writer
}

func newLogsCommand() *cobra.Command {
	var (
		l         logs
		component string
		tail      int64
		since     time.Duration
	)
	cmd := &cobra.Command{Use: "logs NAME", Short: "Print the logs of an InferenceService's pods", Args: cobra.ExactArgs(1)}
	flags := cmd.Flags()
	kube := addKubeFlags(cmd)
	cmd.ValidArgsFunction = kube.completeNames
	addChoice(cmd, &component, "component", "c", "only this component's", v1beta1.ComponentNames...)
	flags.BoolVarP(&l.options.Follow, "follow", "f", false, "go on, through new pods and restarts")
	flags.BoolVarP(&l.options.Previous, "previous", "p", false, "those from before each container's last restart")
	flags.Int64Var(&tail, "tail", -1, "only so many of each pod's last lines")
	flags.DurationVar(&since, "since", 0, "only lines newer than this, such as 10m")
	cmd.MarkFlagsMutuallyExclusive("follow", "previous")
	cmd.RunE = func(cmd *cobra.Command, args []string) (err error) {
		if l.service, err = kube.service(args[0]); err != nil {
			return err
		}
		isvc, err := l.get(cmd.Context())
		if err != nil {
			return err
		}
		l.component, l.out = component, cmd.OutOrStdout()
		if _, ok := isvc.Spec.Component(component); !ok && component != "" {
			return fmt.Errorf("%s has no %s", isvc.Name, component)
		}
		if tail >= 0 {
			l.options.TailLines = &tail
		}
		if since > 0 {
			l.options.SinceSeconds = ptr.To(int64(max(since, time.Second) / time.Second))
		}
		if l.options.Follow {
			return l.follow(cmd.Context())
		}
		return l.printAll(cmd.Context(), isvc)
	}
	return cmd
}

func (l *logs) printAll(ctx context.Context, isvc *v1beta1.InferenceService) error {
	pods, err := l.pods(ctx, l.component)
	if err != nil {
		return err
	}
	printed := false
	for _, pod := range pods {
		if status := diagnosis.ServerStatus(&pod); status.ContainerID != "" && (!l.options.Previous || status.LastTerminationState.Terminated != nil) {
			printed, err = true, errors.Join(err, l.print(ctx, pod, len(pods) > 1))
		}
	}
	switch ready := readiness(isvc); {
	case printed:
		return err
	case len(pods) > 0 && l.options.Previous:
		return fmt.Errorf("no container of %s has restarted", isvc.Name)
	case ready.Reason == v1beta1.ReasonAvailable || ready.Reason == v1beta1.ReasonCanary:
		return fmt.Errorf("%s is asleep, and logs go with their pods; --follow waits for the next", isvc.Name)
	default:
		return fmt.Errorf("no container of %s has started: %s: %s", isvc.Name, ready.Reason, ready.Message)
	}
}

func (l *logs) follow(ctx context.Context) error {
	var streams sync.WaitGroup
	defer streams.Wait()
	ctx, fail := context.WithCancelCause(ctx)
	for seen := map[string]bool{}; ctx.Err() == nil; {
		pods, err := l.pods(ctx, l.component)
		if err != nil {
			fail(err)
		}
		for _, pod := range pods {
			if id := diagnosis.ServerStatus(&pod).ContainerID; id != "" && !seen[id] {
				seen[id] = true
				streams.Go(func() {
					// Ignore a pod that has gone, but stop if permission is denied.
					if err := l.print(ctx, pod, true); apierrors.IsForbidden(err) {
						fail(err)
					}
				})
			}
		}
		select {
		case <-ctx.Done():
		case <-time.After(time.Second):
		}
	}
	fail(nil)
	if err := context.Cause(ctx); !errors.Is(err, context.Canceled) {
		return err
	}
	return nil
}

func (l *logs) print(ctx context.Context, pod corev1.Pod, named bool) error {
	options := l.options
	options.Container = diagnosis.Server(&pod).Name
	stream, err := l.core.CoreV1().Pods(pod.Namespace).GetLogs(pod.Name, &options).Stream(ctx)
	if err != nil {
		return err
	}
	defer func() { _ = stream.Close() }()
	prefix := ""
	if named {
		prefix = "[" + pod.Name + "] "
	}
	for lines := bufio.NewReader(stream); err == nil; {
		var line string
		if line, err = lines.ReadString('\n'); line != "" {
			l.mu.Lock()
			_, _ = fmt.Fprintln(l.out, prefix+strings.TrimSuffix(line, "\n"))
			l.mu.Unlock()
		}
	}
	if errors.Is(err, io.EOF) {
		return nil
	}
	return err
}
