package yore

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/yore/yore/query"
)

// MaxPinBytes is the most that a pinned block holds, since every session pays for it.
const MaxPinBytes = 2000

const pinPrefix = "pin:" // of the id of a block's episode

// A Pin is a block of text that leads every briefing.
type Pin struct {
	Name  string    `json:"name"`
	Scope Scope     `json:"scope"`
	At    time.Time `json:"at"`
	Text  string    `json:"text"`
}

// Pin saves an episode as the block of that name. To pin a name again revises the block, and history keeps what it
// said. Like [Memory.Jot], it waits for no model.
func (m *Memory) Pin(ctx context.Context, name string, block Episode, opts WriteOptions) (Receipt, error) {
	switch name = strings.TrimSpace(name); {
	case name == "" || len(name) > maxNameBytes:
		return Receipt{}, fmt.Errorf("%w: give the block a name of 1 to %d bytes", ErrInvalid, maxNameBytes)
	case strings.TrimSpace(block.Text) == "":
		return Receipt{}, fmt.Errorf("%w: the block %q has no text: give it some, or unpin it", ErrInvalid, name)
	case len(block.Text) > MaxPinBytes:
		return Receipt{}, fmt.Errorf("%w: the block %q has %d bytes, and the limit is %d: shorten it",
			ErrInvalid, name, len(block.Text), MaxPinBytes)
	}
	block.ID, block.Title, block.Pinned = pinPrefix+name, name, true
	receipt, err := m.Jot(ctx, block, opts)
	if err != nil || receipt.Episode == "" || receipt.Blocked > 0 {
		return receipt, err
	}
	scopes := m.ScopesIn(View{})[:1]
	if opts.Scope != "" {
		scopes = []Scope{opts.Scope}
	}
	if _, err = m.Pinned(ctx, View{Scopes: scopes}, name); errors.Is(err, ErrNotFound) {
		_, err = m.Restore(ctx, scopes, receipt.Episode) // a retraction would outlast the revision
	}
	return receipt, err
}

// Pins returns the pinned blocks in view, those of the narrowest scope first.
func (m *Memory) Pins(ctx context.Context, view View) ([]Pin, error) {
	if m.server != nil {
		return getAll[Pin](ctx, m, "pins", view, nil)
	}
	results, err := query.Pins(ctx, m.graph.Graph, m.resolve(view))
	pins := make([]Pin, len(results))
	for i, r := range results {
		pins[i] = Pin{strings.TrimPrefix(r.Sources[0].Episode, pinPrefix), r.Scope, r.At, r.Text}
	}
	return pins, err
}

// Pinned returns the block of that name in the narrowest scope that has one.
func (m *Memory) Pinned(ctx context.Context, view View, name string) (Pin, error) {
	pins, err := m.Pins(ctx, view)
	if err != nil {
		return Pin{}, err
	}
	for _, pin := range pins {
		if pin.Name == strings.TrimSpace(name) {
			return pin, nil
		}
	}
	return Pin{}, fmt.Errorf(
		"%w: nothing is pinned as %.80q in %v: yore pin lists what is, and yore pin NAME TEXT adds one",
		ErrNotFound, name, m.ScopesIn(view))
}

// Unpin makes a block an ordinary note, which recall still finds. It returns the block as it was.
func (m *Memory) Unpin(ctx context.Context, scopes []Scope, name string) (Pin, error) {
	pin, err := m.Pinned(ctx, View{Scopes: scopes}, name)
	if err != nil {
		return Pin{}, err
	}
	view := View{Scopes: []Scope{pin.Scope}}
	episode, err := m.Episode(ctx, view, pinPrefix+pin.Name)
	if errors.Is(err, ErrNotFound) {
		episode, err = m.Episode(ctx, view, pin.Name) // it came pinned, under an id of its own
	}
	if err != nil {
		return Pin{}, err
	}
	episode.Pinned = false
	_, err = m.Jot(ctx, episode, WriteOptions{Scope: pin.Scope})
	return pin, err
}
