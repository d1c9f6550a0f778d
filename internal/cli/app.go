package cli

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"os/user"
	"runtime/debug"
	"strconv"
	"strings"

	"github.com/spf13/cobra"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/local"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/models"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/temporal"
)

// An app is one run of the program.
type app struct {
	stdin    io.Reader
	replies  *bufio.Reader // to questions, from stdin
	out, log *printer      // results; and progress, hints and errors

	command *cobra.Command // set once cobra has accepted the command line
	opened  *memory.Memory // the last that the command opened
	json    bool
	scopes  []string
	hideIDs bool // of facts, in a store that will not outlast the run
}

// flag returns the value of one of the running command's flags, or "" if it has none by that name.
func (a *app) flag(name string) string {
	if flag := a.command.Flags().Lookup(name); flag != nil {
		return flag.Value.String()
	}
	return ""
}

// open returns the memory that the flags and settings describe.
func (a *app) open() (*memory.Memory, error) { return a.openIn(".") }

// openIn is open for work that is done in dir.
func (a *app) openIn(dir string) (*memory.Memory, error) {
	m, err := a.openOutside()
	if err != nil || len(a.scopes) > 0 {
		return m, err
	}
	if m, err = m.In(a.command.Context(), dir); err == nil && m.Here.Claim != "" && a.command.Name() != "allow" {
		a.log.note(m.Doctor().ScopeAdvice())
	}
	return m, err
}

// openOutside is open for work that has no folder yet.
func (a *app) openOutside() (*memory.Memory, error) {
	settings, store, err := a.settings()
	if err != nil {
		return nil, err
	}
	settings.Unattended = a.command.Name() == "work"
	opts, err := options(settings)
	if err != nil {
		return nil, err
	}
	if opts.Token, err = settings.TokenFor(store); err != nil {
		return nil, err
	}
	opts.Warn = a.warnOnce()
	if a.flag("no-rerank") == "true" {
		opts.Reranker = ops.NoModel
	}
	m := memory.Open(store, opts)
	if a.command.Name() != "hook" { // whose work may outlast it
		a.opened = m
	}
	return m, nil
}

// openStore is open for an action that needs the store itself, and cannot go through a server.
func (a *app) openStore(action string) (*local.Store, error) {
	memory, err := a.open()
	if err != nil {
		return nil, err
	}
	return memory.Store(action)
}

// settings returns the user's choices, and where the store is.
func (a *app) settings() (_ *config.Config, store string, _ error) {
	settings, err := config.Load(a.flag)
	if err == nil {
		store, err = settings.Store()
	}
	return settings, store, err
}

func options(settings *config.Config) (ops.Options, error) {
	var (
		opts ops.Options
		errs [12]error
	)
	if account, err := user.Current(); err == nil {
		opts.Author = account.Username
	}
	opts.Model, _ = settings.Get(config.Model)
	opts.OllamaHost, _ = settings.Get(config.OllamaHost)
	opts.OpenAIURL, _ = settings.Get(config.OpenAIURL)
	opts.OpenAIKey, opts.ModelCommand = config.OpenAIKey(), settings.List(config.ModelCommand)
	opts.Extractor, errs[0] = config.Parse(settings, config.Extractor, models.ParseExtractor)
	opts.ModelTimeout, errs[1] = config.Parse(settings, config.ModelTimeout, temporal.ParseDuration)
	opts.AllowRemoteModel, errs[2] = config.Parse(settings, config.AllowRemote, strconv.ParseBool)
	opts.RedactPersonal, errs[3] = config.Parse(settings, config.RedactPersonal, strconv.ParseBool)
	opts.Embedder, errs[4] = config.Parse(settings, config.Embedder, models.ParseEmbedder)
	opts.Reranker, errs[5] = config.Parse(settings, config.Reranker, models.ParseReranker)
	opts.SessionLife, errs[6] = config.Parse(settings, config.SessionLife, ops.ParseSessionLife)
	opts.NoDream, errs[7] = config.Parse(settings, config.NoDream, strconv.ParseBool)
	opts.AllowHTTP, errs[8] = config.Parse(settings, config.AllowHTTP, strconv.ParseBool)
	opts.ShareCaptures, errs[9] = config.Parse(settings, config.ShareCaptures, strconv.ParseBool)
	opts.AgentExtractor, errs[10] = config.Parse(settings, config.AgentExtractor, models.ParseAgent)
	opts.DailyCalls, errs[11] = config.Parse(settings, config.DailyCalls, models.ParseDailyCalls)
	opts.ModelHub, _ = settings.Get(config.ModelHub)
	opts.ModelDir, opts.Unattended, opts.Unagreed = settings.ModelDir(), settings.Unattended, settings.Unagreed()
	also, err := ops.ParseView(settings.List(config.AlsoRead), "", "")
	if opts.AlsoRead = also.Scopes; err != nil {
		return opts, usageError{fmt.Errorf("%s in %s: %w", config.AlsoRead.Key, settings.File, err)}
	}
	if err := errors.Join(errs[:]...); err != nil {
		return opts, usageError{err}
	}
	return opts, nil
}

// view reads the flags that choose what a command sees.
func (a *app) view() (ops.View, error) {
	view, err := ops.ParseView(a.scopes, a.flag("as-of"), a.flag("known-at"))
	if err != nil {
		return view, usageError{err}
	}
	view.All = a.flag("all") == "true"
	return view, nil
}

// A reader is what a command that only reads works with.
type reader struct {
	*memory.Memory
	view ops.View
	args []string
}

// reads makes cmd a command that takes --as-of and --known-at and runs do.
func (a *app) reads(cmd *cobra.Command, do func(context.Context, reader) error) *cobra.Command {
	cmd.Flags().String("as-of", "", "what was true at this `time`, such as 2024-12 or yesterday")
	cmd.Flags().String("known-at", "", "what the store believed at this `time`")
	cmd.RunE = a.onView(do)
	return cmd
}

// onView returns the body of a command that runs do on the memory and the view that the flags describe.
func (a *app) onView(do func(context.Context, reader) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		view, err := a.view()
		if err != nil {
			return err
		}
		memory, err := a.open()
		if err != nil {
			return err
		}
		return do(cmd.Context(), reader{memory, view, args})
	}
}

// collectLate suits work that keeps little and drops much, or is over in milliseconds.
func collectLate() { debug.SetGCPercent(300) }

// allFlag adds the flag that widens a read to facts that do not hold at its time.
func allFlag(cmd *cobra.Command) { cmd.Flags().Bool("all", false, "past and upcoming facts too") }

// extractorFlags adds the flags of a command that reads text.
func extractorFlags(cmd *cobra.Command) {
	cmd.Flags().String("extractor", "", "the `name` of what reads facts: "+text.List(models.Extractors()))
	cmd.Flags().String("model", "", "the `name` of the language model")
	complete(cmd, "extractor", models.Extractors)
}

// knownScopes lists scopes for the shell, which has no use for an error.
func (a *app) knownScopes() []graph.Scope {
	memory, err := a.open()
	if err != nil {
		return nil
	}
	stored, _ := memory.Scopes(a.command.Context())
	return memory.ScopesIn(ops.View{Scopes: append(stored.Scopes, memory.ScopesIn(ops.View{})...)})
}

// A dateFlag is a flag whose value is a date.
type dateFlag struct{ *temporal.Date }

func (f dateFlag) Set(text string) (err error) {
	*f.Date, err = ops.ParseDate(text)
	return err
}

func (dateFlag) Type() string { return "date" }

// interruptible returns a reader whose Read ends with ctx, even while r is waiting for a person to type.
func interruptible(ctx context.Context, r io.Reader) io.Reader {
	out, in := io.Pipe()
	context.AfterFunc(ctx, func() { in.CloseWithError(ctx.Err()) })
	go func() {
		_, err := io.Copy(in, r)
		in.CloseWithError(err)
	}()
	return out
}

// confirm asks the person at the terminal a question. No reply is a no.
func (a *app) confirm(ctx context.Context, question string) bool {
	_ = a.out.Flush() // a failure is kept, and reported on exit
	if a.log.print(question + " [y/N] "); a.log.Flush() != nil {
		return false
	}
	if a.replies == nil { // a second reader would lose a line to the first
		a.replies = bufio.NewReader(interruptible(ctx, a.stdin))
	}
	reply, _ := a.replies.ReadString('\n')
	reply = strings.ToLower(strings.TrimSpace(reply))
	return reply == "y" || reply == "yes"
}

// The exit statuses.
const (
	exitOK          = 0
	exitFailure     = 1
	exitUsage       = 2
	exitInterrupted = 130
)

// errReported fails a command that has already said why.
var errReported = errors.New("failed")

// A usageError is a mistake in the command line.
type usageError struct{ error }

func (e usageError) Unwrap() error { return e.error }

func usagef(format string, args ...any) error { return usageError{fmt.Errorf(format, args...)} }

// exit says what went wrong, if anything did, and returns the exit status.
func (a *app) exit(ctx context.Context, cmd *cobra.Command, err error) int {
	switch {
	case err == nil:
		return exitOK
	case ctx.Err() != nil:
		a.log.note("Interrupted.")
		return exitInterrupted
	case errors.Is(err, errReported):
		return exitFailure
	}
	a.log.problem(red, "error:", err)
	switch {
	case errors.As(err, new(usageError)):
		a.log.note("See " + cmd.CommandPath() + " --help.")
		return exitUsage
	case errors.Is(err, graph.ErrInvalid):
		return exitUsage
	}
	return exitFailure
}
