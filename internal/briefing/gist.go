package briefing

import (
	"errors"
	"slices"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/lazy"
	"github.com/yore/yore/internal/text"
	"github.com/yore/yore/query"
)

const sourcesCompared = 64 // the latest of a fact

var (
	negation  = lazy.Regexp(`(?i)\b(not|never|cannot|without|avoids?|stop|\w+n['’]t)\b`)
	qualifier = lazy.Regexp(`(?i)\b(and|but|except|unless|when|if|only|in|for|because)\b`)
	// toneTerms say how strongly or politely something is meant, and nothing of what.
	toneTerms = lazyTerms("please thanks nope wrong actually again always really")
)

// A gist is what a note says, without its small words and its tone.
type gist struct {
	terms   []string
	negated bool
}

// gist returns that of the note, or of a lesson, that of the words which it quotes.
func (n note) gist() gist {
	if _, quoted, ok := strings.Cut(n.Text, "“"); ok && n.episode.Derived() && n.Kind == "lesson" {
		return gistOf(quoted[:max(strings.LastIndex(quoted, "”"), 0)])
	}
	return gistOf(n.Text)
}

func gistOf(s string) gist {
	terms := text.Terms(negation().ReplaceAllString(s, " "))
	terms = slices.DeleteFunc(terms, func(term string) bool { return slices.Contains(toneTerms(), term) })
	return gist{terms, negation().MatchString(s)}
}

// within reports whether other has all of g's words. Their order counts: "tabs over spaces" is not "spaces over tabs".
func (g gist) within(other gist) bool {
	rest := other.terms
	for _, term := range g.terms {
		at := slices.Index(rest, term)
		if at < 0 {
			return false
		}
		rest = rest[at+1:]
	}
	return len(g.terms) > 1 && g.negated == other.negated
}

// repeats reports whether a note adds nothing to what was told.
func (b *briefer) repeats(n note) bool {
	untold := func(id string) bool { return !b.told[keyIn(n.Ref.Scope, id)] }
	return b.told[n.key()] || b.told[query.WordingOf(n.Text)] || slices.ContainsFunc(b.gists, n.gist().within) ||
		n.Kind == "lesson" && len(n.episode.Cites) > 0 && !slices.ContainsFunc(n.episode.Cites, untold)
}

// retells reports whether a statement adds nothing to what was told. If it does add something, it counts as told.
func (b *briefer) retells(statement string) bool {
	g := gistOf(statement)
	if slices.ContainsFunc(b.gists, g.within) {
		return true
	}
	b.gists = append(b.gists, g)
	return false
}

// coverCited counts as told what a note cites, and the passages that say little more than a fact which it cites.
func (b *briefer) coverCited(n note) error {
	for _, id := range n.episode.Cites {
		b.told[id], b.told[keyIn(n.Ref.Scope, id)] = true, true
		f, err := b.snapshot.Fact(id)
		if errors.Is(err, graph.ErrNotFound) {
			continue // a passage, or a fact of another project
		} else if err != nil {
			return err
		}
		refs := query.Origins(&f)
		passages, err := b.snapshot.Passages(refs[max(len(refs)-sourcesCompared, 0):])
		if err != nil {
			return err
		}
		longest := 2 * len(text.Terms(f.Text()))
		passages = slices.DeleteFunc(passages, func(p graph.Passage) bool { return p.Length > longest })
		if err := b.snapshot.Quote(passages); err != nil {
			return err
		}
		for _, p := range passages {
			if !qualifier().MatchString(p.Text) {
				b.told[keyIn(p.Ref.Scope, p.ID)], b.gists = true, append(b.gists, gistOf(p.Text))
			}
		}
	}
	return nil
}
