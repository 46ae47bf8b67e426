package registry

import (
	"context"
	"errors"
	"log/slog"
	"slices"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
)

const refresh = time.Minute

// store has a model of 100 bytes for each name in versions. The digest of one is its name and version.
type store struct {
	mu       sync.Mutex
	versions map[string]string
	// down fails every look, after a while.
	down           bool
	loaded, closed []string
}

func (s *store) Names(context.Context) ([]string, error) { return nil, nil }
func (s *store) Load(string, time.Duration)              {}
func (s *store) Eviction()                               {}

func (s *store) with(change func()) {
	s.mu.Lock()
	defer s.mu.Unlock()
	change()
}

func (s *store) Find(_ context.Context, name string) (Stored, error) {
	s.mu.Lock()
	version, down := s.versions[name], s.down
	s.mu.Unlock()
	if down {
		time.Sleep(20 * time.Second)
		return Stored{}, errors.New("the store is down")
	} else if version == "" {
		return Stored{}, ErrUnknown
	}
	return Stored{Version: version, Bytes: 30, Load: func(ctx context.Context, reserve func(int64) error) (Loaded, error) {
		if err := reserve(map[bool]int64{true: 1000, false: 10}[strings.HasPrefix(name, "large")]); err != nil {
			return Loaded{}, err
		}
		s.with(func() { s.loaded = append(s.loaded, name) })
		loaded := Loaded{Digest: name + version, Bytes: 100, Close: func() error { s.with(func() { s.closed = append(s.closed, name+version) }); return nil }}
		switch version {
		case "hangs":
			<-ctx.Done()
			return loaded, ctx.Err()
		case "slow":
			time.Sleep(5 * time.Second)
		case "overwritten":
			s.with(func() { s.versions[name] = "2" })
			return loaded, errors.New("it is cut short")
		case "broken":
			return loaded, errors.New("it is corrupt")
		case "panics":
			panic("no such index")
		case "huge":
			loaded.Bytes = 1000
		}
		return loaded, nil
	}}, nil
}

// each runs a test on a fake clock, with room for three models. A version is given as NAME=VERSION, or else is 1.
func each(t *testing.T, models string, test func(g Gomega, r *Registry[string], s *store)) {
	synctest.Test(t, func(t *testing.T) {
		s := &store{versions: map[string]string{}}
		for model := range strings.FieldsSeq(models) {
			name, version, _ := strings.Cut(model+"=1", "=")
			s.versions[name] = strings.TrimSuffix(version, "=1")
		}
		r := New(Options{
			Source: s, Capacity: func() int64 { return 300 }, Refresh: refresh, MaxQueueWait: 30 * time.Second, MaxWaiting: 4, Observer: s, Log: slog.New(slog.DiscardHandler),
		}, func(loaded Loaded) string { return loaded.Digest })
		test(NewWithT(t), r, s)
		r.Close()
		if models, bytes := r.Size(); models != 0 || bytes != 0 {
			t.Errorf("%d models and %d bytes are left", models, bytes)
		}
	})
}

func ask(r *Registry[string], name string) (string, error) {
	time.Sleep(time.Millisecond)
	l, err := r.Acquire(context.Background(), name)
	if err != nil {
		return "", err
	}
	defer synctest.Wait()
	defer l.Release()
	return l.Model, nil
}

func TestTheIdleModelThatWasUsedLongestAgoGoes(t *testing.T) {
	each(t, "a b c d", func(g Gomega, r *Registry[string], s *store) {
		answering, err := r.Acquire(context.Background(), "a")
		g.Expect(err).NotTo(HaveOccurred())
		for _, name := range []string{"b", "c", "b", "d"} {
			g.Expect(ask(r, name)).To(Equal(name + "1"))
		}
		g.Expect(s.closed).To(Equal([]string{"c1"}))

		g.Expect(r.Unload(context.Background(), "a")).To(Succeed())
		synctest.Wait()
		g.Expect(s.closed).To(HaveLen(1))
		answering.Release()
		synctest.Wait()
		g.Expect(s.closed).To(Equal([]string{"c1", "a1"}))
	})
}

func TestALoadWaitsForAModelToFinishAnswering(t *testing.T) {
	each(t, "a b c d", func(g Gomega, r *Registry[string], s *store) {
		var leases []*Lease[string]
		for _, name := range []string{"a", "b", "c"} {
			l, _ := r.Acquire(context.Background(), name)
			leases = append(leases, l)
		}
		g.Expect(ask(r, "d")).Error().To(MatchError(ErrNoRoom))
		time.AfterFunc(time.Second, leases[1].Release)
		g.Expect(ask(r, "d")).To(Equal("d1"))
		g.Expect(s.closed).To(Equal([]string{"b1"}))
		leases[0].Release()
		leases[2].Release()
	})
}

func TestAHangingLoadKeepsNoOtherModelWaiting(t *testing.T) {
	each(t, "slow=hangs a b c", func(g Gomega, r *Registry[string], s *store) {
		errs := make(chan error, 3)
		for range cap(errs) {
			go func() { _, err := r.Acquire(context.Background(), "slow"); errs <- err }()
		}
		g.Expect(<-errs).To(MatchError(ErrTooManyWaiting))
		start := time.Now()
		for _, name := range []string{"a", "b", "c"} {
			g.Expect(ask(r, name)).To(Equal(name + "1"))
		}
		g.Expect(time.Since(start)).To(Equal(3 * time.Millisecond))
		g.Expect([]error{<-errs, <-errs}).To(HaveEach(MatchError(ContainSubstring("did not load within"))))
		g.Expect(slices.Sorted(slices.Values(s.loaded))).To(Equal([]string{"a", "b", "c", "slow"}))
	})
}

func TestABrokenModelIsTriedLessAndLessOftenUntilItIsMended(t *testing.T) {
	for version, cause := range map[string]string{"broken": "corrupt", "panics": "no such index", "huge": "can never fit"} {
		each(t, "a="+version, func(g Gomega, r *Registry[string], s *store) {
			for range 600 {
				g.Expect(ask(r, "a")).Error().To(MatchError(ContainSubstring(cause)))
				time.Sleep(100 * time.Millisecond)
			}
			g.Expect(s.loaded).To(HaveLen(6), "after 0, 1, 3, 7, 15 and 31 seconds")
			s.with(func() { s.versions["a"] = "2" })
			time.Sleep(time.Second)
			g.Expect(ask(r, "a")).To(Equal("a2"))
		})
	}
}

func TestNoAnswerComesFromFilesThatWereReplacedLongAgo(t *testing.T) {
	each(t, "busy idle", func(g Gomega, r *Registry[string], s *store) {
		g.Expect(ask(r, "idle")).To(Equal("idle1"))
		g.Expect(ask(r, "busy")).To(Equal("busy1"))
		s.with(func() { s.versions["idle"], s.versions["busy"] = "slow", "2" })
		for range 59 {
			time.Sleep(time.Second)
			l := r.TryAcquire("busy")
			g.Expect(l).NotTo(BeNil(), "a model in steady use never waits")
			l.Release()
		}
		g.Expect(ask(r, "busy")).To(Equal("busy2"))
		time.Sleep(time.Second)
		g.Expect(ask(r, "idle")).To(Equal("idleslow"))
		g.Expect(s.closed).To(ConsistOf("busy1", "idle1"))
	})
}

func TestLoadedModelsOutlastTheStoreAndABrokenReplacement(t *testing.T) {
	each(t, "a b c", func(g Gomega, r *Registry[string], s *store) {
		for _, name := range []string{"a", "b", "c"} {
			g.Expect(ask(r, name)).To(Equal(name + "1"))
		}
		s.with(func() { s.versions["a"] = "broken" })
		g.Expect(r.Load(context.Background(), "a")).To(MatchError("it is corrupt"))
		g.Expect(ask(r, "a")).To(Equal("a1"))

		s.with(func() { s.down = true })
		time.Sleep(2 * refresh)
		start := time.Now()
		for range 10 {
			g.Expect(ask(r, "a")).To(Equal("a1"))
		}
		g.Expect(time.Since(start)).To(BeNumerically("~", checkWait, 20*time.Millisecond))
	})
}

func TestLargeLoadsThatHangLeaveRoomForTheOthers(t *testing.T) {
	each(t, "large1=hangs large2=hangs a", func(g Gomega, r *Registry[string], s *store) {
		g.Expect(ask(r, "a")).To(Equal("a1"))
		go func() { _, _ = r.Acquire(context.Background(), "large1") }()
		synctest.Wait()
		g.Expect(ask(r, "large2")).Error().To(MatchError(ErrNoRoom))
		g.Expect(s.closed).To(BeEmpty())
	})
}

func TestFilesThatAreReplacedDuringTheirLoadFailNoRequest(t *testing.T) {
	each(t, "a=overwritten", func(g Gomega, r *Registry[string], _ *store) {
		g.Expect(ask(r, "a")).To(Equal("a2"))
	})
}
