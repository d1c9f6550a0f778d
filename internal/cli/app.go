package cli

import (
	"context"
	"errors"
	"fmt"
	"io"
	"os/user"
	"strconv"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/temporal"
)

// An app is one run of the program.
type app struct {
	stdin    io.Reader
	out, log *printer // results; and progress, hints and errors

	command *cobra.Command // set once cobra has accepted the command line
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
func (a *app) open() (*yore.Memory, error) { return a.openIn(".") }

// openIn is open for work that is done in dir.
func (a *app) openIn(dir string) (*yore.Memory, error) {
	settings, store, err := a.settings()
	if err != nil {
		return nil, err
	}
	opts, err := options(settings)
	if err != nil {
		return nil, err
	}
	if opts.Token, err = settings.TokenFor(store); err != nil {
		return nil, err
	}
	opts.Warn = a.warnOnce()
	if a.flag("no-rerank") == "true" {
		opts.Reranker = yore.NoModel
	}
	if len(a.scopes) == 0 {
		if opts.Scope, err = yore.ScopeOf(dir); err != nil {
			return nil, err
		}
	}
	return yore.Open(store, opts), nil
}

// settings returns the user's choices, and where the store is.
func (a *app) settings() (_ *config.Config, store string, _ error) {
	settings, err := config.Load(a.flag)
	if err == nil {
		store, err = settings.Store()
	}
	return settings, store, err
}

func options(settings *config.Config) (yore.Options, error) {
	var (
		opts yore.Options
		errs [10]error
	)
	if account, err := user.Current(); err == nil {
		opts.Author = account.Username
	}
	opts.Model, _ = settings.Get(config.Model)
	opts.OllamaHost, _ = settings.Get(config.OllamaHost)
	opts.OpenAIURL, _ = settings.Get(config.OpenAIURL)
	opts.OpenAIKey, opts.ModelCommand = config.OpenAIKey(), settings.List(config.ModelCommand)
	opts.Extractor, errs[0] = config.Parse(settings, config.Extractor, yore.ParseExtractor)
	opts.ModelTimeout, errs[1] = config.Parse(settings, config.ModelTimeout, temporal.ParseDuration)
	opts.AllowRemoteModel, errs[2] = config.Parse(settings, config.AllowRemote, strconv.ParseBool)
	opts.RedactPersonal, errs[3] = config.Parse(settings, config.RedactPersonal, strconv.ParseBool)
	opts.Embedder, errs[4] = config.Parse(settings, config.Embedder, yore.ParseEmbedder)
	opts.Reranker, errs[5] = config.Parse(settings, config.Reranker, yore.ParseReranker)
	opts.SessionLife, errs[6] = config.Parse(settings, config.SessionLife, yore.ParseSessionLife)
	opts.NoDream, errs[7] = config.Parse(settings, config.NoDream, strconv.ParseBool)
	opts.AllowHTTP, errs[8] = config.Parse(settings, config.AllowHTTP, strconv.ParseBool)
	opts.ShareCaptures, errs[9] = config.Parse(settings, config.ShareCaptures, strconv.ParseBool)
	opts.ModelHub, _ = settings.Get(config.ModelHub)
	opts.ModelDir = settings.ModelDir()
	also, err := yore.ParseView(settings.List(config.AlsoRead), "", "")
	if opts.AlsoRead = also.Scopes; err != nil {
		return opts, usageError{fmt.Errorf("%s in %s: %w", config.AlsoRead.Key, settings.File, err)}
	}
	if err := errors.Join(errs[:]...); err != nil {
		return opts, usageError{err}
	}
	return opts, nil
}

// view reads the flags that choose what a command sees.
func (a *app) view() (yore.View, error) {
	view, err := yore.ParseView(a.scopes, a.flag("as-of"), a.flag("known-at"))
	if err != nil {
		return view, usageError{err}
	}
	view.All = a.flag("all") == "true"
	return view, nil
}

// A read is what a command that only reads works with.
type read struct {
	*yore.Memory
	view yore.View
	args []string
}

// reads makes cmd a command that takes --as-of and --known-at and runs do.
func (a *app) reads(cmd *cobra.Command, do func(context.Context, read) error) *cobra.Command {
	cmd.Flags().String("as-of", "", "what was true at this `time`, such as 2024-12 or yesterday")
	cmd.Flags().String("known-at", "", "what the store believed at this `time`")
	cmd.RunE = a.onView(do)
	return cmd
}

// onView returns the body of a command that runs do on the memory and the view that the flags describe.
func (a *app) onView(do func(context.Context, read) error) func(*cobra.Command, []string) error {
	return func(cmd *cobra.Command, args []string) error {
		view, err := a.view()
		if err != nil {
			return err
		}
		memory, err := a.open()
		if err != nil {
			return err
		}
		return do(cmd.Context(), read{memory, view, args})
	}
}

// allFlag adds the flag that widens a read to facts that do not hold at its time.
func allFlag(cmd *cobra.Command) { cmd.Flags().Bool("all", false, "past and upcoming facts too") }

// extractorFlags adds the flags of a command that reads text.
func extractorFlags(cmd *cobra.Command) {
	cmd.Flags().String("extractor", "", "the `name` of what reads facts: auto, ollama, openai, command, rules or none")
	cmd.Flags().String("model", "", "the `name` of the language model")
	complete(cmd, "extractor", yore.Extractors)
}

// knownScopes lists scopes for the shell, which has no use for an error.
func (a *app) knownScopes() []yore.Scope {
	memory, err := a.open()
	if err != nil {
		return nil
	}
	stored, _ := memory.Scopes(a.command.Context())
	return memory.ScopesIn(yore.View{Scopes: append(stored, memory.ScopesIn(yore.View{})...)})
}

// A dateFlag is a flag whose value is a date.
type dateFlag struct{ *yore.Date }

func (f dateFlag) Set(text string) (err error) {
	*f.Date, err = yore.ParseDate(text)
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
