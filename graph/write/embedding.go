package write

import (
	"cmp"
	"context"
	"errors"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
	"github.com/yore/yore/graph/read"
)

// Embed gives each text a vector. It may be slow: the store is not held meanwhile.
type Embed func(ctx context.Context, texts []string) ([][]float32, error)

// embedBatch is how many passages are embedded for one commit.
const embedBatch = 128

// Unembedded counts the passages that have no vector in a space. No scopes means all.
func (g *Graph) Unembedded(ctx context.Context, space graph.Space, scopes []graph.Scope) (missing int, err error) {
	err = g.View(ctx, func(r graph.Reader) (err error) {
		if len(scopes) == 0 {
			if scopes, err = r.Scopes(); err != nil {
				return err
			}
		}
		for _, scope := range scopes {
			embedded, passages, err := coverage(r, scope, space)
			if missing += int(passages - embedded); err != nil {
				return err
			}
		}
		return nil
	})
	return missing, err
}

func coverage(r graph.Reader, scope graph.Scope, space graph.Space) (embedded, passages uint32, err error) {
	row, err := r.Scope(scope)
	if err != nil {
		return 0, 0, err
	}
	counts, err := r.Embedded(scope)
	return counts[space], row.Passages, err
}

// Embed gives vectors to the passages that lack them, a commit at a time, and tells progress how many each took.
// No scopes means all.
func (g *Graph) Embed(
	ctx context.Context, space graph.Space, scopes []graph.Scope, embed Embed, progress func(int),
) (err error) {
	if len(scopes) == 0 {
		scopes, err = g.Scopes(ctx)
	}
	for i := 0; i < len(scopes) && err == nil; i++ {
		err = g.embedScope(ctx, space, scopes[i], embed, progress)
	}
	return err
}

// embedScope leaves a scope to another process that is already at it.
func (g *Graph) embedScope(
	ctx context.Context, space graph.Space, scope graph.Scope, embed Embed, progress func(int),
) error {
	taken, release, err := g.reserve(ctx, graph.KeyOf("embedding", string(space), string(scope)))
	if err != nil {
		return err
	}
	defer release()
	for len(taken) > 0 {
		b := embedding{scope: scope, space: space}
		err := g.View(ctx, func(r graph.Reader) error { return cmp.Or(b.read(r, embedBatch), b.reuse(r)) })
		if err != nil || len(b.rows) == 0 {
			return err
		}
		if err := b.complete(ctx, embed); err != nil {
			return err
		}
		if err := graph.UpdateScopes(ctx, g.store, []graph.Scope{scope}, b.write); err != nil {
			return err
		}
		progress(len(b.rows))
	}
	return nil
}

// An embedding is the next few passages of a scope that lack vectors.
type embedding struct {
	scope      graph.Scope
	space      graph.Space
	generation int
	rows       []graph.VectorRow
	texts      []string
}

func (b *embedding) read(r graph.Reader, limit uint32) error {
	head, err := r.Head()
	if err != nil {
		return err
	}
	b.generation = head.Generation
	embedded, total, err := coverage(r, b.scope, b.space)
	if err != nil {
		return err
	}
	rows, err := r.Passages(b.scope, derive.Numbers(embedded+1, min(limit, total-embedded)))
	if err != nil {
		return err
	}
	passages := make([]graph.Passage, len(rows))
	for i, row := range rows {
		passages[i] = graph.Passage{Ref: graph.Ref{Scope: b.scope, Num: row.Num}, Speaker: row.Speaker, Row: row}
	}
	s, err := read.NewSnapshot(r, derive.NewLogCache(r), graph.View{})
	if err != nil {
		return err
	}
	if err := s.Quote(passages); err != nil {
		return err
	}
	for i := range passages {
		text := passages[i].Standalone()
		b.rows, b.texts = append(b.rows, graph.VectorRow{
			Num: rows[i].Num, Text: graph.KeyOf(text),
		}), append(b.texts, text)
	}
	return nil
}

func (b *embedding) tag(row graph.VectorRow) graph.Key {
	return graph.KeyOf("vector", string(b.space), graph.KeyBytes(row.Text))
}

// reuse takes from a store the vectors of the texts that it has embedded before.
func (b *embedding) reuse(r graph.Reader) error {
	tags := make([]graph.Key, len(b.rows))
	for i, row := range b.rows {
		tags[i] = b.tag(row)
	}
	tagged, err := r.Tagged(b.scope, tags)
	if err != nil {
		return err
	}
	var nums []uint32
	for _, known := range tagged {
		if len(known) > 0 {
			nums = append(nums, uint32(known[0]))
		}
	}
	known, err := r.Vectors(b.scope, b.space, nums)
	byText := make(map[graph.Key]graph.Vector, len(known))
	for _, row := range known {
		byText[row.Text] = row.Vector
	}
	for i := range b.rows {
		b.rows[i].Vector = byText[b.rows[i].Text]
	}
	return err
}

// complete embeds the texts that still lack a vector.
func (b *embedding) complete(ctx context.Context, embed Embed) error {
	var texts []string
	for i, row := range b.rows {
		if row.Values == nil {
			texts = append(texts, b.texts[i])
		}
	}
	if len(texts) == 0 {
		return nil
	}
	vectors, err := embed(ctx, texts)
	if err != nil {
		return err
	}
	if len(vectors) != len(texts) || slices.ContainsFunc(vectors, func(v []float32) bool { return len(v) == 0 }) {
		return graph.Invalidf("the embedder %s did not give one vector for each of %d texts", b.space, len(texts))
	}
	for i := range b.rows {
		if b.rows[i].Values == nil {
			b.rows[i].Vector, vectors = graph.Quantise(vectors[0]), vectors[1:]
		}
	}
	return nil
}

// write stores the vectors, unless another process was quicker or a rebuild has renumbered the passages.
func (b *embedding) write(w graph.Writer) error {
	head, err := w.Head()
	if err != nil {
		return err
	}
	embedded, _, err := coverage(w, b.scope, b.space)
	if err != nil || head.Generation != b.generation || embedded+1 != b.rows[0].Num {
		return err
	}
	if err := b.fits(w); err != nil {
		return err
	}
	tags := make([]graph.Tag, len(b.rows))
	for i, row := range b.rows {
		tags[i] = graph.Tag{Key: b.tag(row), Num: uint64(row.Num)}
	}
	return cmp.Or(w.AppendVectors(b.scope, b.space, b.rows), w.Tag(b.scope, tags))
}

// fits checks that the new vectors have the size of those in their space.
func (b *embedding) fits(r graph.Reader) error {
	stored, err := r.Vectors(b.scope, b.space, []uint32{1})
	all := slices.Concat(stored, b.rows)
	for _, row := range all {
		if got, want := len(row.Values), len(all[0].Values); got != want {
			return graph.Invalidf("the embedder %s gave %d dimensions, and %d before: give a changed model a new name",
				b.space, got, want)
		}
	}
	return err
}

// carryVectors gives the passages of a fresh store the vectors that their texts have in the old one.
func carryVectors(ctx context.Context, old, fresh graph.Store) error {
	spaces := map[graph.Scope]map[graph.Space]uint32{}
	scopes, err := New(fresh).Scopes(ctx)
	if err != nil {
		return err
	}
	if err := old.View(ctx, func(r graph.Reader) (err error) {
		for i := 0; i < len(scopes) && err == nil; i++ {
			spaces[scopes[i]], err = r.Embedded(scopes[i])
		}
		return err
	}); err != nil {
		return unlessDamage(err)
	}
	for scope, counts := range spaces {
		for space := range counts {
			if err := carrySpace(ctx, old, fresh, scope, space); err != nil {
				return err
			}
		}
	}
	return nil
}

// unlessDamage lets a rebuild go on without the vectors that it cannot read, since they can be made again.
func unlessDamage(err error) error {
	if errors.Is(err, graph.ErrCorrupt) {
		return nil
	}
	return err
}

// carrySpace stops at the first text that the old store had not embedded, as vectors can have no gap.
func carrySpace(ctx context.Context, old, fresh graph.Store, scope graph.Scope, space graph.Space) error {
	for {
		b := embedding{scope: scope, space: space}
		if err := fresh.View(ctx, func(r graph.Reader) error { return b.read(r, read.BatchSize) }); err != nil {
			return err
		}
		if err := old.View(ctx, b.reuse); err != nil {
			return unlessDamage(err)
		}
		if gap := slices.IndexFunc(b.rows, func(row graph.VectorRow) bool { return row.Values == nil }); gap >= 0 {
			b.rows = b.rows[:gap]
		}
		if len(b.rows) == 0 {
			return nil
		}
		if err := fresh.Update(ctx, b.write); err != nil {
			return err
		}
	}
}
