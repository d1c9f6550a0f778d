package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os"
	"slices"

	"github.com/spf13/cobra"
	"golang.org/x/term"

	"github.com/yore/yore/internal/exchange"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/ops"
)

// A syncRequest is the command line of sync.
type syncRequest struct {
	exchange.Options
	dir, keyFile      string
	yes, off, showKey bool
}

func (a *app) sync() *cobra.Command {
	var req syncRequest
	cmd := &cobra.Command{
		Use:   "sync [DIR]",
		Short: "Exchange memory with your other machines through a folder",
		Long: `Send records to a folder that git or a file sync service carries, and receive those of other stores.
Corrections and purges travel too.

With --all, every scope goes, with your sessions, encrypted. Run it once on each machine: yore then keeps them
current in the background. The first machine makes a key, which you carry to the others.

Otherwise only the scopes that you name go, in both directions, as plain text, and they are remembered for that folder.`,
		Example: `  yore sync ~/Dropbox/yore --all
  yore sync --show-key
  yore sync ~/Dropbox/yore --all --yes --key-file key.txt
  yore sync ~/memory --scope user --scope project:shop --dry-run
  yore sync ~/memory`,
		Args: between(0, 1),
		ValidArgsFunction: func(*cobra.Command, []string, string) ([]string, cobra.ShellCompDirective) {
			return nil, cobra.ShellCompDirectiveFilterDirs
		},
	}
	flags := cmd.Flags()
	flags.BoolVar(&req.All, "all", false, "every scope, present and future, with sessions, encrypted, from now on")
	flags.BoolVar(&req.yes, "yes", false, "do not ask")
	flags.StringVar(&req.keyFile, "key-file", "", "with --all, the `file` that has the first machine's key, or - for standard input")
	flags.BoolVar(&req.showKey, "show-key", false, "print the key of --all, for your other machines")
	flags.BoolVar(&req.off, "off", false, "end --all on this machine, and leave the folder as it is")
	flags.BoolVar(&req.Transcripts, "transcripts", false, "also exchange transcripts and what came of them")
	flags.BoolVar(&req.DryRun, "dry-run", false, "say what would be exchanged, and change nothing")
	cmd.MarkFlagsMutuallyExclusive("all", "show-key", "off")
	cmd.MarkFlagsMutuallyExclusive("dry-run", "off")
	cmd.RunE = a.onView(func(ctx context.Context, r reader) error {
		if req.Scopes = r.view.Scopes; len(r.args) > 0 {
			req.dir = r.args[0]
		}
		switch {
		case req.keyFile != "" && !req.All:
			return usagef("--key-file goes with --all: named scopes are not encrypted")
		case req.showKey:
			return a.showKey(r.Vault())
		case req.off:
			return a.stopSync(ctx, r.Vault())
		}
		return a.runSync(ctx, r.Memory, req)
	})
	return cmd
}

func (a *app) runSync(ctx context.Context, m *memory.Memory, req syncRequest) (err error) {
	if req.All {
		req.Key, err = a.agreeToSyncAll(ctx, m, req)
	} else if !req.DryRun && !req.yes && a.attended() {
		err = a.offerSync(ctx, m, req.dir, req.Options)
	}
	if err != nil {
		return err
	}
	var result exchange.Result
	if _, err := a.watch(func(o ops.Observer) (_ ops.Receipt, err error) {
		req.Observer = o
		result, err = m.Sync(ops.WithProgress(ctx, o.Progress), req.dir, req.Options)
		return ops.Receipt{}, err
	}); err != nil {
		return err
	}
	return a.printSync(result)
}

// agreeToSyncAll asks the one question of a folder's first sync, and returns the key that the user has given, if any.
func (a *app) agreeToSyncAll(ctx context.Context, m *memory.Memory, req syncRequest) (key string, _ error) {
	key, err := a.readKey(ctx, req.keyFile)
	if err != nil {
		return "", err
	}
	first, err := m.Vault().Check(req.dir, key)
	if errors.Is(err, exchange.ErrNoKey) && a.attended() {
		if key, err = a.askKey(ctx); err == nil {
			first, err = m.Vault().Check(req.dir, key)
		}
	}
	if err != nil || !first || req.yes || req.DryRun {
		return key, err
	}
	what := fmt.Sprintf("All of your memory, with your agents' sessions and every project that you have or will have, "+
		"would be kept in %s, encrypted, and updated in the background", req.dir)
	if !a.attended() {
		return "", usagef("%s: to agree, add --yes", what)
	}
	if a.hint(what + "."); !a.confirm(ctx, "Go on?") {
		return "", errors.New("nothing was exchanged")
	}
	return key, nil
}

func (a *app) readKey(ctx context.Context, path string) (string, error) {
	const most = 64 << 10
	var from io.Reader
	switch path {
	case "":
		return "", nil
	case "-":
		from = interruptible(ctx, a.stdin)
	default:
		file, err := os.Open(path)
		if err != nil { // whose text would repeat a key that was given in place of its file
			return "", usagef("cannot open the file of --key-file: %w", errors.Unwrap(err))
		}
		defer func() { _ = file.Close() }()
		from = file
	}
	text, err := io.ReadAll(io.LimitReader(from, most))
	return string(text) + "\n", err // an empty file is a wrong key, and not none
}

// askKey does not echo what is pasted.
func (a *app) askKey(ctx context.Context) (string, error) {
	a.hint("This folder is encrypted. On the machine that set it up, run yore sync --show-key.")
	stdin := a.stdin.(*os.File)
	before, err := term.MakeRaw(int(stdin.Fd()))
	if err != nil {
		return "", err
	}
	defer func() { _ = term.Restore(int(stdin.Fd()), before) }()
	key, err := term.NewTerminal(struct {
		io.Reader
		io.Writer
	}{stdin, os.Stderr}, "").ReadPassword("Paste the key: ")
	if err != nil || ctx.Err() != nil {
		return "", errors.New("nothing was exchanged")
	}
	return key + "\n", nil
}

func (a *app) showKey(vault exchange.Vault) error {
	key, err := vault.Key()
	if err != nil {
		return err
	} else if a.json {
		return a.out.json(map[string]string{"key": key})
	}
	a.out.print(key + "\n")
	a.hint("Whoever has this key and the folder can read and change your memory. Carry it some other way than the folder.")
	return nil
}

func (a *app) stopSync(ctx context.Context, vault exchange.Vault) error {
	dir, err := vault.Stop(ctx)
	switch {
	case err != nil:
		return err
	case a.json:
		return a.out.json(map[string]string{"stopped": dir})
	case dir == "":
		a.say("This machine does not sync in the background.")
	default:
		a.say("This machine no longer syncs with " + dir + ". The folder and the key stay, and purges no longer reach the folder.")
	}
	return nil
}

// passOn has the worker sync what a command wrote, if the user has set that up.
func (a *app) passOn(cmd *cobra.Command, _ []string) {
	if a.opened == nil || slices.Contains([]string{"work", "sync", "status", "doctor", "uninstall"}, cmd.Name()) {
		return
	}
	if err := a.opened.SyncSoon(cmd.Context(), a.startWorker); err != nil {
		a.hint(fmt.Sprintf("The background worker did not start (%v): run yore sync.", err))
	}
}

// offerSync previews a first sync, and fails unless the person at the terminal agrees.
func (a *app) offerSync(ctx context.Context, memory *memory.Memory, dir string, opts exchange.Options) error {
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

func (a *app) printSync(s exchange.Result) error {
	if !a.json {
		a.listSync(s)
	} else if err := a.out.json(s); err != nil {
		return err
	}
	if s.All && s.First && !s.DryRun {
		a.hint("From now on this machine syncs in the background. yore status shows how that goes, and yore sync --off ends it.")
	}
	if s.NewKey && !s.DryRun {
		a.hint("On your other machine, run the same command once the folder has arrived there. " +
			"It needs the key, which yore sync --show-key prints here. Keep a copy: nothing else opens the folder.")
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

func (a *app) listSync(s exchange.Result) {
	head, receive, erase := span{green, "Sent"}, "received", "Erased"
	if s.DryRun {
		head, receive, erase = span{yellow, "Would send"}, "receive", "Would erase"
	}
	what := fmt.Sprintf("%s and %s %s.", count(s.Sent, "record"), receive, number(s.Received))
	scopes := list(s.Scopes)
	if s.All {
		scopes = "all scopes, encrypted"
	}
	a.out.line("", cell{head, {plain, what}, {dim, "(" + scopes + ")"}})
	detail := func(n int, format, noun string) {
		if n > 0 {
			a.out.line(indent, styled(plain, fmt.Sprintf(format, count(n, noun))))
		}
	}
	detail(s.Purges, erase+" from this store what is named by %s.", "purge")
	detail(s.Rewritten, erase+" purged text from %s in the folder.", "file")
	detail(s.Withheld, "Kept back: %s from transcripts. To send those too, add --transcripts.", "record")
}
