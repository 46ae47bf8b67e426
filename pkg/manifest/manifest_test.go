package manifest_test

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"golang.org/x/text/encoding/unicode"

	"github.com/salver-dev/salver/pkg/manifest"
)

const clean = "kind: A\nspec:\n  list:\n    - {a.b: 1}\n---\nkind: B\n"

func objects(g Gomega, text string) (all []map[string]any) {
	documents, err := manifest.Read([]string{"-"}, false, strings.NewReader(text))
	g.Expect(err).NotTo(HaveOccurred())
	for _, d := range documents {
		if g.Expect(d.Err).NotTo(HaveOccurred()); !d.Empty() {
			all = append(all, d.Object)
		}
	}
	return all
}

func TestFilesAsPeopleSaveThemGiveTheSameObjects(t *testing.T) {
	wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	a := `{"kind": "A", "spec": {"list": [{"a.b": 1}]}}`
	for name, text := range map[string]string{
		"CRLF and a mark": "\ufeff" + strings.ReplaceAll(clean, "\n", "\r\n"),
		"UTF-16":          wide,
		"empty documents": "# top\n---\n--- # note\n" + clean + "...\n---\n\n# end",
		"JSON values":     a + "\n\t{\"kind\":\t\"B\"}",
		"JSON in YAML":    a + "\n---\nkind: B",
		"a List":          `{"kind": "List", "items": [` + a + `, {"kind": "B"}]}`,
	} {
		t.Run(name, func(t *testing.T) {
			g := NewWithT(t)
			g.Expect(objects(g, text)).To(And(HaveLen(2), Equal(objects(g, clean))))
		})
	}
}

func TestAFieldKnowsItsPlace(t *testing.T) {
	g := NewWithT(t)
	documents := manifest.Parse("f", []byte("kind: Z\n---\n---\n"+clean))
	g.Expect(documents[2].At("spec.list[0].a.b")).To(Equal("f:7: document 2 (A)"))
	g.Expect(documents[2].At("spec.absent")).To(Equal("f:5: document 2 (A)"))
	g.Expect(manifest.Parse("f", []byte("{}\n{\"a\": {\n\"b\": \"\\ud83d\\ude00\"}}"))[1].At("a.b")).To(Equal("f:3: document 2"))
}

func TestABadDocumentNamesItsCauseAndSpoilsNoOther(t *testing.T) {
	bomb := "a0: &a0 [x, x]\n"
	for i := range 30 {
		bomb += fmt.Sprintf("a%d: &a%[1]d [*a%d, *a%[2]d]\n", i+1, i)
	}
	for text, want := range map[string]string{
		"a: 1\nb: 2\na: 3": `f:5: document 2: the key "a" is also on line 3`,
		"a: 1\n\tb: 2":     "document 2: not valid YAML",
		"- a":              "not a Kubernetes object",
		"a: {{ .Value }}":  "placeholder",
		bomb:               "excessive aliasing",
		"a: " + strings.Repeat("[", 200) + strings.Repeat("]", 200): "nested more than 100 deep",
	} {
		g := NewWithT(t)
		documents := manifest.Parse("f", []byte("kind: A\n---\n"+text+"\n---\nkind: B"))
		g.Expect(documents[2].GetKind()).To(Equal("B"))
		g.Expect(documents[1].Err).To(HaveOccurred(), text)
		g.Expect(documents[1].At("") + ": " + documents[1].Err.Error()).To(ContainSubstring(want))
	}
}

func TestAFolderGivesItsManifests(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	g.Expect(os.Mkdir(filepath.Join(dir, "deep"), 0o755)).To(Succeed())
	_, err := manifest.Read([]string{dir}, false, nil)
	g.Expect(err).To(MatchError(ContainSubstring("-R")))
	for _, name := range []string{"a.YML", "b.json", ".c.yaml", "README.md", "deep/d.yaml"} {
		g.Expect(os.WriteFile(filepath.Join(dir, name), []byte(`{"kind": "A"}`), 0o644)).To(Succeed())
	}
	g.Expect(manifest.Read([]string{dir}, false, nil)).To(HaveLen(2))
	g.Expect(manifest.Read([]string{dir}, true, nil)).To(HaveLen(3))
}

func FuzzParse(f *testing.F) {
	f.Add([]byte(clean))
	f.Add([]byte(`{"kind": "List", "items": [{"a": [1, null]}]} {}`))
	f.Fuzz(func(t *testing.T, text []byte) {
		for _, d := range manifest.Parse("f", text) {
			if d.Err != nil && d.Object != nil || d.LineOf("spec.a[0]") < 1 {
				t.Errorf("%+v", d)
			}
		}
	})
}
