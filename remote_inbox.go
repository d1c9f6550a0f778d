package yore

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
	"github.com/yore/yore/internal/remote"
)

// The inbox for a server goes by its URL, so it outlasts a token. A parcel's name ends in its sender: a hash of the
// token that it was captured under. It is delivered under that token, or another that the server said has the same
// holder.

const (
	holderGroup = "holders" // by sender
	refusalName = "refusal" // why the last delivery left something behind
	offlineName = "offline" // when the server last gave no answer

	promptWait   = time.Second
	briefingWait = 2 * time.Second
	parcelWait   = 30 * time.Second
	offlineFor   = 30 * time.Second

	deliverFor = 10 * time.Minute // after which the worker leaves it to the next hook
	firstRetry = time.Second
	lastRetry  = 15 * time.Second
)

var errNoServer = fmt.Errorf("%w: captures are delivered to a server: give its URL with --db", ErrInvalid)

// A Delivery counts the captured episodes that reached a server, and those that still wait on this machine.
type Delivery struct {
	Delivered int    `json:"delivered"`
	Waiting   int    `json:"waiting"`
	Foreign   int    `json:"foreign"`           // those waiting that may be another person's
	Refusal   string `json:"refusal,omitempty"` // why the server did not take some
}

// Deliver sends the captures that wait for a server. Those that it refuses stay. So do those captured under a token
// that is not known to have the same holder as m's, unless adopt is set.
func (m *Memory) Deliver(ctx context.Context, adopt bool) (Delivery, error) {
	if m.server == nil {
		return Delivery{}, errNoServer
	}
	w := m.newWriter(Observer{})
	w.adopts = adopt
	err := errors.Join(m.takeHandovers(ctx), w.drain(ctx))
	left, leftErr := m.undelivered(m.holderOf(m.sender))
	left.Delivered = w.receipt.Episodes + w.receipt.Unchanged + w.receipt.Blocked
	return left, cmp.Or(err, leftErr)
}

// AwaitsWorker reports whether captures wait for a server, with no [Memory.Work] to deliver them.
func (m *Memory) AwaitsWorker() bool {
	if m.server == nil {
		return false
	}
	names, _ := m.sidecar().List(inbox) // doctor reports a fault
	return len(names) > 0 && !m.Working()
}

// An identity is whom a server takes the caller for. With no token, that is its operator.
type identity struct{ Token *Token }

func (i identity) holder() string {
	if i.Token == nil {
		return "the operator"
	}
	return i.Token.Holder
}

// identify asks whose token m has, and notes that for when it has been replaced.
func (m *Memory) identify(ctx context.Context) (holder string, _ error) {
	if holder = m.holderOf(m.sender); holder != "" {
		return holder, nil
	}
	ctx, cancel := context.WithTimeout(ctx, parcelWait)
	defer cancel()
	caller, err := remote.Get[identity](ctx, m.server, "whoami", nil)
	if err != nil {
		return "", err
	}
	return caller.holder(), m.sidecar().Write(path.Join(holderGroup, m.sender), caller.holder())
}

func (m *Memory) holderOf(sender string) (holder string) {
	_ = m.sidecar().Read(path.Join(holderGroup, sender), &holder) // if it is damaged, the holder is unknown
	return holder
}

func senderOf(parcel string) string { return parcel[strings.LastIndex(parcel, "-")+1:] }

func (m *Memory) isOwn(parcel, holder string) bool {
	return senderOf(parcel) == m.sender || holder != "" && m.holderOf(senderOf(parcel)) == holder
}

// mayBeOwn reports whether a parcel is not known to be another person's.
func (m *Memory) mayBeOwn(parcel, holder string) bool {
	its := m.holderOf(senderOf(parcel))
	return holder == "" || its == "" || holder == its
}

func nameOf(e Episode) graph.Purged { return graph.Purged{Scope: e.Scope, ID: e.ID} }

// dropWaiting takes the chosen episodes out of the inbox, which the caller has locked, and names them.
func (m *Memory) dropWaiting(dryRun bool, chosen func(parcel string, e Episode) bool) (dropped []graph.Purged, _ error) {
	holder := m.holderOf(m.sender)
	parcels, err := m.sidecar().List(inbox)
	for _, name := range parcels {
		var episodes, kept []Episode
		if m.mayBeOwn(name, holder) {
			err = errors.Join(err, m.sidecar().Read(name, &episodes))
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
			err = errors.Join(err, m.sidecar().Remove(name))
		default:
			err = errors.Join(err, m.sidecar().Write(name, kept))
		}
	}
	return dropped, err
}

// deliver is the rest of drain for a server. A refusal is noted for doctor, and is no error unless it may pass.
func (w *writer) deliver(ctx context.Context, parcels []string) error {
	holder, err := w.identify(ctx)
	run := courier{writer: w, held: map[graph.Purged]bool{}, sent: map[graph.Purged]string{}}
	for _, name := range parcels {
		if err == nil && (w.adopts || w.isOwn(name, holder)) {
			err = run.carry(ctx, name)
		}
	}
	if len(run.sent) > 0 { // or an earlier revision, adopted later, would take the place of this one
		_, dropErr := w.dropWaiting(false, func(parcel string, e Episode) bool { return parcel < run.sent[nameOf(e)] })
		run.unread = cmp.Or(run.unread, dropErr)
	}
	if err = cmp.Or(err, run.fault); err != nil && !isPassing(err) && ctx.Err() == nil {
		run.refusal = err
	}
	if err != nil || w.receipt != (Receipt{}) { // else the server may not have been asked
		w.noteAnswer(err)
	}
	if run.refusal != nil {
		reason := oneLine(withoutQuotes(redact.Error(run.refusal).Error()), maxFaultBytes)
		return errors.Join(err, run.unread, w.sidecar().Jot(refusalName, reason))
	} else if err != nil {
		return err
	}
	return errors.Join(run.unread, w.sidecar().Remove(refusalName))
}

// A courier is the state of one pass over the inbox.
type courier struct {
	*writer
	held            map[graph.Purged]bool   // exchanges that were refused, which a later revision must not overtake
	sent            map[graph.Purged]string // the last parcel in which each went
	refusal, unread error
	fault           error // of the server, which other parcels may be spared
}

// carry sends one parcel, or leaves it. It fails only if no other could get through either.
func (c *courier) carry(ctx context.Context, name string) error {
	var episodes []Episode
	if err := c.sidecar().Read(name, &episodes); err != nil {
		c.unread = errors.Join(c.unread, err)
		return nil
	}
	if !slices.ContainsFunc(episodes, func(e Episode) bool { return c.held[nameOf(e)] }) {
		limited, cancel := context.WithTimeout(ctx, parcelWait)
		defer cancel()
		switch _, err := c.save(limited, episodes); {
		case err == nil:
			for _, e := range episodes {
				c.sent[nameOf(e)] = name
			}
			return c.sidecar().Remove(name)
		case isPassing(err) || errors.Is(err, ErrUnauthorized) || limited.Err() != nil:
			return err
		case errors.Is(err, remote.ErrFailed):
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

func isPassing(err error) bool { return errors.Is(err, ErrUnreachable) || errors.Is(err, ErrBusy) }

// deliverPatiently is a worker's whole job for a server.
func (m *Memory) deliverPatiently(ctx context.Context) error {
	giveUp := time.Now().Add(deliverFor)
	for pause := firstRetry; ; pause = min(2*pause, lastRetry) {
		err := m.newWriter(Observer{}).drain(ctx)
		if !isPassing(err) && !errors.Is(err, remote.ErrFailed) || time.Now().After(giveUp) {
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
func (m *Memory) undelivered(holder string) (left Delivery, _ error) {
	names, err := m.sidecar().List(inbox)
	for _, name := range names {
		var episodes []Episode
		err = errors.Join(err, m.sidecar().Read(name, &episodes))
		if left.Waiting += len(episodes); !m.isOwn(name, holder) {
			left.Foreign += len(episodes)
		}
	}
	if left.Waiting > left.Foreign {
		err = errors.Join(err, m.sidecar().Read(refusalName, &left.Refusal))
	}
	return left, err
}

// noteAnswer keeps the mark by which hooks know that the server is away. To lose it costs one short wait.
func (m *Memory) noteAnswer(err error) {
	if errors.Is(err, ErrUnreachable) {
		_ = m.sidecar().Jot(offlineName, backoff{time.Now(), offlineFor})
	} else if err == nil {
		_ = m.sidecar().Remove(offlineName)
	}
}

func (m *Memory) isOffline() bool {
	var rest backoff
	return m.sidecar().Read(offlineName, &rest) == nil && rest.holds(time.Now())
}

// whileUserWaits gives a server little time to make a reminder, and none if it has just failed to answer.
func (m *Memory) whileUserWaits(
	ctx context.Context, limit time.Duration, ask func(context.Context) (Reminder, error),
) (Reminder, error) {
	if m.server == nil {
		return ask(ctx)
	} else if m.isOffline() {
		return Reminder{}, nil
	}
	ctx, cancel := context.WithTimeout(ctx, limit)
	defer cancel()
	reminder, err := ask(ctx)
	m.noteAnswer(err)
	return reminder, err
}
