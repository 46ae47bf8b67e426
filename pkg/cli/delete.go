package cli

import (
	"errors"

	"github.com/spf13/cobra"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/salver-dev/salver/apis/serving/v1beta1"
)

func newDeleteCommand() *cobra.Command {
	cmd := &cobra.Command{Use: "delete NAME...", Short: "Delete InferenceServices, with their pods and their history", Args: cobra.MinimumNArgs(1)}
	kube := addKubeFlags(cmd)
	cmd.ValidArgsFunction = kube.completeNames
	ignoreAbsent := cmd.Flags().Bool("ignore-not-found", false, "succeed for a service that does not exist")
	cmd.RunE = func(cmd *cobra.Command, names []string) (errs error) {
		c, err := kube.connect()
		if err != nil {
			return err
		}
		for _, name := range names {
			s, err := c.service(name)
			if err == nil {
				err = c.client.Delete(cmd.Context(), &v1beta1.InferenceService{ObjectMeta: metav1.ObjectMeta{Namespace: s.key.Namespace, Name: s.key.Name}})
			}
			if err == nil {
				say(cmd.OutOrStdout(), "Deleted %s.", s.key.Name)
			} else if !*ignoreAbsent || !apierrors.IsNotFound(err) {
				errs = errors.Join(errs, explain(err))
			}
		}
		return errs
	}
	return cmd
}
