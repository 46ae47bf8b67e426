package predictors

import (
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/predictors/storage"
)

func TestPlaceTouchesOnlyTheModelsOwnNames(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	store := httptest.NewServer(http.FileServer(http.Dir("testdata")))
	defer store.Close()
	want, err := os.ReadFile("testdata/stump.txt")
	g.Expect(os.WriteFile(filepath.Join(dir, "mine"), nil, 0o600), err).To(Succeed())

	// Each is also a restart over what the one before has left.
	for _, uri := range []string{store.URL + "/stump.txt", filepath.Join(dir, "stump.txt"), dir + "/", "file://" + dir, "testdata", store.URL + "/stump.txt"} {
		g.Expect(Place(t.Context(), uri, storage.Options{Dir: dir})).To(Succeed(), uri)
		g.Expect(os.ReadDir(dir)).To(ConsistOf(HaveField("Name()", "mine"), HaveField("Name()", "stump.txt")), uri)
		g.Expect(os.ReadFile(filepath.Join(dir, "stump.txt"))).To(Equal(want), uri)
	}
	g.Expect(Place(t.Context(), store.URL+"/absent", storage.Options{Dir: dir})).To(MatchError(HavePrefix("ModelNotFound")))
	g.Expect(os.ReadFile("testdata/stump.txt")).To(Equal(want))
}
