package loader

import (
	"context"
	"fmt"
	"log/slog"
	"maps"
	"regexp"
	"slices"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/salver-dev/salver/pkg/contract"
	"github.com/salver-dev/salver/predictors/storage"
)

const (
	// These limit the rate and the burst of listing requests to the store, however many unknown names clients ask for.
	pagesPerSecond, pagesAtOnce = 2, 20
	// maxModels bounds the time and the memory of one listing.
	maxModels = 200_000
)

var (
	// ending matches a file's extension, including a double one such as .tar.gz.
	ending = regexp.MustCompile(`(?i)(\.(tar|pkl|pickle|joblib)\.(gz|bz2|xz|z|lzma|lz4)|\.[^.]*)$`)
	// noModel matches the files that may be stored beside the models but are not models.
	noModel = regexp.MustCompile(`(?i)^(requirements\.txt|_SUCCESS|(README|LICENSE)(\.txt)?|.*\.(py|pyc|md|ipynb))$`)
)

// modelName returns "" for an entry that is no model.
func modelName(entry storage.Entry) string {
	switch {
	case entry.Folder:
		return entry.Name
	case noModel.MatchString(entry.Name):
		return ""
	}
	return ending.ReplaceAllString(entry.Name, "")
}

// entries maps each model name to the store's entries that have that name.
type entries map[string][]storage.Entry

func (e entries) add(page []storage.Entry) {
	for _, entry := range page {
		// A folder can end one page and start the next.
		if name := modelName(entry); name != "" && !slices.Contains(e[name], entry) {
			e[name] = append(e[name], entry)
		}
	}
}

// names is the last listing of a location. At the start that is only its first page.
type names struct {
	ctx     context.Context
	files   *storage.Collection
	refresh time.Duration
	log     *slog.Logger
	pages   *rate.Limiter

	mu sync.Mutex
	// entries is replaced, and never changed.
	entries entries
	partial bool
	// begun is when the last listing began, and err is how it ended. listing is closed when the one under way ends.
	begun   time.Time
	err     error
	listing chan struct{}
}

func newNames(ctx context.Context, files *storage.Collection, refresh time.Duration, log *slog.Logger) *names {
	n := &names{ctx: ctx, files: files, refresh: refresh, log: log, pages: rate.NewLimiter(pagesPerSecond, pagesAtOnce), entries: entries{}, partial: files.More, begun: time.Now()}
	n.entries.add(files.First)
	return n
}

// lookUp never waits for the store.
func (n *names) lookUp(name string) []storage.Entry {
	n.mu.Lock()
	defer n.mu.Unlock()
	// Refreshing the listing in the background detects a second entry with a name that is already known.
	if time.Since(n.begun) > n.refresh {
		n.start()
	}
	return n.entries[name]
}

func (n *names) known() []string {
	n.mu.Lock()
	entries := n.entries
	n.mu.Unlock()
	return slices.Sorted(maps.Keys(entries))
}

func (n *names) isPartial() bool {
	n.mu.Lock()
	defer n.mu.Unlock()
	return n.partial
}

// renew waits for a listing that began after the given time, unless the rate limit does not allow a new one. It returns
// the error of the last listing.
func (n *names) renew(ctx context.Context, after time.Time) error {
	for {
		n.mu.Lock()
		n.start()
		listing, recent := n.listing, !n.begun.Before(after)
		n.mu.Unlock()
		if listing != nil {
			select {
			case <-listing:
			case <-ctx.Done():
				return ctx.Err()
			}
		}
		n.mu.Lock()
		err := n.err
		if n.mu.Unlock(); listing == nil || recent || err != nil {
			return err
		}
	}
}

// start begins a listing. The caller holds the lock.
func (n *names) start() {
	if n.listing == nil && n.pages.Allow() {
		n.listing, n.begun = make(chan struct{}), time.Now()
		go n.list()
	}
}

func (n *names) list() {
	found, pages := entries{}, 0
	err := n.files.Walk(n.ctx, func(page []storage.Entry) bool {
		if pages++; pages > 1 {
			n.pages.Reserve() // a listing is never paused; its extra pages delay the next listing
		}
		found.add(page)
		return len(found) <= maxModels
	})
	if len(found) > maxModels {
		err = &contract.Failure{Reason: contract.InvalidConfiguration, Message: fmt.Sprintf("the location holds more than %d models; split it between services", maxModels)}
	}
	n.mu.Lock()
	defer n.mu.Unlock()
	if err == nil {
		n.entries, n.partial = found, false
	} else if n.err == nil && n.ctx.Err() == nil {
		n.log.Error("cannot list the models", "error", err)
	}
	close(n.listing)
	n.listing, n.err = nil, err
}
