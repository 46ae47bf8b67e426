// Package guides runs the pages of docs/guides as their readers would.
package guides

import (
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"strings"
)

// OnCluster lists the guides that need one. The end-to-end suite runs those, and this package's test the rest.
var OnCluster = []string{"tutorial.md", "deploy-a-pipeline.md", "roll-out-safely.md", "protect-a-service.md"}

// These sections say how to get what the test has already, or have what it cannot reach.
var notRun = regexp.MustCompile(`(?s)\n## (Before you start|On a cluster)\n.*?(\n## |$)`)

var block = regexp.MustCompile("(?s)```(sh|python|text)\n(.*?)```")

// ClusterSection returns a script of a page's first Python block, which trains, and that of its section "On a cluster".
func ClusterSection(root, name string) (script string, err error) {
	page, err := os.ReadFile(filepath.Join(root, "docs", "guides", name))
	_, section, _ := strings.Cut(string(page), "\n## On a cluster\n")
	first := regexp.MustCompile("(?s)```python\n(.*?)```")
	for _, text := range []string{string(page), section} {
		script += python(first.FindStringSubmatch(text)[1])
	}
	return `cd "$HOME"` + "\n" + script, err
}

func python(program string) string {
	return "python - <<'END_OF_PYTHON'\n" + program + "END_OF_PYTHON\n"
}

// Guide is a page as one script, and the output that the page shows.
type Guide struct {
	Script string
	shown  []string
}

// Read joins the page's sh and python blocks. Each python block is a program of its own, and a text block shows output.
func Read(root, name string) (Guide, error) {
	page, err := os.ReadFile(filepath.Join(root, "docs", "guides", name))
	// The page leaves a server running in the background, as a reader's terminal would.
	g := Guide{Script: `cd "$HOME"; trap 'kill $(jobs -p) 2>/dev/null || true; wait' EXIT` + "\n"}
	for _, found := range block.FindAllStringSubmatch(notRun.ReplaceAllString(string(page), "$2"), -1) {
		switch found[1] {
		case "sh":
			g.Script += found[2]
		case "python":
			g.Script += python(found[2])
		default:
			g.shown = append(g.shown, strings.Split(strings.TrimSpace(found[2]), "\n")...)
		}
	}
	if err == nil && len(g.shown) == 0 {
		err = fmt.Errorf("%s shows no output", name)
	}
	return g, err
}

// Check looks for the lines that the page shows, in their order. Spaces may differ, and an ellipsis stands for any text.
func (g Guide) Check(output string) error {
	rest := output
	for _, line := range g.shown {
		pattern := strings.ReplaceAll(regexp.QuoteMeta(strings.Join(strings.Fields(line), " ")), " ", `[ \t]+`)
		at := regexp.MustCompile(strings.ReplaceAll(pattern, "…", ".*")).FindStringIndex(rest)
		if at == nil {
			return fmt.Errorf("the page shows %q, and the output has no such line there:\n%s", line, output)
		}
		rest = rest[at[1]:]
	}
	return nil
}
