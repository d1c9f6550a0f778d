package cli

import (
	"context"
	"io"
	"math"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
)

func (a *app) remember() *cobra.Command {
	var (
		episode yore.Episode
		at      yore.Date
		remind  yore.Trigger
	)
	cmd := &cobra.Command{
		Use:   "remember TEXT",
		Short: "Save some text and the facts in it",
		Long:  "Save some text as one episode, and read facts out of it. A TEXT of - is standard input.",
		Example: `  yore remember "We moved the queue from RabbitMQ to Kafka."
  yore remember --at 2024-02-01 --scope user "I prefer tabs."
  yore remember --remind 2031-05-01 --cue certificate "Renew the gateway's certificate."
  git log -1 --format=%B | yore remember -`,
		Args: between(1, math.MaxInt),
	}
	episodeFlags(cmd, &episode.ID, &at, "when it was said")
	cmd.Flags().StringVar(&episode.Title, "title", "", "a heading for the `text`")
	cmd.Flags().StringArrayVar(&episode.Paths, "path", nil, "bring it up for files that match this `glob` (repeatable)")
	cmd.Flags().Var(dateFlag{&remind.On}, "remind", "bring it up from this date on")
	cmd.Flags().StringVar(&remind.Cue, "cue", "", "bring it up when a prompt has these `words`")
	extractorFlags(cmd)
	return a.writes(cmd, func(ctx context.Context, w write) (_ yore.Receipt, err error) {
		if episode.Text, err = a.text(ctx, w.args); err != nil {
			return yore.Receipt{}, err
		}
		episode.At, episode.Remind = startOf(at), remind.OrNil()
		return w.Remember(ctx, episode, w.opts)
	})
}

// episodeFlags adds the flags of a command that writes one episode.
func episodeFlags(cmd *cobra.Command, id *string, at *yore.Date, atUsage string) {
	cmd.Flags().Var(dateFlag{at}, "at", atUsage+" (default: now)")
	cmd.Flags().StringVar(id, "id", "", "a `name` for the episode; using it again revises the episode")
}

// startOf returns the first instant of a date, and the zero time for no date.
func startOf(date yore.Date) time.Time {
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
	text, err := io.ReadAll(io.LimitReader(interruptible(ctx, a.stdin), yore.MaxEpisodeBytes+1))
	if len(text) > yore.MaxEpisodeBytes {
		return "", usagef("standard input is over the limit of %d MiB", yore.MaxEpisodeBytes>>20)
	}
	return string(text), err
}
