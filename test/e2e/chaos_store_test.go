package e2e

import (
	"io"
	"math"
	"net"
	"os"
	"strings"
	"sync/atomic"
	"time"

	. "github.com/onsi/ginkgo/v2"
	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/pkg/contract"
)

// storeFault is what becomes of a connection to the store.
type storeFault struct {
	// passes is how many bytes the store may send before the connection is cut. With none, it is down.
	passes func() int64
	// pause comes after each KiB.
	pause time.Duration
}

// faultyStore stands between pods and the real store.
type faultyStore struct {
	net.Listener
	fault atomic.Pointer[storeFault]
	cuts  atomic.Int64
}

func startFaultyStore(fault storeFault) *faultyStore {
	listener, err := net.Listen("tcp", nodeIP+":0")
	Expect(err).NotTo(HaveOccurred())
	DeferCleanup(listener.Close)
	s := &faultyStore{Listener: listener}
	s.fault.Store(&fault)
	go func() {
		for pod, err := s.Accept(); err == nil; pod, err = s.Accept() {
			go s.relay(pod, s.fault.Load())
		}
	}()
	return s
}

func (s *faultyStore) relay(pod net.Conn, fault *storeFault) {
	defer func() { _ = pod.Close() }()
	store, err := net.Dial("tcp", strings.TrimPrefix(os.Getenv("AWS_ENDPOINT_URL"), "http://"))
	if err != nil {
		return
	}
	go func() {
		_, _ = io.Copy(store, pod)
		_ = store.Close()
	}()
	for left := fault.passes(); left > 0; time.Sleep(fault.pause) {
		n, err := io.CopyN(pod, store, min(left, 1<<10))
		if left -= n; err != nil {
			return
		}
	}
	s.cuts.Add(1)
}

// serve applies a model that is to come through this store.
func (s *faultyStore) serve(mode string, m model) {
	ns.Serve(mode, m.with(small+", env: [{name: AWS_ENDPOINT_URL, value: 'http://"+s.Addr().String()+"'}]"))
}

var _ = Describe("The object store", chaos, func() {
	all := func() int64 { return math.MaxInt64 }

	inEachMode("is down during an update", func(mode string) {
		during, store := serveAUnderLoad(mode), startFaultyStore(storeFault{passes: func() int64 { return 0 }})
		store.serve(mode, modelB)
		timed("named", func() { ns.Await(string(contract.DownloadFailed), modelB.uri()) })
		Expect(ns.IsServing()).To(BeTrue())
		after, generation := steadyLoad(), ns.Current().Generation
		during.expectNoneLost(modelA)

		store.fault.Store(&storeFault{passes: all})
		timed("from its return, updated", func() { ns.Await(v1beta1.ReasonAvailable) })
		Expect(ns.Current().Generation).To(Equal(generation))
		expectOnly(address(), modelB)
		after.expectNoneLost(modelA, modelB)
	})

	inEachMode("cuts every connection, and then sends 5 KiB a second", func(mode string) {
		random := dice(mode)
		lengths := make([]int64, 64)
		for i := range lengths {
			lengths[i] = 1 + random.Int64N(8<<10)
		}
		var next atomic.Int64
		traffic := serveAUnderLoad(mode)
		store := startFaultyStore(storeFault{passes: func() int64 { return lengths[next.Add(1)%64] }})
		store.serve(mode, modelB)
		timed("cut: updated", func() { ns.Await(v1beta1.ReasonAvailable) })
		Expect(store.cuts.Load()).To(BeNumerically(">", 5))
		note("%d connections were cut", store.cuts.Load())
		expectOnly(address(), modelB)

		store.fault.Store(&storeFault{passes: all, pause: 200 * time.Millisecond})
		store.serve(mode, modelC)
		timed("slow: updated", func() { ns.Await(v1beta1.ReasonAvailable) })
		expectOnly(address(), modelC)
		Expect(restarts()).To(BeZero())
		traffic.expectNoneLost(modelA, modelB, modelC)
	})
})
