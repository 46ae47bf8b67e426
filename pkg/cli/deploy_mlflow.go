package cli

import (
	"context"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
	"github.com/salver-dev/salver/internal/mlregistry"
	"github.com/salver-dev/salver/pkg/contract"
)

// tracking returns the MLflow server that this shell names, or else the one that --env names.
func (d *deployFlags) tracking() (*mlregistry.Server, error) {
	address := os.Getenv(mlregistry.TrackingVariable)
	for _, pair := range d.env {
		if value, ok := strings.CutPrefix(pair, mlregistry.TrackingVariable+"="); ok && address == "" {
			address = value
		}
	}
	return mlregistry.At(address)
}

// pinVersion replaces an alias of MLflow's by its version, as pods that start later would find another.
func (d *deployFlags) pinVersion(ctx context.Context, out io.Writer) error {
	if contract.Store(d.uri) != contract.MLflow {
		return nil
	}
	reference, err := mlregistry.Parse(d.uri)
	if err != nil {
		return usage("%s: %v", contract.RedactURI(d.uri), err)
	} else if !reference.Moves() {
		return nil
	}
	server, err := d.tracking()
	if err != nil {
		return usage("to find the version of %s, %v", d.uri, err)
	}
	ctx, cancel := context.WithTimeout(ctx, time.Minute)
	defer cancel()
	pinned, err := server.Pin(ctx, reference)
	if err != nil {
		return fmt.Errorf("finding the version of %s: %w", d.uri, err)
	}
	say(out, "%s is now %s, so that is what the service gets.", d.uri, pinned)
	d.uri = pinned
	return nil
}

// passTracking gives pods this machine's tracking server, unless they may have one already. It passes no credentials.
func (d *deployFlags) passTracking(c *v1beta1.ContainerSpec) {
	told := len(c.EnvFrom) > 0 || slices.ContainsFunc(c.Env, func(v corev1.EnvVar) bool { return v.Name == mlregistry.TrackingVariable })
	if server, err := d.tracking(); err == nil && !told && contract.Store(d.uri) == contract.MLflow {
		c.Env = append(c.Env, corev1.EnvVar{Name: mlregistry.TrackingVariable, Value: server.URL.String()})
	}
}
