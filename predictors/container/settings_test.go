package container

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
)

func TestOnlyAServerThatCallsNobodyStaysLocal(t *testing.T) {
	for args, want := range map[string]bool{
		"--storage-uri=/models/m": true, "--storage-uri=pvc://claim/m": true, "--storage-uri=s3://b/m": false, "--storage-uri=models:/m/1": false,
		"--storage-uri=/m --logger-url=https://sink.test": false, "--storage-uri=/m --predictor-host=m:80": false, "--graph={}": false, "launch server": false,
	} {
		NewWithT(t).Expect(StaysLocal(strings.Fields(args))).To(Equal(want), args)
	}
	t.Setenv("OTEL_EXPORTER_OTLP_ENDPOINT", "https://collector.test")
	NewWithT(t).Expect(StaysLocal([]string{"--storage-uri=/m"})).To(BeFalse())
}
