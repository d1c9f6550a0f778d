package memory

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
)

// Pin saves an episode as the block of that name. To pin a name again revises the block, and history keeps what it
// said. Like RememberLater, it waits for no model.
func (m *Memory) Pin(ctx context.Context, name string, block graph.Episode, opts ops.WriteOptions) (ops.Receipt, error) {
	switch name = strings.TrimSpace(name); {
	case name == "" || len(name) > ops.MaxNameBytes:
		return ops.Receipt{}, fmt.Errorf("%w: give the block a name of 1 to %d bytes", graph.ErrInvalid, ops.MaxNameBytes)
	case strings.TrimSpace(block.Text) == "":
		return ops.Receipt{}, fmt.Errorf("%w: the block %q has no text: give it some, or unpin it", graph.ErrInvalid, name)
	case len(block.Text) > ops.MaxPinBytes:
		return ops.Receipt{}, fmt.Errorf("%w: the block %q has %d bytes, and the limit is %d: shorten it",
			graph.ErrInvalid, name, len(block.Text), ops.MaxPinBytes)
	}
	block.ID, block.Title, block.Pinned = ops.PinPrefix+name, name, true
	receipt, err := m.RememberLater(ctx, opts, block)
	if err != nil || receipt.Episode == "" || receipt.Blocked > 0 {
		return receipt, err
	}
	view := ops.View{Scopes: []graph.Scope{cmp.Or(opts.Scope, m.Scope)}}
	if _, err = m.Pinned(ctx, view, name); errors.Is(err, graph.ErrNotFound) {
		_, err = ops.Restore.Call(ctx, m, view, ops.ID{ID: receipt.Episode}) // a retraction would outlast the revision
	}
	return receipt, err
}

// Pinned returns the block of that name in the narrowest scope that has one.
func (m *Memory) Pinned(ctx context.Context, view ops.View, name string) (ops.Pin, error) {
	pins, err := ops.Pins.Call(ctx, m, view, ops.Nothing{})
	if err != nil {
		return ops.Pin{}, err
	}
	for _, pin := range pins {
		if pin.Name == strings.TrimSpace(name) {
			return pin, nil
		}
	}
	return ops.Pin{}, fmt.Errorf(
		"%w: nothing is pinned as %.80q in %v: yore pin lists what is, and yore pin NAME TEXT adds one",
		graph.ErrNotFound, name, m.ScopesIn(view))
}

// Unpin makes a block an ordinary note, which recall still finds. It returns the block as it was.
func (m *Memory) Unpin(ctx context.Context, scopes []graph.Scope, name string) (ops.Pin, error) {
	pin, err := m.Pinned(ctx, ops.View{Scopes: scopes}, name)
	if err != nil {
		return ops.Pin{}, err
	}
	view := ops.View{Scopes: []graph.Scope{pin.Scope}}
	episode, err := ops.Episode.Call(ctx, m, view, ops.ID{ID: ops.PinPrefix + pin.Name})
	if errors.Is(err, graph.ErrNotFound) {
		episode, err = ops.Episode.Call(ctx, m, view, ops.ID{ID: pin.Name}) // it came pinned, under an id of its own
	}
	if err != nil {
		return ops.Pin{}, err
	}
	episode.Pinned = false
	_, err = m.RememberLater(ctx, ops.WriteOptions{Scope: pin.Scope}, episode)
	return pin, err
}
