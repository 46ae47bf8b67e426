package storage

import (
	"archive/tar"
	"cmp"
	"context"
	"errors"
	"io"
	"maps"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"github.com/google/go-containerregistry/pkg/authn"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/google/go-containerregistry/pkg/v1/partial"
	"github.com/google/go-containerregistry/pkg/v1/remote"
	"github.com/google/go-containerregistry/pkg/v1/remote/transport"

	"github.com/salver-dev/salver/pkg/contract"
)

// titleAnnotation names the file that a layer of an artifact is.
const titleAnnotation = "org.opencontainers.image.title"

// ociSource is an image with the model under /models, or an artifact whose layers are its files.
type ociSource struct{ name.Reference }

func newOCISource(uri string) (source, error) {
	_, rest, _ := strings.Cut(uri, "://")
	reference, err := name.ParseReference(strings.TrimRight(rest, "/"))
	if err != nil {
		return nil, errors.New("write oci://REGISTRY/REPOSITORY:TAG, in lower case; credentials go in imagePullSecrets")
	}
	return ociSource{reference}, nil
}

func registryOptions(ctx context.Context, login authn.Authenticator) []remote.Option {
	return []remote.Option{remote.WithContext(ctx), remote.WithAuth(login), remote.WithRetryStatusCodes()}
}

func explainRegistry(err error) error {
	if answer, ok := errors.AsType[*transport.Error](err); ok {
		return statusError(answer.StatusCode, "check the repository and the tag", "check the repository, and imagePullSecrets")
	}
	return err
}

// logins returns the credentials to try, in order: those of the pull Secrets, or else Docker's, or else none.
func (s ociSource) logins(ctx context.Context) ([]authn.Authenticator, error) {
	ring, err := readPullSecrets()
	if logins := ring.lookup(s.Context()); err != nil || len(logins) > 0 {
		return logins, err
	}
	login, err := authn.Resolve(ctx, authn.DefaultKeychain, s.Context())
	return []authn.Authenticator{login}, err
}

// manifest tries each login, as one may have expired, or be for other repositories. It returns the one that worked.
func (s ociSource) manifest(ctx context.Context, d *download) (manifest *v1.Manifest, login authn.Authenticator, err error) {
	logins, err := s.logins(ctx)
	if err != nil {
		return nil, nil, err
	}
	var loginErr error
	for _, login := range logins {
		err := d.retry(ctx, func(ctx context.Context, _ watcher) error {
			found, err := remote.Get(s.Reference, registryOptions(ctx, login)...)
			if err == nil {
				manifest, err = manifestOf(found)
			}
			return explainRegistry(err)
		})
		// Some registries answer "not found" to a login that may not see the repository.
		if !hasReason(err, contract.AccessDenied) && !hasReason(err, contract.ModelNotFound) {
			return manifest, login, err
		}
		// If any login was let in, a wrong tag is the likelier cause.
		if !hasReason(loginErr, contract.ModelNotFound) {
			loginErr = err
		}
	}
	if hasReason(loginErr, contract.AccessDenied) && logins[0] == authn.Anonymous {
		loginErr = failure(contract.AccessDenied, "access denied, and none of the imagePullSecrets has an entry for %s; check the repository, or add one", s.Context())
	}
	return nil, nil, loginErr
}

func (s ociSource) fetch(ctx context.Context, d *download) (string, error) {
	manifest, login, err := s.manifest(ctx, d)
	if err != nil {
		return "", err
	}
	artifact := !slices.ContainsFunc(manifest.Layers, func(l v1.Descriptor) bool { return l.Annotations[titleAnnotation] == "" })
	objects, layers := map[string]object{}, []string{}
	for _, layer := range manifest.Layers {
		file := layer.Digest.Hex
		if artifact {
			file = layer.Annotations[titleAnnotation]
		}
		objects[file] = object{file, known(description{size: layer.Size, checksum: sha256Sum(layer.Digest.Hex)}), s.blob(layer.Digest, login)}
		layers = append(layers, filepath.Join(d.folder(), file))
	}
	if err := d.all(ctx, slices.Collect(maps.Values(objects))...); err != nil || (artifact && len(objects) > 0) {
		return d.folder(), err
	}
	return d.unpack(ctx, func(u *unpacker) error { return flatten(u, layers) })
}

func (s ociSource) blob(digest v1.Hash, login authn.Authenticator) func(context.Context, int64, int64) (io.ReadCloser, error) {
	return func(ctx context.Context, _, _ int64) (content io.ReadCloser, err error) {
		layer, err := remote.Layer(s.Context().Digest(digest.String()), registryOptions(ctx, login)...)
		if err == nil {
			content, err = layer.Compressed()
		}
		return content, explainRegistry(err)
	}
}

// flatten unpacks what a container would see under /models, from the top layer down.
func flatten(u *unpacker, layers []string) error {
	// A path in above is taken or deleted, and one with a slash at its end hides what is below it.
	above := map[string]bool{}
	hidden := func(name string) bool {
		for dir := path.Dir(name); dir != "." && dir != "/"; dir = path.Dir(dir) {
			if above[dir+"/"] {
				return true
			}
		}
		return above[name]
	}
	for _, file := range slices.Backward(layers) {
		here := map[string]bool{}
		layer, _ := partial.CompressedToLayer(storedLayer{file: file}) // it only wraps
		content, err := layer.Uncompressed()
		if err != nil {
			return err
		}
		err = u.tar(tar.NewReader(content), func(name string, isDir bool) (string, bool) {
			name = strings.TrimPrefix(path.Clean(name), "/")
			dir, base := path.Split(name)
			if base == ".wh..wh..opq" {
				here[dir] = true
			} else if deleted, ok := strings.CutPrefix(base, ".wh."); ok {
				here[dir+deleted], here[dir+deleted+"/"] = true, true
			} else if inner, ok := strings.CutPrefix(name, "models/"); ok && !hidden(name) {
				here[name], here[name+"/"] = true, here[name+"/"] || !isDir
				return inner, true
			}
			return "", false
		})
		if err = cmp.Or(err, content.Close()); err != nil {
			return err
		}
		for name, hides := range here {
			above[name] = above[name] || hides
		}
	}
	if u.entries == 0 {
		return failure(contract.ModelNotFound, "not found: the image has nothing under /models")
	}
	return nil
}

// storedLayer has only what decompressing calls.
type storedLayer struct {
	partial.CompressedLayer
	file string
}

func (l storedLayer) Compressed() (io.ReadCloser, error) { return os.Open(l.file) }
