package cli

import (
	"context"
	"fmt"

	"github.com/spf13/cobra"
)

func (a *app) deliver() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "deliver",
		Short: "Send the captures that wait for a server",
		Long: `Send the captures that wait on this machine because the server was away or refused them. Hooks do that too.
The exit status is 1 if some still wait.`,
		Example: "  yore deliver\n  yore deliver --adopt",
		Args:    between(0, 0),
	}
	adopt := cmd.Flags().Bool("adopt", false, "also send, as your own, what was captured under another token or none")
	cmd.RunE = a.onView(func(ctx context.Context, r read) error {
		delivery, err := r.Deliver(ctx, *adopt)
		switch {
		case err != nil:
			return err
		case a.json:
			err = a.out.json(delivery)
		case delivery.Waiting == 0:
			a.out.line("", styled(plain, "Delivered "+count(delivery.Delivered, "episode")+"."))
		default:
			a.out.line("", styled(plain, fmt.Sprintf("Delivered %s, with %s still waiting.",
				count(delivery.Delivered, "episode"), number(delivery.Waiting))))
			a.hint(delivery.Advice())
		}
		if err == nil && delivery.Waiting > 0 {
			return errReported
		}
		return err
	})
	return cmd
}
