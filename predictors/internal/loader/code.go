package loader

import (
	"context"
	"errors"
	"fmt"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/salver-dev/salver/predictors/internal/modelfile"
	"github.com/salver-dev/salver/predictors/storage"
)

const requirementsFile = "requirements.txt"

// absenceLasts is how long a module that the root lacks is not looked for again.
const absenceLasts = 10 * time.Second

// rootCode is the modules and the requirements.txt in a location's root. A worker cannot import a module twice, so
// each stays as it was first fetched.
type rootCode struct {
	location *Location
	// dir has the copies.
	dir string

	mu sync.Mutex
	// frozen says that the workers run or their packages are being installed, so that requirements.txt cannot change.
	frozen bool
	copies map[storage.Entry]copied
	absent map[string]time.Time
}

// copied identifies the content of a local copy. It is empty for a requirements.txt that does not exist.
type copied struct{ version, digest string }

func newRootCode(l *Location) *rootCode {
	dir, _ := filepath.Abs(filepath.Join(l.scratch(), "code")) // it fails only with no working directory, as the download will
	return &rootCode{location: l, dir: dir, copies: map[storage.Entry]copied{{Name: requirementsFile}: {}}, absent: map[string]time.Time{}}
}

func (c *rootCode) requirements() string { return filepath.Join(c.dir, requirementsFile) }

func (c *rootCode) setFrozen(frozen bool) {
	c.mu.Lock()
	defer c.mu.Unlock()
	c.frozen = frozen
}

// check runs before each load, and fails if the root's code has changed since the workers took it. A model that was
// stored after such a change may depend on it, and would answer wrongly with the old code.
func (c *rootCode) check(ctx context.Context) error {
	c.mu.Lock()
	copies := maps.Clone(c.copies)
	// Missing modules expire only here, during a load, so that a prediction never waits for the store.
	maps.DeleteFunc(c.absent, func(_ string, since time.Time) bool { return time.Since(since) > absenceLasts })
	c.mu.Unlock()
	for entry, have := range copies {
		item, err := c.location.files.Stat(ctx, entry)
		if item.Entry = entry; err != nil && !isAbsent(err) {
			return err
		}
		if item.Version != have.version {
			if err := c.take(ctx, item); err != nil {
				return err
			}
		}
	}
	return nil
}

// fetchModule looks in Python's own order: for a package, a module, and then a folder of modules.
func (c *rootCode) fetchModule(ctx context.Context, name string) error {
	folder, file := storage.Entry{Name: name, Folder: true}, storage.Entry{Name: name + ".py"}
	c.mu.Lock()
	_, absent := c.absent[name]
	settled := absent || c.copies[folder] != copied{} || c.copies[file] != copied{}
	c.mu.Unlock()
	if settled {
		return nil
	}
	inFolder, folderErr := c.location.files.Stat(ctx, folder)
	inFile, fileErr := c.location.files.Stat(ctx, file)
	switch {
	case slices.Contains(inFolder.Files, "__init__.py"):
		c.location.packages.Store(name, time.Now())
		return c.take(ctx, inFolder)
	case folderErr != nil && !isAbsent(folderErr):
		return folderErr
	case fileErr == nil:
		return c.take(ctx, inFile)
	case !isAbsent(fileErr):
		return fileErr
	case slices.ContainsFunc(inFolder.Files, func(name string) bool { return strings.HasSuffix(name, ".py") }):
		return c.take(ctx, inFolder)
	}
	c.mu.Lock()
	defer c.mu.Unlock()
	c.absent[name] = time.Now()
	return nil
}

// take copies an item into dir. Once the workers run, an existing copy is not replaced, and an item whose content differs
// from that copy is an error. An item with no version has been deleted from the store.
func (c *rootCode) take(ctx context.Context, item storage.Item) error {
	if item.Bytes > c.location.memory.Capacity() {
		return fmt.Errorf("%s in the location's root is larger than the memory for models", item.Name)
	}
	scratch, err := os.MkdirTemp(c.location.scratch(), "")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	now, path := copied{version: item.Version}, ""
	if item.Version != "" {
		if path, err = c.location.files.Copy(ctx, item, scratch); err == nil {
			now.digest, err = modelfile.Digest(path)
		}
		if err != nil {
			return err
		}
	}

	c.mu.Lock()
	defer c.mu.Unlock()
	have, known := c.copies[item.Entry]
	switch target := filepath.Join(c.dir, item.Name); {
	case known && have.digest == now.digest:
	case known && c.frozen:
		return fmt.Errorf("%s in the location's root has changed since this server's workers took it, and they cannot take it again; "+
			"restart the server, or deploy the new code and its models to a new location", item.Name)
	case path == "":
		err = os.RemoveAll(target)
	default:
		err = errors.Join(os.MkdirAll(c.dir, 0o755), os.Rename(path, target))
	}
	if err == nil {
		c.copies[item.Entry] = now
	}
	return err
}
