package controller

import (
	"context"
	"crypto/sha256"
	"fmt"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/internal/apikey"
	"github.com/salver-dev/salver/pkg/contract"
)

// pollKeys is how soon the status shows that the Secret of spec.auth has gone.
const pollKeys = 30 * time.Second

// keySecret summarizes a Secret with callers' keys. It holds no key itself.
type keySecret struct {
	name    string
	found   bool
	callers int
	// own is the digest of the service's own key, or "".
	own string
}

func (p *pass) readKeys(ctx context.Context, name string) (keySecret, error) {
	read, secret := keySecret{name: name}, &corev1.Secret{}
	if err := p.live.Get(ctx, client.ObjectKey{Namespace: p.isvc.Namespace, Name: name}, secret); apierrors.IsNotFound(err) {
		return read, nil
	} else if err != nil {
		return read, fmt.Errorf("reading the Secret of spec.auth: %w", err)
	}
	read.found = true
	for caller, content := range secret.Data {
		if key, err := apikey.Of(caller, content); err == nil && caller == contract.OwnKey {
			read.own = fmt.Sprintf("%x", sha256.Sum256([]byte(key)))
		} else if err == nil {
			read.callers++
		}
	}
	return read, nil
}

// lacksCallers says why nobody can get in, or returns nil.
func (s keySecret) lacksCallers(service string) error {
	switch {
	case !s.found:
		return fmt.Errorf("spec.auth: the Secret %s does not exist, so no caller has a key: correct secretName, or run salver keys add %s CALLER --secret %[1]s", s.name, service)
	case s.callers == 0:
		return fmt.Errorf("spec.auth: the Secret %s has no caller's key, which is one word of ASCII text: run salver keys add %s CALLER --secret %[1]s", s.name, service)
	}
	return nil
}

// lacksOwn says why the service's pods cannot call each other, or returns nil.
func (s keySecret) lacksOwn(service string) error {
	if s.own != "" {
		return nil
	}
	return fmt.Errorf("the Secret %s lacks the entry %s, with which the service's pods call each other: run salver keys add %s %[2]s --secret %[1]s", s.name, contract.OwnKey, service)
}
