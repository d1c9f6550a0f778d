package source

import (
	"cmp"
	"encoding/json"
	"errors"
	"io"
	"io/fs"
	"path"
	"slices"
	"strings"

	"github.com/yore/yore/extract/source/internal/sqlite"
	"github.com/yore/yore/graph"
)

const claudeMemOrigin = "claude-mem"

// claudeMemTables say what each row of claude-mem's database becomes. Columns come and go with its versions.
var claudeMemTables = []struct {
	name    string
	episode func(sqlite.Row) graph.Episode
}{
	{"user_prompts", promptEpisode},
	{"observations", observationEpisode},
	{"session_summaries", summaryEpisode},
}

// readDatabase reads claude-mem's database, which its worker may have open.
func (s *scan) readDatabase(fsys fs.FS, e entry, r io.ReaderAt, f file) error {
	wal, err := fs.ReadFile(fsys, e.path+"-wal")
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	db, err := sqlite.Open(r, wal)
	if err != nil {
		return err
	}
	session := func(row sqlite.Row) string { return cmp.Or(row["content_session_id"], row["claude_session_id"]) }
	projects := map[string]string{}
	for row, err := range db.Rows("sdk_sessions") {
		if err != nil {
			return err
		}
		projects[session(row)] = row["project"]
	}
	if len(projects) == 0 {
		return errors.New("this SQLite database has no sessions of claude-mem, which are all that yore reads from one")
	}
	for _, table := range claudeMemTables {
		for row, err := range db.Rows(table.name) {
			if err != nil {
				return err
			}
			item := Item{Episode: table.episode(row)}
			if item.Episode.Text == "" && item.Episode.Turns == nil {
				continue
			}
			// The project is a folder's name, which a worktree's name may follow.
			item.Dir, _, _ = strings.Cut(cmp.Or(row["merged_into_project"], row["project"], projects[session(row)]), "/")
			created := cmp.Or(row["created_at"], row["created_at_epoch"])
			item.Episode.ID, item.Episode.Origin = exportID(claudeMemOrigin, table.name, row["rowid"], created), claudeMemOrigin
			item.Episode.At, item.Err = parseAt(created)
			if !s.offer(f, item) {
				return nil
			}
		}
	}
	if now, err := fs.Stat(fsys, e.path); err != nil || !now.ModTime().Equal(e.info.ModTime()) {
		return errors.New("the database changed while it was read; read it again to get the rest")
	}
	return nil
}

func promptEpisode(row sqlite.Row) (e graph.Episode) {
	if text := tidy(content{{Text: row["prompt_text"]}}.humanText()); text != "" {
		e.Turns = []graph.Turn{{Speaker: graph.SpeakerUser, Text: text}}
	}
	return e
}

func observationEpisode(row sqlite.Row) graph.Episode {
	text := paragraphs(row["subtitle"], cmp.Or(row["narrative"], row["text"]), bullets(jsonList(row["facts"])))
	e := graph.Episode{Title: oneLine(row["title"]), Text: cmp.Or(text, tidy(row["title"]))}
	if row["type"] == "decision" {
		e.Kind = row["type"]
	}
	if changed := jsonList(row["files_modified"]); len(changed) > 0 {
		for i := range changed {
			changed[i] = path.Base(strings.ReplaceAll(changed[i], `\`, "/"))
		}
		e.Text = paragraphs(e.Text, "Files changed: "+strings.Join(changed, ", "))
	}
	return e
}

func summaryEpisode(row sqlite.Row) graph.Episode {
	var sections []string
	for _, heading := range []string{"Request", "Investigated", "Learned", "Completed", "Next steps", "Notes"} {
		if text := tidy(row[strings.ToLower(strings.ReplaceAll(heading, " ", "_"))]); text != "" {
			sections = append(sections, "## "+heading+"\n"+text)
		}
	}
	return graph.Episode{Title: shorten(oneLine(row["request"]), 120), Text: paragraphs(sections...)}
}

// jsonList reads a column that holds an array of strings, or else one string.
func jsonList(column string) (list []string) {
	if column != "" && json.Unmarshal([]byte(column), &list) != nil {
		return []string{column}
	}
	return list
}

func bullets(list []string) string {
	if len(list) == 0 {
		return ""
	}
	return "- " + strings.Join(list, "\n- ")
}

func paragraphs(texts ...string) string {
	return tidy(strings.Join(slices.DeleteFunc(texts, graph.Blank), "\n\n"))
}
