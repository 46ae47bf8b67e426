package cli

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/google/go-containerregistry/pkg/crane"
	"github.com/google/go-containerregistry/pkg/name"
	v1 "github.com/google/go-containerregistry/pkg/v1"
	"github.com/spf13/cobra"

	"github.com/salver-dev/salver/pkg/image"
)

type packageFlags struct {
	base, tag, output, platform string
	launcher, model             string
	requirements, pythonVersion string
	user                        uint32
	insecure                    bool
}

func newPackageCommand() *cobra.Command {
	var p packageFlags
	cmd := &cobra.Command{
		Use:   "package --base IMAGE --tag IMAGE",
		Short: "Give another project's server storageUri, or bake a model or packages into an image",
		Long: "Give another project's server storageUri, or bake a model or packages into an image. It needs no Docker.\n\n" +
			"A base that is not Salver's gets a launcher, which downloads the model to /mnt/models and then becomes the server.",
		Example: "  salver package --base tensorflow/serving:2.19.0 --tag registry.example/tf-serving:2.19.0\n" +
			"  salver package --base registry.example/salver-python:v1 --requirements requirements.txt --tag registry.example/spacy:v1",
		Args: cobra.NoArgs,
		RunE: func(cmd *cobra.Command, _ []string) error {
			return p.run(cmd.Context(), cmd.OutOrStdout(), cmd.ErrOrStderr())
		},
	}
	flags := cmd.Flags()
	flags.StringVar(&p.base, "base", "", "the image to start from, in a registry or as a .tar file (required)")
	flags.StringVar(&p.tag, "tag", "", "the name to push the result as (required)")
	flags.StringVarP(&p.output, "output", "o", "", "write the result to this .tar file, and push nothing")
	flags.StringVar(&p.platform, "platform", "linux/amd64", "which image to take of a base that has several")
	flags.StringVar(&p.launcher, "launcher", "", "Salver's predictor program; by default the one beside this program")
	flags.StringVar(&p.model, "model", "", "a file or folder to bake in, at "+image.BakedModelDir)
	flags.StringVar(&p.requirements, "requirements", "", "a requirements.txt whose packages to bake in; it needs uv")
	flags.StringVar(&p.pythonVersion, "python-version", "", "the base's Python, if its variable PYTHON_VERSION does not say")
	flags.Uint32Var(&p.user, "user", 0, "the numeric user to run as, for a base that runs as root or names its user")
	flags.BoolVar(&p.insecure, "insecure", false, "allow registries with no TLS")
	cobra.CheckErr(errors.Join(cmd.MarkFlagRequired("base"), cmd.MarkFlagRequired("tag")))
	return cmd
}

func (p packageFlags) run(ctx context.Context, out, log io.Writer) error {
	tag, err := name.NewTag(p.tag)
	if err != nil {
		return fmt.Errorf("--tag: %w", err)
	}
	platform, err := v1.ParsePlatform(p.platform)
	if err != nil {
		return fmt.Errorf("--platform: %w", err)
	}
	options := []crane.Option{crane.WithContext(ctx), crane.WithPlatform(platform)}
	if p.insecure {
		options = append(options, crane.Insecure)
	}
	read := crane.Pull
	if strings.HasSuffix(p.base, ".tar") {
		read = crane.Load
	}
	base, err := read(p.base, options...)
	if err != nil {
		return fmt.Errorf("reading the base: %w", err)
	}
	scratch, err := os.MkdirTemp("", "salver-package-")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	additions, err := p.additions(ctx, base, scratch, log)
	if err != nil {
		return err
	}
	additions.User = p.user
	result, err := image.Package(base, additions)
	if err != nil {
		return err
	}
	if p.output != "" {
		err = save(result, p.tag, p.output)
	} else {
		err = crane.Push(result, p.tag, options...)
	}
	digest, digestErr := result.Digest()
	if err = cmp.Or(err, digestErr); err != nil {
		return fmt.Errorf("writing the image: %w", err)
	}
	_, err = fmt.Fprintf(out, "%s@%s\n", tag, digest)
	return err
}

// save replaces the file only at the end, since it may be the base that is still being read.
func save(result v1.Image, tag, file string) error {
	partial := file + ".partial"
	defer func() { _ = os.Remove(partial) }()
	if err := crane.Save(result, tag, partial); err != nil {
		return err
	}
	return os.Rename(partial, file)
}

func (p packageFlags) additions(ctx context.Context, base v1.Image, scratch string, log io.Writer) (add image.Additions, err error) {
	add = image.Additions{Model: p.model, Scratch: scratch}
	file, err := base.ConfigFile()
	switch {
	case err != nil:
		return add, fmt.Errorf("reading the base: %w", err)
	case !image.FetchesModels(file.Config):
		self, _ := os.Executable()
		add.Launcher = cmp.Or(p.launcher, filepath.Join(filepath.Dir(self), "predictor"))
	case p.launcher != "" || p.model == "" && p.requirements == "" && p.user == 0:
		return add, errors.New("the base downloads models already, and needs no launcher; only --model, --requirements or --user can be added")
	}
	if p.requirements == "" {
		if p.pythonVersion != "" {
			err = errors.New("--python-version has no effect without --requirements")
		}
		return add, err
	}
	add.Packages = filepath.Join(scratch, "packages")
	return add, p.install(ctx, file, add.Packages, log)
}

// install takes only wheels, as anything that was built here would be built for this machine.
func (p packageFlags) install(ctx context.Context, base *v1.ConfigFile, dir string, log io.Writer) error {
	version := cmp.Or(p.pythonVersion, image.Variable(base.Config, "PYTHON_VERSION"))
	if version == "" {
		return errors.New("the base does not say which Python it has; give --python-version, or use an image with Python")
	}
	text, err := os.ReadFile(p.requirements)
	if err != nil {
		return err
	}
	machine := map[string]string{"amd64": "x86_64", "arm64": "aarch64"}[base.Architecture]
	uv := exec.CommandContext(ctx, "uv", "pip", "install", "--no-python-downloads", "--only-binary=:all:", "--link-mode=copy", "--target", dir,
		"--python-version", version, "--python-platform", machine+"-manylinux_2_28", "--requirements", "./"+filepath.Base(p.requirements))
	uv.Dir, uv.Stdout, uv.Stderr = filepath.Dir(p.requirements), log, log
	if err := uv.Run(); err != nil {
		return fmt.Errorf(`installing the requirements with uv ("pip install uv" brings it): %w`, err)
	}
	return errors.Join(os.MkdirAll(dir, 0o755), os.WriteFile(filepath.Join(dir, "requirements.txt"), text, 0o644))
}
