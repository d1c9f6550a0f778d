package capture

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/extract/redact"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/text"
)

// The inbox for a server goes by its URL, so it outlasts a token. A file's name ends in its sender: a hash of the
// token that it was captured under. It is delivered under that token, or another that the server said has the same
// holder.

const (
	holderGroup = "holders" // by sender
	refusalName = "refusal" // why the last delivery left something behind
	offlineName = "offline" // when the server last gave no answer

	promptWait   = time.Second
	briefingWait = 2 * time.Second
	fileWait     = 30 * time.Second
	offlineFor   = 30 * time.Second

	deliverFor = 10 * time.Minute // after which the worker leaves it to the next hook
	firstRetry = time.Second
	lastRetry  = 15 * time.Second
)

var errNoServer = fmt.Errorf("%w: captures are delivered to a server: give its URL with --db", graph.ErrInvalid)

// A Delivery counts the captured episodes that reached a server, and those that still wait on this machine.
type Delivery struct {
	Delivered int    `json:"delivered"`
	Waiting   int    `json:"waiting"`
	Foreign   int    `json:"foreign"`           // those waiting that may be another person's
	Refusal   string `json:"refusal,omitempty"` // why the server did not take some
}

// Deliver sends the captures that wait for a server. Those that it refuses stay. So do those captured under a token
// that is not known to have the same holder as r's, unless adopt is set.
func (r *Recorder) Deliver(ctx context.Context, adopt bool) (Delivery, error) {
	if !r.settings.AtServer {
		return Delivery{}, errNoServer
	}
	w := r.newPass()
	w.adopts = adopt
	err := errors.Join(r.takeDeferred(ctx), w.drain(ctx))
	left, leftErr := r.undelivered(r.holderOf(r.sender))
	left.Delivered = w.Receipt.Episodes + w.Receipt.Unchanged + w.Receipt.Blocked
	return left, cmp.Or(err, leftErr)
}

// AwaitsWorker reports whether captures wait for a server, with no worker to deliver them.
func (r *Recorder) AwaitsWorker() bool {
	if !r.settings.AtServer {
		return false
	}
	names, _ := r.state.List(inbox) // doctor reports a fault
	return len(names) > 0 && !r.Working()
}

// identify asks whose token r has, and notes that for when it has been replaced.
func (r *Recorder) identify(ctx context.Context) (holder string, _ error) {
	if holder = r.holderOf(r.sender); holder != "" {
		return holder, nil
	}
	ctx, cancel := context.WithTimeout(ctx, fileWait)
	defer cancel()
	caller, err := ops.WhoAmI.Call(ctx, r.service, ops.View{}, ops.Nothing{})
	if err != nil {
		return "", err
	}
	return Holder(caller), r.state.Write(path.Join(holderGroup, r.sender), Holder(caller))
}

func (r *Recorder) holderOf(sender string) (holder string) {
	_ = r.state.Read(path.Join(holderGroup, sender), &holder) // if it is damaged, the holder is unknown
	return holder
}

func senderOf(file string) string { return file[strings.LastIndex(file, "-")+1:] }

func (r *Recorder) isOwn(file, holder string) bool {
	return senderOf(file) == r.sender || holder != "" && r.holderOf(senderOf(file)) == holder
}

// mayBeOwn reports whether a file is not known to be another person's.
func (r *Recorder) mayBeOwn(file, holder string) bool {
	its := r.holderOf(senderOf(file))
	return holder == "" || its == "" || holder == its
}

func nameOf(e graph.Episode) graph.Purged { return graph.Purged{Scope: e.Scope, ID: e.ID} }

// dropWaiting takes the chosen episodes out of the inbox, which the caller has locked, and names them.
func (r *Recorder) dropWaiting(
	dryRun bool, chosen func(file string, e graph.Episode) bool,
) (dropped []graph.Purged, _ error) {
	holder := r.holderOf(r.sender)
	files, err := r.state.List(inbox)
	for _, name := range files {
		var episodes, kept []graph.Episode
		if r.mayBeOwn(name, holder) {
			err = errors.Join(err, r.state.Read(name, &episodes))
		}
		for _, e := range episodes {
			if !chosen(name, e) {
				kept = append(kept, e)
			} else if !slices.Contains(dropped, nameOf(e)) {
				dropped = append(dropped, nameOf(e))
			}
		}
		switch {
		case dryRun || len(kept) == len(episodes):
		case len(kept) == 0:
			err = errors.Join(err, r.state.Remove(name))
		default:
			err = errors.Join(err, r.state.Write(name, kept))
		}
	}
	return dropped, err
}

// deliver is the rest of drain for a server. A refusal is noted for doctor, and is no error unless it may pass.
func (w *pass) deliver(ctx context.Context, files []string) error {
	holder, err := w.identify(ctx)
	run := deliveryRun{pass: w, held: map[graph.Purged]bool{}, sent: map[graph.Purged]string{}}
	for _, name := range files {
		if err == nil && (w.adopts || w.isOwn(name, holder)) {
			err = run.carry(ctx, name)
		}
	}
	if len(run.sent) > 0 { // or an earlier revision, adopted later, would take the place of this one
		_, dropErr := w.dropWaiting(false, func(file string, e graph.Episode) bool { return file < run.sent[nameOf(e)] })
		run.unread = cmp.Or(run.unread, dropErr)
	}
	if err = cmp.Or(err, run.fault); err != nil && !isPassing(err) && ctx.Err() == nil {
		run.refusal = err
	}
	if err != nil || !w.Receipt.IsZero() { // else the server may not have been asked
		w.noteAnswer(err)
	}
	if run.refusal != nil {
		reason := text.OneLine(withoutQuotes(redact.Error(run.refusal).Error()), maxFaultBytes)
		return errors.Join(err, run.unread, w.state.WriteUnsynced(refusalName, reason))
	} else if err != nil {
		return err
	}
	return errors.Join(run.unread, w.state.Remove(refusalName))
}

// A deliveryRun is the state of one pass over the inbox.
type deliveryRun struct {
	*pass
	held            map[graph.Purged]bool   // exchanges that were refused, which a later revision must not overtake
	sent            map[graph.Purged]string // the last file in which each went
	refusal, unread error
	fault           error // of the server, which other files may be spared
}

// carry sends one file, or leaves it. It fails only if no other could get through either.
func (c *deliveryRun) carry(ctx context.Context, name string) error {
	var episodes []graph.Episode
	if err := c.state.Read(name, &episodes); err != nil {
		c.unread = errors.Join(c.unread, err)
		return nil
	}
	if !slices.ContainsFunc(episodes, func(e graph.Episode) bool { return c.held[nameOf(e)] }) {
		limited, cancel := context.WithTimeout(ctx, fileWait)
		defer cancel()
		switch _, err := c.Save(limited, episodes); {
		case err == nil:
			for _, e := range episodes {
				c.sent[nameOf(e)] = name
			}
			return c.state.Remove(name)
		case isPassing(err) || errors.Is(err, graph.ErrUnauthorized) || limited.Err() != nil:
			return err
		case errors.Is(err, ops.ErrServerFailed):
			c.fault = err
		default:
			c.refusal = err
		}
	}
	for _, e := range episodes {
		c.held[nameOf(e)] = true
	}
	return nil
}

func isPassing(err error) bool {
	return errors.Is(err, graph.ErrUnreachable) || errors.Is(err, graph.ErrBusy)
}

// deliverPatiently is a worker's whole job for a server.
func (r *Recorder) deliverPatiently(ctx context.Context) error {
	giveUp := time.Now().Add(deliverFor)
	for pause := firstRetry; ; pause = min(2*pause, lastRetry) {
		err := r.newPass().drain(ctx)
		if !isPassing(err) && !errors.Is(err, ops.ErrServerFailed) || time.Now().After(giveUp) {
			return err
		}
		select {
		case <-ctx.Done():
			return ctx.Err()
		case <-time.After(pause):
		}
	}
}

// undelivered counts what is in the inbox, as a holder sees it.
func (r *Recorder) undelivered(holder string) (left Delivery, _ error) {
	names, err := r.state.List(inbox)
	for _, name := range names {
		var episodes []graph.Episode
		err = errors.Join(err, r.state.Read(name, &episodes))
		if left.Waiting += len(episodes); !r.isOwn(name, holder) {
			left.Foreign += len(episodes)
		}
	}
	if left.Waiting > left.Foreign {
		err = errors.Join(err, r.state.Read(refusalName, &left.Refusal))
	}
	return left, err
}

// noteAnswer keeps the mark by which hooks know that the server is away. To lose it costs one short wait.
func (r *Recorder) noteAnswer(err error) {
	if errors.Is(err, graph.ErrUnreachable) {
		_ = r.state.WriteUnsynced(offlineName, ops.Backoff{Failed: time.Now(), Pause: offlineFor})
	} else if err == nil {
		_ = r.state.Remove(offlineName)
	}
}

func (r *Recorder) isOffline() bool {
	var rest ops.Backoff
	return r.state.Read(offlineName, &rest) == nil && rest.Holds(time.Now())
}

// whileUserWaits gives a server little time to make a briefing, and none if it has just failed to answer.
func (r *Recorder) whileUserWaits(
	ctx context.Context, limit time.Duration, ask func(context.Context) (ops.Briefing, error),
) (ops.Briefing, error) {
	if !r.settings.AtServer {
		return ask(ctx)
	} else if r.isOffline() {
		return ops.Briefing{}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	reminder, err := ask(ctx)
	r.noteAnswer(err)
	return reminder, err
}

// Holder returns the name by which a server knows its caller.
func Holder(caller ops.Identity) string {
	if caller.Token == nil {
		return "the operator"
	}
	return caller.Token.Holder
}

// Advice says why captures wait and what to do, or nothing if none does.
func (d Delivery) Advice() (advice string) {
	switch {
	case d.Refusal != "":
		advice = "The last delivery was refused: " + d.Refusal + ". Once that is mended, run yore deliver."
	case d.Waiting > d.Foreign:
		advice = "The next hook or write sends them, as does yore deliver."
	}
	if d.Foreign > 0 {
		advice += fmt.Sprintf(" Captured under another token, or none: %d. If those are yours, run yore deliver --adopt.",
			d.Foreign)
	}
	return strings.TrimSpace(advice)
}

// Waiting counts what is in the inbox as a holder sees it, by default the token's last known one, and says where it is.
func (r *Recorder) Waiting(holder string) (left Delivery, folder string, _ error) {
	left, err := r.undelivered(cmp.Or(holder, r.holderOf(r.sender)))
	return left, r.state.Path(inbox), err
}
