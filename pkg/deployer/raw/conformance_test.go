package raw_test

import (
	"testing"

	"github.com/salver-dev/salver/pkg/deployer/conformance"
	"github.com/salver-dev/salver/pkg/deployer/raw"
	"github.com/salver-dev/salver/test/standin"
)

func TestConformance(t *testing.T) { conformance.Run(t, raw.Deployer{}, standin.Settle) }
