// Package builtin lists the deployers that come with Salver.
package builtin

import (
	"github.com/salver-dev/salver/pkg/deployer"
	"github.com/salver-dev/salver/pkg/deployer/knative"
	"github.com/salver-dev/salver/pkg/deployer/raw"
)

// DefaultMode is that of a service with no annotation, unless the installation chooses another.
const DefaultMode = knative.Mode

// Deployers returns one for each mode.
func Deployers() []deployer.Deployer { return []deployer.Deployer{knative.Deployer{}, raw.Deployer{}} }
