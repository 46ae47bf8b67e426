package cli

import (
	"cmp"
	"context"
	"time"

	"github.com/spf13/cobra"
	watchtools "k8s.io/client-go/tools/watch"

	"github.com/salver-dev/salver/pkg/install"
)

// installFlags holds what install and uninstall share.
type installFlags struct {
	kube    kubeFlags
	timeout time.Duration
}

func addInstallFlags(cmd *cobra.Command) *installFlags {
	in := &installFlags{kube: addKubeFlags(cmd)}
	cmd.Flags().DurationVar(&in.timeout, "timeout", 5*time.Minute, "how long to wait; 0 for no limit")
	cmd.Flag("namespace").Hidden = true
	cmd.PreRunE = func(*cobra.Command, []string) error {
		if namespace := *in.kube.Namespace; namespace != "" && namespace != install.Namespace {
			return usage("the manager always runs in %s; salver install --watch-namespaces chooses what it serves", install.Namespace)
		}
		return nil
	}
	return in
}

func (in *installFlags) run(cmd *cobra.Command, work func(context.Context, *cluster, install.Installer) error) error {
	c, err := in.kube.connect()
	if err != nil {
		return err
	}
	ctx, cancel := watchtools.ContextWithOptionalTimeout(cmd.Context(), in.timeout)
	defer cancel()
	return work(ctx, c, install.Installer{Client: c.client, Say: sayTo(cmd.OutOrStdout())})
}

// imageFlags say where Salver's own images are.
type imageFlags struct{ registry, tag string }

func (i *imageFlags) add(cmd *cobra.Command) {
	cmd.Flags().StringVar(&i.registry, "registry", "", "where make images pushed Salver's images, such as registry.example/team")
	cmd.Flags().StringVar(&i.tag, "tag", "", "their tag; by default this program's version")
}

func (i *imageFlags) settings() install.Settings {
	if i.registry == "" {
		return install.Settings{Tag: i.tag}
	}
	return install.Settings{Registry: i.registry, Tag: cmp.Or(i.tag, imageTag())}
}

func newInstallCommand() *cobra.Command {
	var (
		from         imageFlags
		mode, format string
		namespaces   []string
		dryRun       bool
	)
	cmd := &cobra.Command{
		Use:   "install --registry REGISTRY",
		Short: "Install or upgrade Salver, and report what the cluster has",
		Long:  "Install or upgrade Salver, and report what the cluster has. An upgrade keeps the mode and the namespaces unless they are given.",
		Args:  cobra.NoArgs,
	}
	in := addInstallFlags(cmd)
	from.add(cmd)
	addChoice(cmd, &mode, "default-mode", "", "the mode of services with no annotation; a change switches those that exist", modeNames()...)
	cmd.Flags().StringSliceVar(&namespaces, "watch-namespaces", nil, "confine the manager, and its rights, to these; '' for all")
	cmd.Flags().BoolVar(&dryRun, "dry-run", false, "print the objects, and ask no cluster")
	addOutput(cmd, &format)
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		s := from.settings()
		s.DefaultMode, s.Namespaces = mode, namespaces
		switch err := s.Check(); {
		case err != nil:
			return exitError{exitUsage, err}
		case dryRun:
			objects, err := install.Objects(s)
			if err != nil {
				return err
			}
			return printObjects(cmd.OutOrStdout(), format, objects)
		case s.Registry == "":
			return usage("give --registry: there are no published images, and make images REGISTRY=… pushes them")
		case format != "":
			return usage("--output goes with --dry-run")
		}
		return in.run(cmd, func(ctx context.Context, c *cluster, installer install.Installer) error {
			before, err := installer.Installed(ctx)
			if err != nil {
				return err
			}
			s.DefaultMode, s.OtherArgs = cmp.Or(mode, before.DefaultMode), before.OtherArgs
			if !cmd.Flag("watch-namespaces").Changed {
				s.Namespaces = before.Namespaces
			}
			if err := installer.Survey(ctx, c.core.Discovery(), s); err != nil {
				return err
			}
			if err := installer.Forewarn(ctx, before, s); err != nil {
				return err
			}
			if err := installer.Install(ctx, s); err != nil {
				return err
			}
			installer.Say("Salver %s is ready.", s.Tag)
			return nil
		})
	}
	return cmd
}

func newUninstallCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "uninstall", Short: "Remove Salver, unless there are InferenceServices", Args: cobra.NoArgs}
	in := addInstallFlags(cmd)
	force := cmd.Flags().Bool("force", false, "delete every InferenceService and runtime too")
	cmd.RunE = func(cmd *cobra.Command, _ []string) error {
		return in.run(cmd, func(ctx context.Context, _ *cluster, installer install.Installer) error {
			err := installer.Uninstall(ctx, *force)
			if err == nil {
				installer.Say("Salver is gone.")
			}
			return err
		})
	}
	return cmd
}
