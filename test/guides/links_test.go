package guides

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/salver-dev/salver/test/toolbox"
)

var (
	code    = regexp.MustCompile("(?s)```.*?```")
	heading = regexp.MustCompile(`(?m)^#+ (.*)$`)
	link    = regexp.MustCompile(`\]\(([^):\s]+)\)`)
	// mention is how a message, a command's help or a comment names a page.
	mention = regexp.MustCompile(`\b(docs/[\w/-]+\.md(?:#[\w-]+)?)`)
)

// anchorsOf names a page's headings as GitHub does.
func anchorsOf(page []byte) (anchors []string) {
	for _, found := range heading.FindAllSubmatch(code.ReplaceAll(page, nil), -1) {
		anchors = append(anchors, strings.ReplaceAll(regexp.MustCompile(`[^\pL\d_ -]`).ReplaceAllString(strings.ToLower(string(found[1])), ""), " ", "-"))
	}
	return anchors
}

func TestEveryLinkLeadsToAPageAndAHeading(t *testing.T) {
	t.Chdir(toolbox.Root(t))
	g := NewWithT(t)
	files, err := exec.Command("git", "ls-files", "--cached", "--others", "--exclude-standard", ":!*/testdata/released/*").Output()
	g.Expect(err).NotTo(HaveOccurred())
	indexed := map[string]bool{"docs/README.md": true}
	for file := range strings.FieldsSeq(string(files)) {
		text, _ := os.ReadFile(file) // it may have been deleted since the last commit
		pattern, folder := mention, "."
		if strings.HasSuffix(file, ".md") {
			pattern, folder, text = link, filepath.Dir(file), code.ReplaceAll(text, nil)
		}
		for _, found := range pattern.FindAllSubmatch(text, -1) {
			path, anchor, _ := strings.Cut(string(found[1]), "#")
			target := filepath.Join(folder, path)
			if path == "" {
				target = file
			}
			indexed[target] = indexed[target] || file == "docs/README.md"
			page, _ := os.ReadFile(target) // it may be a folder
			if _, err := os.Stat(target); err != nil || anchor != "" && !slices.Contains(anchorsOf(page), anchor) {
				t.Errorf("%s: %s leads nowhere", file, found[1])
			}
		}
	}
	pages, _ := filepath.Glob("docs/*/*.md")
	g.Expect(pages).NotTo(BeEmpty())
	for _, page := range pages {
		if !indexed[page] {
			t.Errorf("docs/README.md does not list %s", page)
		}
	}
}
