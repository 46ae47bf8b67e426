package loader

import (
	"context"
	"errors"
	"fmt"
	"io/fs"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/salver-dev/salver/predictors/engine"
	"github.com/salver-dev/salver/predictors/engine/python"
	"github.com/salver-dev/salver/predictors/internal/modelfile"
)

// restartPause is how long after the workers have failed to start that every load gets the same error, without a new attempt.
const restartPause = 30 * time.Second

const whyShared = "the models of a location share their Python workers, and a worker has one set of modules"

// sharedPython starts a location's workers when the first model needs them.
type sharedPython struct {
	location *Location
	code     *rootCode

	mu     sync.Mutex
	shared *python.Shared
	err    error
	failed time.Time
}

func newSharedPython(l *Location) *sharedPython {
	return &sharedPython{location: l, code: newRootCode(l)}
}

func (s *sharedPython) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shared != nil {
		s.shared.Close()
	}
}

func (s *sharedPython) load(ctx context.Context, l loading, options python.Options) (engine.Engine, error) {
	if options.Loader == modelfile.Python {
		return nil, errors.New("a model.py cannot be one of many models, as " + whyShared + "; give it a service of its own")
	}
	if err := s.code.check(ctx); err != nil {
		return nil, err
	}
	if err := s.checkOwnCode(l.member.path); err != nil {
		return nil, err
	}
	shared, err := s.start(ctx, options)
	if err != nil {
		return nil, err
	}
	return shared.Load(ctx, l.member.name, options)
}

// checkOwnCode refuses a model that would need other modules or packages than its neighbours.
func (s *sharedPython) checkOwnCode(path string) error {
	return filepath.WalkDir(path, func(file string, entry fs.DirEntry, err error) error {
		if err != nil || entry.IsDir() {
			return err
		}
		switch name, _ := filepath.Rel(path, file); {
		case slices.Contains([]string{".py", ".so"}, strings.ToLower(filepath.Ext(file))):
			return fmt.Errorf("it brings its own module %s, and %s; move it to the location's root", name, whyShared)
		case entry.Name() == requirementsFile && s.location.options.Requirements && !python.IsBaked(file, s.code.requirements()):
			return fmt.Errorf("it brings its own %s, and %s; move its lines to the %[1]s in the location's root, and then restart the server", requirementsFile, whyShared)
		}
		return nil
	})
}

func (s *sharedPython) start(ctx context.Context, options python.Options) (*python.Shared, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.shared != nil || time.Since(s.failed) < restartPause {
		return s.shared, s.err
	}
	o := s.location.options
	options.Log = o.Log
	s.code.setFrozen(true)
	if options.Packages, s.err = o.install(ctx, options.Python, s.code.requirements()); s.err == nil {
		s.shared, s.err = python.StartShared(ctx, options, python.Modules{Dir: s.code.dir, Fetch: s.code.fetchModule}, s.location.memory)
	}
	if s.err != nil {
		s.failed = time.Now()
		s.code.setFrozen(false)
	}
	return s.shared, s.err
}
