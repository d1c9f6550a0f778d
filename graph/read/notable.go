package read

import (
	"slices"

	"github.com/yore/yore/graph"
)

// NotedPassages returns up to limit passages in view from each scope that have a note, the last recorded first: each
// important one, and for the other notes the first of each episode.
func (s *Snapshot) NotedPassages(note graph.Note, limit int) ([]graph.Passage, error) {
	return noted(s, note.PassageTag(), limit, s.Passages)
}

// NotedFacts returns up to limit facts in view from each scope that have a note, the last noted first.
func (s *Snapshot) NotedFacts(note graph.Note, limit int) ([]graph.Fact, error) {
	return noted(s, note.FactTag(), limit, func(refs []graph.Ref) ([]graph.Fact, error) {
		facts, err := s.Facts(refs)
		return slices.DeleteFunc(facts, func(f graph.Fact) bool { // the source that earned the note may be gone
			return note == graph.NotePinned && !f.Pinned || note == graph.NoteImportant && f.Importance < graph.StressedImportance
		}), err
	})
}

func noted[T any](s *Snapshot, tag graph.Key, limit int, load func([]graph.Ref) ([]T, error)) ([]T, error) {
	var all []T
	for _, scope := range s.Scopes {
		tagged, err := s.Store.Tagged(scope.Scope, []graph.Key{tag})
		if err != nil {
			return nil, err
		}
		nums, seen := tagged[0], map[graph.Ref]bool{}
		for full := len(all) + limit; len(nums) > 0 && len(all) < full; {
			var refs []graph.Ref
			for ; len(nums) > 0 && len(all)+len(refs) < full; nums = nums[:len(nums)-1] {
				if ref := (graph.Ref{Scope: scope.Scope, Num: uint32(nums[len(nums)-1])}); !seen[ref] {
					seen[ref], refs = true, append(refs, ref)
				}
			}
			found, err := load(refs)
			if err != nil {
				return nil, err
			}
			all = append(all, found...)
		}
	}
	return all, nil
}
