// Package config embeds the manifests, so that the CLI installs and checks with the very files that
// kustomize reads.
package config

import "embed"

// Files has the kustomizations.
//
//go:embed confined crd default manager policy rbac runtimes/*.yaml
var Files embed.FS
