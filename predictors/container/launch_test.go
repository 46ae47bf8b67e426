package container

import (
	"log/slog"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/pkg/contract"
)

func TestTheLauncherAndTheServerTakeTheSameSizes(t *testing.T) {
	g := NewWithT(t)
	// The launcher stops at a model that is absent, and so never becomes the command.
	t.Setenv(contract.EnvStorageURI, filepath.Join(t.TempDir(), "absent"))
	t.Setenv(contract.EnvModelDir, t.TempDir())
	launched := func() error { return launch(t.Context(), os.Args[:1], slog.New(slog.DiscardHandler)) }

	for text, want := range map[string]int64{"0": 0, "100Gi": 100 << 30, "2TiB": 2 << 40, "10EiB": 1 << 60} {
		t.Setenv(contract.EnvMaxUnpacked, text)
		s, err := parseSettings(nil)
		g.Expect(s.MaxUnpacked, err).To(Equal(want), text)
		g.Expect(launched()).To(MatchError(HavePrefix("ModelNotFound")), text)
	}

	t.Setenv(contract.EnvMaxUnpacked, "plenty")
	_, err := parseSettings(nil)
	g.Expect([]error{err, launched()}).To(HaveEach(MatchError(`InvalidConfiguration: SALVER_MAX_UNPACKED="plenty": give a size such as 100GiB`)))
}
