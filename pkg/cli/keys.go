package cli

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"maps"
	"slices"

	"github.com/spf13/cobra"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/salver-dev/salver/internal/apikey"
	"github.com/salver-dev/salver/pkg/contract"
)

const (
	keyVariable = "SALVER_API_KEY"
	syncNote    = "Running pods follow within the kubelet's sync period, usually a minute or two."
)

// keySecret is a Secret with the keys of a service's callers.
type keySecret struct {
	*service
	name string
	// inUse is the one that the service's spec.auth names, if any.
	inUse string
	// deployed is false while there is no such service.
	deployed bool
}

func newKeysCommand() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "keys",
		Short:   "Add, list and revoke the keys of a service's callers",
		Long:    "Add, list and revoke the keys of a service's callers. No pod restarts. " + syncNote,
		Example: "  salver keys add churn billing\n  salver keys add churn billing --rotate\n  salver keys revoke churn billing",
		Args:    cobra.NoArgs,
		RunE:    func(cmd *cobra.Command, _ []string) error { return cmd.Help() },
	}
	kube := addKubeFlags(cmd)
	named := cmd.PersistentFlags().String("secret", "", "the Secret; by default that of the service's spec.auth, or else NAME-keys")
	verb := func(use, short string, count int, run func(*cobra.Command, keySecret, []string) error) *cobra.Command {
		sub := &cobra.Command{Use: use, Short: short, Args: cobra.ExactArgs(count), ValidArgsFunction: kube.completeNames}
		sub.RunE = func(cmd *cobra.Command, args []string) error {
			s, err := kube.service(args[0])
			if err != nil {
				return err
			}
			k := keySecret{service: s}
			// Keys may come first, so that the service is never open.
			if isvc, err := s.get(cmd.Context()); err == nil {
				k.inUse, k.deployed = isvc.Spec.KeysSecret(), true
			} else if !apierrors.IsNotFound(err) {
				return err
			}
			k.name = cmp.Or(*named, k.inUse, s.key.Name+"-keys")
			return run(cmd, k, args[1:])
		}
		cmd.AddCommand(sub)
		return sub
	}
	var rotate bool
	verb("add NAME CALLER", "Make a key for a caller, and print it", 2, func(cmd *cobra.Command, k keySecret, args []string) error {
		return k.add(cmd, args[0], rotate)
	}).Flags().BoolVar(&rotate, "rotate", false, "replace the key that the caller has")
	verb("list NAME", "List the callers, but not their keys", 1, func(cmd *cobra.Command, k keySecret, _ []string) error { return k.list(cmd) })
	verb("revoke NAME CALLER", "Take a caller's key away", 2, func(cmd *cobra.Command, k keySecret, args []string) error { return k.revoke(cmd, args[0]) })
	return cmd
}

func newKey() string { return "salver_" + rand.Text() }

// secret reads a Secret. If the Secret does not exist, the result is empty and has no resourceVersion.
func (s *service) secret(ctx context.Context, name string) (*corev1.Secret, error) {
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: s.key.Namespace, Name: name}}
	err := s.client.Get(ctx, client.ObjectKeyFromObject(secret), secret)
	if secret.Data == nil {
		secret.Data = map[string][]byte{}
	}
	return secret, client.IgnoreNotFound(err)
}

// ownKey returns the key with which the service's pods call each other, or "" if it cannot be read.
func (s *service) ownKey(ctx context.Context, name string) string {
	secret, _ := s.secret(ctx, name)
	return apikey.Clean(string(secret.Data[contract.OwnKey]))
}

// change edits the Secret's entries, and retries after a conflict.
func (k keySecret) change(ctx context.Context, edit func(entries map[string][]byte) error) error {
	return retry.OnError(retry.DefaultRetry, func(err error) bool { return apierrors.IsConflict(err) || apierrors.IsAlreadyExists(err) }, func() error {
		secret, err := k.secret(ctx, k.name)
		if err == nil {
			err = edit(secret.Data)
		}
		switch {
		case err != nil:
			return err
		case secret.ResourceVersion == "":
			return k.client.Create(ctx, secret, fieldOwner)
		}
		return k.client.Update(ctx, secret, fieldOwner)
	})
}

func (k keySecret) add(cmd *cobra.Command, caller string, rotate bool) error {
	if err := apikey.CheckCaller(caller); err != nil {
		return usage("%v", err)
	}
	key, own := newKey(), newKey()
	// Pods of the old Secret and of the new one call each other while the service changes over.
	if k.inUse != "" && k.inUse != k.name {
		own = cmp.Or(k.ownKey(cmd.Context(), k.inUse), own)
	}
	if caller == contract.OwnKey {
		key = own
	}
	if err := k.change(cmd.Context(), func(entries map[string][]byte) error {
		switch _, exists := entries[caller]; {
		// Every entry would become a key, such as the region in a store's credentials.
		case len(entries) > 0 && entries[contract.OwnKey] == nil && k.name != k.inUse && caller != contract.OwnKey:
			return fmt.Errorf("the Secret %s has other entries, each of which would be a caller's key: name another Secret or, if they are keys, "+
				"first run salver keys add %s %s --secret %[1]s", k.name, k.key.Name, contract.OwnKey)
		case exists && !rotate:
			return fmt.Errorf("%s has a key in the Secret %s already: give --rotate to replace it", caller, k.name)
		case !exists && rotate:
			return fmt.Errorf("%s has no key in the Secret %s: check the name, or leave --rotate out", caller, k.name)
		}
		if entries[caller] = []byte(key); apikey.Clean(string(entries[contract.OwnKey])) == "" {
			entries[contract.OwnKey] = []byte(own)
		}
		return nil
	}); err != nil {
		return err
	}
	if caller != contract.OwnKey {
		say(cmd.OutOrStdout(), "%s", key)
	}
	say(cmd.ErrOrStderr(), "The Secret %s has a new key for %s. %s", k.name, caller, syncNote)
	k.sayIfUnused(cmd)
	return nil
}

func (k keySecret) list(cmd *cobra.Command) error {
	secret, err := k.secret(cmd.Context(), k.name)
	if err != nil {
		return err
	} else if secret.ResourceVersion == "" {
		return fmt.Errorf("there is no Secret %s: run salver keys add %s CALLER", k.name, k.key.Name)
	}
	for _, caller := range slices.Sorted(maps.Keys(secret.Data)) {
		if _, err := apikey.Of(caller, secret.Data[caller]); err != nil {
			say(cmd.ErrOrStderr(), "Warning: %v.", err)
		} else if caller != contract.OwnKey {
			say(cmd.OutOrStdout(), "%s", caller)
		}
	}
	k.sayIfUnused(cmd)
	return nil
}

func (k keySecret) revoke(cmd *cobra.Command, caller string) error {
	if caller == contract.OwnKey {
		return usage("the service's pods call each other with %s: to replace it, run salver keys add %s %[1]s --rotate", caller, k.key.Name)
	}
	if err := k.change(cmd.Context(), func(entries map[string][]byte) error {
		if _, exists := entries[caller]; !exists {
			return fmt.Errorf("%.64q has no key in the Secret %s: see salver keys list %s, or name another Secret with --secret", caller, k.name, k.key.Name)
		}
		delete(entries, caller)
		return nil
	}); err != nil {
		return err
	}
	say(cmd.OutOrStdout(), "Revoked the key of %s. %s", caller, syncNote)
	k.sayIfUnused(cmd)
	return nil
}

func (k keySecret) sayIfUnused(cmd *cobra.Command) {
	if !k.deployed {
		say(cmd.ErrOrStderr(), "There is no service %s in %s yet. Deploy it with --auth %s.", k.key.Name, k.key.Namespace, k.name)
	} else if k.name != k.inUse {
		say(cmd.ErrOrStderr(), "%s does not ask for these keys until you run: %s", k.key.Name, patchAuth(k.key, fmt.Sprintf(`{"secretName":%q}`, k.name)))
	}
}

func patchAuth(service client.ObjectKey, value string) string {
	return fmt.Sprintf(`kubectl -n %s patch sisvc %s --type=merge -p '{"spec":{"auth":%s}}'`, service.Namespace, service.Name, value)
}
