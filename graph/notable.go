package graph

import "slices"

// A Note is a reason for which something can be found at any age, without a scan.
type Note string

// The notes. Facts have only the first two.
const (
	NotePinned    Note = "pinned"
	NoteImportant Note = "important" // stressed or corrective
	NotePaths     Note = "paths"     // it is about some files
	NoteReminder  Note = "reminder"
)

// NoteKind is the note of the episodes of one kind.
func NoteKind(kind string) Note { return Note("kind " + kind) }

func (n Note) passageTag() Key { return keyOf("noted passage", string(n)) }
func (n Note) factTag() Key    { return keyOf("noted fact", string(n)) }

// notes returns those of a whole episode, which its first passage carries.
func (e *Episode) notes() (notes []Note) {
	for note, has := range map[Note]bool{
		NotePinned: e.Pinned, NotePaths: len(e.Paths) > 0, NoteReminder: e.Remind != nil,
		NoteKind(e.Kind): e.Kind != "",
	} {
		if has {
			notes = append(notes, note)
		}
	}
	slices.Sort(notes)
	return notes
}

// notePassages tags the new passages of an episode.
func (d *deriver) notePassages(e *Episode, rows []PassageRow) {
	for i, row := range rows {
		if row.Importance >= StressedImportance {
			d.tags = append(d.tags, Tag{NoteImportant.passageTag(), uint64(row.Num)})
		}
		if i == 0 {
			for _, note := range e.notes() {
				d.tags = append(d.tags, Tag{note.passageTag(), uint64(row.Num)})
			}
		}
	}
}

// noteFact tags a fact for a new source. An old fact may gain one, and a tag's numbers must rise, so the fact's number
// is the low half of the tag's, under a count.
func (d *deriver) noteFact(num uint32, source Support) {
	add := func(note Note) {
		d.row.Noted++
		d.tags = append(d.tags, Tag{note.factTag(), uint64(d.row.Noted)<<32 | uint64(num)})
	}
	if source.Pinned {
		add(NotePinned)
	}
	if source.Importance >= StressedImportance {
		add(NoteImportant)
	}
}

// NotedPassages returns up to limit passages in view from each scope that have a note, the last recorded first: each
// important one, and for the other notes the first of each episode.
func (s *Slice) NotedPassages(note Note, limit int) ([]Passage, error) {
	return noted(s, note.passageTag(), limit, s.Passages)
}

// NotedFacts returns up to limit facts in view from each scope that are pinned, or important, the last noted first.
func (s *Slice) NotedFacts(note Note, limit int) ([]Fact, error) {
	return noted(s, note.factTag(), limit, func(refs []Ref) ([]Fact, error) {
		facts, err := s.Facts(refs)
		return slices.DeleteFunc(facts, func(f Fact) bool { // the source that earned the note may be gone
			return note == NotePinned && !f.Pinned || note == NoteImportant && f.Importance < StressedImportance
		}), err
	})
}

func noted[T any](s *Slice, tag Key, limit int, load func([]Ref) ([]T, error)) ([]T, error) {
	var all []T
	for _, scope := range s.scopes {
		tagged, err := s.store.Tagged(scope.Scope, []Key{tag})
		if err != nil {
			return nil, err
		}
		nums, seen := tagged[0], map[Ref]bool{}
		for full := len(all) + limit; len(nums) > 0 && len(all) < full; {
			var refs []Ref
			for ; len(nums) > 0 && len(all)+len(refs) < full; nums = nums[:len(nums)-1] {
				if ref := (Ref{scope.Scope, uint32(nums[len(nums)-1])}); !seen[ref] {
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
