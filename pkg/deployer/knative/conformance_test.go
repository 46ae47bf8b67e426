package knative_test

import (
	"testing"

	"github.com/salver-dev/salver/pkg/deployer/conformance"
	"github.com/salver-dev/salver/pkg/deployer/knative"
	"github.com/salver-dev/salver/test/standin"
)

func TestConformance(t *testing.T) { conformance.Run(t, knative.Deployer{}, standin.Settle) }
