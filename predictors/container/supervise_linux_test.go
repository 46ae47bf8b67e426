package container

import (
	"context"
	"log/slog"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
)

func TestASupervisedServerGetsSIGTERMOnlyOnceItsConnectionsHaveClosed(t *testing.T) {
	g := NewWithT(t)
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	g.Expect(err).NotTo(HaveOccurred())
	defer func() { _ = listener.Close() }()
	connection, err := net.Dial("tcp", listener.Addr().String())
	g.Expect(err).NotTo(HaveOccurred())
	sleep, err := exec.LookPath("sleep")
	g.Expect(err).NotTo(HaveOccurred())

	ctx, stop := context.WithCancel(t.Context())
	stop()
	ended := make(chan int, 1)
	go func() {
		code, _ := supervise(ctx, sleep, []string{"sleep", "60"}, uint64(listener.Addr().(*net.TCPAddr).Port), slog.New(slog.DiscardHandler))
		ended <- code
	}()
	g.Consistently(ended, "400ms").ShouldNot(Receive())
	g.Expect(connection.Close()).To(Succeed())
	g.Eventually(ended, "10s").Should(Receive(Equal(128 + 15)))
}

func TestTheLauncherFindsTheOneGGUFModel(t *testing.T) {
	g, dir := NewWithT(t), t.TempDir()
	command := []string{"server", "--model=" + ggufPlaceholder, cpusPlaceholder}
	write := func(content string, names ...string) ([]string, error) {
		for _, name := range names {
			g.Expect(os.WriteFile(filepath.Join(dir, name), []byte(content), 0o600)).To(Succeed())
		}
		return fillPlaceholders(command, dir)
	}
	_, err := write("<html>", "page.gguf")
	g.Expect(err).To(MatchError(And(HavePrefix("InvalidModel"), ContainSubstring("page.gguf"))))
	g.Expect(write("GGUF...", "m-00002-of-00002.gguf", "m-00001-of-00002.gguf", "mmproj-f16.gguf")).To(
		HaveExactElements("server", "--model="+filepath.Join(dir, "m-00001-of-00002.gguf"), MatchRegexp(`^[1-9]\d*$`)))
	_, err = write("GGUF...", "other")
	g.Expect(err).To(MatchError(ContainSubstring("2 GGUF models")))
}
