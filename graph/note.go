package graph

// A Note is a reason for which something can be found at any age, without a scan.
type Note string

// The notes. Facts have only the first two, and that of their kind.
const (
	NotePinned    Note = "pinned"
	NoteImportant Note = "important" // stressed or corrective
	NotePaths     Note = "paths"     // it is about some files
	NoteReminder  Note = "reminder"
	NoteFileDated Note = "file dated" // so the index has it under no day
)

// NoteKind is the note of the episodes, or the statements, of one kind.
func NoteKind(kind string) Note { return Note("kind " + kind) }

// PassageTag leads to the passages that have the note.
func (n Note) PassageTag() Key { return KeyOf("noted passage", string(n)) }

// FactTag leads to the facts that have the note.
func (n Note) FactTag() Key { return KeyOf("noted fact", string(n)) }

// PageMark begins every Markdown page that yore writes, so that none is read back as a note.
const PageMark = "<!-- yore:generated "
