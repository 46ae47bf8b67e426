// Package keyring holds the callers' API keys, and reloads them from their folder as it changes.
package keyring

import (
	"context"
	"crypto/sha256"
	"crypto/subtle"
	"errors"
	"fmt"
	"io"
	"log/slog"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync/atomic"
	"time"

	"github.com/salver-dev/salver/internal/apikey"
	"github.com/salver-dev/salver/pkg/contract"
)

const refresh = time.Second

// Ring is the keys in a folder, with one file for each caller.
type Ring struct {
	folder  string
	log     *slog.Logger
	current atomic.Pointer[keys]
	// logged is what the log last said of the folder.
	logged string
}

type keys struct {
	// Digests all have the same length, so comparing them does not reveal the length of a key.
	digests [][sha256.Size]byte
	// callers is sorted, and callers[i] owns digests[i].
	callers []string
	own     string
}

// New reads the folder. One that cannot be read lets nobody in.
func New(folder string, log *slog.Logger) *Ring {
	r := &Ring{folder: folder, log: log}
	r.Reload()
	return r
}

// Follow reloads the folder until ctx ends.
func (r *Ring) Follow(ctx context.Context) {
	for ticks := time.Tick(refresh); ; {
		select {
		case <-ticks:
			r.Reload()
		case <-ctx.Done():
			return
		}
	}
}

// Reload replaces the keys with those in the folder.
func (r *Ring) Reload() {
	next := &keys{}
	entries, problems := os.ReadDir(r.folder)
	for _, entry := range entries {
		// The kubelet keeps its own files under such names.
		if caller := entry.Name(); !strings.HasPrefix(caller, ".") {
			problems = errors.Join(problems, next.add(caller, filepath.Join(r.folder, caller)))
		}
	}
	r.current.Store(next)

	if state := fmt.Sprint(next.callers, problems); state != r.logged {
		r.logged = state
		if problems != nil {
			r.log.Warn("some keys cannot be used", "error", problems)
		}
		if len(next.callers) == 0 {
			r.log.Warn("there are no keys, so every request is refused", "folder", r.folder)
		} else {
			r.log.Info("read the keys", "callers", strings.Join(next.callers, ", "))
		}
	}
}

func (k *keys) add(caller, path string) error {
	content, err := readFile(path)
	if err != nil {
		return err
	}
	key, err := apikey.Of(caller, content)
	if err != nil {
		return err
	}
	digest := sha256.Sum256([]byte(key))
	if i := slices.Index(k.digests, digest); i >= 0 {
		err = fmt.Errorf("%s has the key of %s, so its requests are recorded under that name", caller, k.callers[i])
	}
	if k.digests, k.callers = append(k.digests, digest), append(k.callers, caller); caller == contract.OwnKey {
		k.own = key
	}
	return err
}

// readFile opens only regular files. A named pipe would block the reload, so that no key could be revoked afterwards.
func readFile(path string) ([]byte, error) {
	if info, err := os.Stat(path); err != nil {
		return nil, err
	} else if !info.Mode().IsRegular() {
		return nil, fmt.Errorf("%s is not a file", path)
	}
	file, err := os.Open(path)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }()
	return io.ReadAll(io.LimitReader(file, apikey.MaxBytes+1))
}

// Caller returns the name of the caller whose key is in an Authorization header, or "". The keys are compared in constant time.
func (r *Ring) Caller(authorization string) string {
	scheme, key, _ := strings.Cut(authorization, " ")
	if !strings.EqualFold(scheme, "Bearer") {
		return ""
	}
	k, digest, found := r.current.Load(), sha256.Sum256([]byte(strings.TrimSpace(key))), -1
	for i := range slices.Backward(k.digests) {
		found = subtle.ConstantTimeSelect(subtle.ConstantTimeCompare(k.digests[i][:], digest[:]), i, found)
	}
	if found < 0 {
		return ""
	}
	return k.callers[found]
}

// Knows reports whether a caller has a key.
func (r *Ring) Knows(caller string) bool {
	_, found := slices.BinarySearch(r.current.Load().callers, caller)
	return found
}

// Own returns the service's own key, or "".
func (r *Ring) Own() string { return r.current.Load().own }
