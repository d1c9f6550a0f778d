package cli

import (
	"context"
	"io"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/temporal"
)

func (a *app) remember() *cobra.Command {
	var (
		episode graph.Episode
		at      temporal.Date
		remind  graph.Trigger
	)
	cmd := &cobra.Command{
		Use:   "remember TEXT",
		Short: "Save some text and the facts in it",
		Long:  "Save some text as one episode, and read facts out of it. A TEXT of - is standard input.",
		Example: `  yore remember "We moved the queue from RabbitMQ to Kafka."
  yore remember --at 2024-02-01 --scope user "I prefer tabs."
  yore remember --remind 2031-05-01 --cue certificate "Renew the gateway's certificate."
  yore remember --replaces e-4f1c09ab7d52#1 "Each change now needs a second approval."
  git log -1 --format=%B | yore remember -`,
		Args: between(1, math.MaxInt),
	}
	episodeFlags(cmd, &episode.ID, &at, "when it was said")
	cmd.Flags().StringVar(&episode.Title, "title", "", "a heading for the `text`")
	cmd.Flags().StringVar(&episode.Replaces, "replaces", "", "the `id` of a fact or a passage that this makes outdated")
	cmd.Flags().StringArrayVar(&episode.Paths, "path", nil, "bring it up for files that match this `glob` (repeatable)")
	cmd.Flags().Var(dateFlag{&remind.On}, "remind", "bring it up from this date on")
	cmd.Flags().StringVar(&remind.Cue, "cue", "", "bring it up when a prompt has these `words`")
	extractorFlags(cmd)
	return a.writes(cmd, func(ctx context.Context, w writer) (_ ops.Receipt, err error) {
		if episode.Text, err = a.text(ctx, w.args); err != nil {
			return ops.Receipt{}, err
		}
		episode.At, episode.Remind = startOf(at), remind.OrNil()
		return w.Remember(ctx, episode, w.opts)
	})
}

// episodeFlags adds the flags of a command that writes one episode.
func episodeFlags(cmd *cobra.Command, id *string, at *temporal.Date, atUsage string) {
	cmd.Flags().Var(dateFlag{at}, "at", atUsage+" (default: now)")
	cmd.Flags().StringVar(id, "id", "", "a `name` for the episode; using it again revises the episode")
}

// startOf returns the first instant of a date, and the zero time for no date.
func startOf(date temporal.Date) time.Time {
	if date.IsZero() {
		return time.Time{}
	}
	return date.Time()
}

// text returns the arguments as one text, or standard input if they are "-".
func (a *app) text(ctx context.Context, args []string) (string, error) {
	if text := strings.Join(args, " "); text != "-" {
		return text, nil
	}
	text, err := io.ReadAll(io.LimitReader(interruptible(ctx, a.stdin), graph.MaxEpisodeBytes+1))
	if len(text) > graph.MaxEpisodeBytes {
		return "", usagef("standard input is over the limit of %d MiB", graph.MaxEpisodeBytes>>20)
	}
	return string(text), err
}

func (a *app) assert() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "assert SUBJECT PREDICATE OBJECT",
		Short: "Record one fact",
		Example: `  yore assert billing runs_on "Java 21" --since 2025-03-09
  yore assert shop uses pnpm --role "package manager"
  yore assert main state frozen --ttl 3d`,
		Args: between(3, 3),
	}
	var s statement
	s.addFlags(cmd, "when it was said")
	flags := cmd.Flags()
	flags.Var(dateFlag{&s.From}, "from", "when it began; a value that began later still wins")
	flags.Var(dateFlag{&s.Since}, "since", "when it began, and it is still so; corrects what was said before")
	flags.Var(dateFlag{&s.Until}, "until", "the last year, month or day of it, or the instant that it ends")
	flags.Func("ttl", "it ends after this `duration`, such as 12h or 7d", func(text string) (err error) {
		if s.TTL, err = temporal.ParseDuration(text); err == nil && s.TTL <= 0 {
			return usagef("it must be longer than zero")
		}
		return err
	})
	flags.BoolVar(&s.Exclusive, "exclusive", false, "end the subject's other values for this predicate; with --role, only in that role")
	flags.StringVar(&s.Role, "role", "", "what the object serves as; ends another value in this `role`")
	cmd.MarkFlagsMutuallyExclusive("from", "since")
	cmd.MarkFlagsMutuallyExclusive("until", "ttl")
	return a.writes(cmd, func(ctx context.Context, w writer) (ops.Receipt, error) {
		return w.Assert(ctx, s.about(w.args), w.opts)
	})
}

func (a *app) end() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "end SUBJECT PREDICATE OBJECT",
		Short:   "Record that a fact stopped being so",
		Example: `  yore end shop uses Jenkins --at 2025-06-01`,
		Args:    between(3, 3),
	}
	var s statement
	s.addFlags(cmd, "when it stopped")
	return a.writes(cmd, func(ctx context.Context, w writer) (ops.Receipt, error) {
		receipt, err := w.End(ctx, s.about(w.args), w.opts)
		if err == nil && receipt.Episodes > 0 && receipt.Retired == 0 {
			w.opts.Notice("This retires no fact as things stand. To see what holds, run yore facts.")
		}
		return receipt, err
	})
}

// A statement is an assertion as flags fill it in.
type statement struct {
	ops.Assertion
	at temporal.Date
}

func (s *statement) addFlags(cmd *cobra.Command, atUsage string) {
	episodeFlags(cmd, &s.ID, &s.at, atUsage)
	cmd.Flags().StringVar(&s.Context, "context", "", "the `place` where it holds, such as staging")
}

func (s *statement) about(triple []string) ops.Assertion {
	s.Subject, s.Predicate, s.Object, s.At = triple[0], triple[1], triple[2], startOf(s.at)
	return s.Assertion
}
