package cli

import (
	"context"
	"errors"
	"fmt"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
)

func (a *app) sync() *cobra.Command {
	var opts yore.SyncOptions
	cmd := &cobra.Command{
		Use:   "sync DIR",
		Short: "Exchange memory with your other machines through a folder",
		Long: `Send records to a folder that git or a file sync service carries, and receive those of other stores.
Only the scopes that you name go, in both directions, and they are remembered for that folder.
Corrections and purges travel too. The files are plain text.`,
		Example: `  yore sync ~/memory --scope user --scope project:shop --dry-run
  yore sync ~/memory --scope user --scope project:shop
  yore sync ~/memory`,
		Args: between(1, 1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
	}
	cmd.Flags().BoolVar(&opts.Transcripts, "transcripts", false, "also exchange transcripts and what came of them")
	cmd.Flags().BoolVar(&opts.DryRun, "dry-run", false, "say what would be exchanged, and change nothing")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		view, err := a.view()
		if err != nil {
			return err
		}
		memory, err := a.open()
		if err != nil {
			return err
		}
		opts.Scopes = view.Scopes
		if !opts.DryRun && a.attended() {
			if err := a.offerSync(cmd.Context(), memory, args[0], opts); err != nil {
				return err
			}
		}
		var result yore.Sync
		if _, err := a.watch(func(o yore.Observer) (_ yore.Receipt, err error) {
			opts.Observer = o
			result, err = memory.Sync(yore.WithProgress(cmd.Context(), o.Progress), args[0], opts)
			return yore.Receipt{}, err
		}); err != nil {
			return err
		}
		return a.printSync(result)
	}
	return cmd
}

// offerSync previews a first sync, and fails unless the person at the terminal agrees.
func (a *app) offerSync(ctx context.Context, memory *yore.Memory, dir string, opts yore.SyncOptions) error {
	if len(opts.Scopes) == 0 && !opts.Transcripts {
		return nil // only what was agreed to before
	}
	opts.DryRun = true
	preview, err := memory.Sync(ctx, dir, opts)
	if err != nil || !preview.First {
		return err
	}
	if a.listSync(preview); !a.confirm(ctx, "Whoever can read the folder can read what is sent. Go on?") {
		return errors.New("nothing was exchanged")
	}
	return nil
}

func (a *app) printSync(s yore.Sync) error {
	if !a.json {
		a.listSync(s)
	} else if err := a.out.json(s); err != nil {
		return err
	}
	for _, skipped := range s.Skipped {
		a.hint(fmt.Sprintf("Skipped %s: %s.", skipped.File, skipped.Reason))
	}
	if len(s.Skipped) > 0 {
		return fmt.Errorf("%s could not be read: sync again once the folder has arrived; delete a file that stays "+
			"damaged, and the stores that have its records will send them again", count(len(s.Skipped), "file"))
	}
	return nil
}

func (a *app) listSync(s yore.Sync) {
	head, receive, erase := span{green, "Sent"}, "received", "Erased"
	if s.DryRun {
		head, receive, erase = span{yellow, "Would send"}, "receive", "Would erase"
	}
	what := fmt.Sprintf("%s and %s %s.", count(s.Sent, "record"), receive, number(s.Received))
	a.out.line("", cell{head, {plain, what}, {dim, "(" + list(s.Scopes) + ")"}})
	detail := func(n int, format, noun string) {
		if n > 0 {
			a.out.line(indent, styled(plain, fmt.Sprintf(format, count(n, noun))))
		}
	}
	detail(s.Purges, erase+" from this store what is named by %s.", "purge")
	detail(s.Rewritten, erase+" purged text from %s in the folder.", "file")
	detail(s.Withheld, "Kept back: %s from transcripts. To send those too, add --transcripts.", "record")
}
