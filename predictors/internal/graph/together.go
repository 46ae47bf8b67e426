package graph

import (
	"context"
	"fmt"
	"slices"

	"golang.org/x/sync/errgroup"
)

// parallelRows is the fewest rows for which steps run in parallel. Waking another core takes longer than computing a few rows.
const parallelRows = 128

// together calls do for each step, concurrently where that saves time. The first error cancels the other calls.
func together(ctx context.Context, steps []*step, rows int, do func(ctx context.Context, i int) error) error {
	if len(steps) == 1 || rows < parallelRows && !slices.ContainsFunc(steps, func(s *step) bool { return s.waits }) {
		for i := range steps {
			if err := do(ctx, i); err != nil {
				return err
			}
		}
		return nil
	}
	group, ctx := errgroup.WithContext(ctx)
	for i, s := range steps {
		group.Go(func() (err error) {
			// Here a panic would end the process, and not only its request.
			defer func() {
				if cause := recover(); cause != nil {
					err = inNode(s.name, fmt.Errorf("panic: %v", cause))
				}
			}()
			return do(ctx, i)
		})
	}
	return group.Wait()
}
