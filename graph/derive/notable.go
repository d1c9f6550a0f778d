package derive

import (
	"slices"

	"github.com/yore/yore/graph"
)

// notesOf returns those of a whole episode, which its first passage carries.
func notesOf(e *graph.Episode) (notes []graph.Note) {
	for note, has := range map[graph.Note]bool{
		graph.NotePinned: e.Pinned, graph.NotePaths: len(e.Paths) > 0, graph.NoteReminder: e.Remind != nil,
		graph.NoteKind(e.Kind): e.Kind != "", graph.NoteFileDated: e.Dating == graph.DateOfFile,
	} {
		if has {
			notes = append(notes, note)
		}
	}
	slices.Sort(notes)
	return notes
}

// notePassages tags the new passages of an episode.
func (d *Deriver) notePassages(e *graph.Episode, rows []graph.PassageRow) {
	for i, row := range rows {
		if row.Importance >= graph.StressedImportance {
			d.tags = append(d.tags, graph.Tag{Key: graph.NoteImportant.PassageTag(), Num: uint64(row.Num)})
		}
		if i == 0 {
			for _, note := range notesOf(e) {
				d.tags = append(d.tags, graph.Tag{Key: note.PassageTag(), Num: uint64(row.Num)})
			}
		}
	}
}

// noteFact tags a fact for a new source. An old fact may gain one, and a tag's numbers must rise, so the fact's number
// is the low half of the tag's, under a count.
func (d *Deriver) noteFact(num uint32, source graph.Support) {
	add := func(note graph.Note) {
		d.row.Noted++
		d.tags = append(d.tags, graph.Tag{Key: note.FactTag(), Num: uint64(d.row.Noted)<<32 | uint64(num)})
	}
	if source.Pinned {
		add(graph.NotePinned)
	}
	if source.Statement != "" && source.Kind != "" {
		add(graph.NoteKind(source.Kind))
	}
	if source.Importance >= graph.StressedImportance {
		add(graph.NoteImportant)
	}
}
