package setup

import (
	"bufio"
	"cmp"
	"encoding/json"
	"io"
	"os"
	"path/filepath"
	"strings"
)

// A Source is a file or folder of transcripts or notes that a host has kept.
type Source struct {
	Path string
	Dir  string // the working directory that its notes are about; a bare name if that cannot be found
}

// History lists what the host has kept from before yore.
func (h Host) History() []Source {
	if h.history == nil {
		return nil
	}
	return h.history(h)
}

func claudeHistory(h Host) (sources []Source) {
	for _, project := range folders(h.dir, "projects") {
		sources = append(sources, Source{Path: project, Dir: cmp.Or(claudeProjectDir(project), filepath.Base(project))})
	}
	return sources
}

// claudeProjectDir returns the directory that a folder of Claude Code is named for. The name is lossy, so it asks the
// transcripts first, and the file system once those have expired.
func claudeProjectDir(folder string) string {
	var other string
	entries, _ := os.ReadDir(folder) // the import reports a folder that cannot be read
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) != ".jsonl" || !entry.Type().IsRegular() {
			continue
		}
		if dir := firstDir(filepath.Join(folder, entry.Name())); claudeName(dir) == filepath.Base(folder) {
			return dir
		} else if dir != "" {
			other = dir
		}
	}
	if other != "" {
		return other
	}
	return findNamed(filepath.VolumeName(folder)+string(filepath.Separator), filepath.Base(folder))
}

// firstDir returns the first working directory that the start of a transcript names.
func firstDir(transcript string) string {
	const searchBytes = 4 << 20
	file, err := os.Open(transcript)
	if err != nil {
		return ""
	}
	defer func() { _ = file.Close() }()
	lines := bufio.NewScanner(io.LimitReader(file, searchBytes))
	for lines.Buffer(nil, searchBytes); lines.Scan(); {
		var record struct{ Cwd string }
		if json.Unmarshal(lines.Bytes(), &record) == nil && record.Cwd != "" {
			return record.Cwd
		}
	}
	return ""
}

// findNamed returns the directory at or below dir whose claudeName is want, or "".
func findNamed(dir, want string) string {
	if have := claudeName(dir); have == want {
		return dir
	} else if len(have) > len(want) || want[:len(have)] != have {
		return ""
	}
	entries, _ := os.ReadDir(dir) // what cannot be listed is not it
	for _, entry := range entries {
		if entry.Type().IsRegular() {
			continue
		}
		if found := findNamed(filepath.Join(dir, entry.Name()), want); found != "" {
			return found
		}
	}
	return ""
}

func claudeName(dir string) string {
	var name []byte
	for _, r := range dir {
		if (r < 'a' || r > 'z') && (r < 'A' || r > 'Z') && (r < '0' || r > '9') {
			r = '-'
		}
		name = append(name, byte(r))
	}
	return string(name)
}

func codexHistory(h Host) []Source { return existing(h.dir, "", "sessions", "archived_sessions") }

// cursorHistory finds each project by its folder's name, which is Claude Code's less the first dash.
func cursorHistory(h Host) (sources []Source) {
	for _, project := range folders(h.dir, "projects") {
		name := filepath.Base(project)
		dir := findNamed(filepath.VolumeName(project)+string(filepath.Separator), "-"+name)
		sources = append(sources, existing(project, cmp.Or(dir, name), "agent-transcripts")...)
	}
	return sources
}

func geminiHistory(h Host) (sources []Source) {
	for _, project := range folders(h.dir, "tmp") {
		dir, _, _ := readFile(filepath.Join(project, ".project_root")) // older versions keep none
		sources = append(sources, existing(project, cmp.Or(strings.TrimSpace(dir), filepath.Base(project)), "chats")...)
	}
	return sources
}

func copilotHistory(h Host) (sources []Source) {
	for _, session := range folders(h.dir, "session-state") {
		sources = append(sources, existing(session, "", "events.jsonl")...)
	}
	return sources
}

func folders(dir, below string) (paths []string) {
	entries, _ := os.ReadDir(filepath.Join(dir, below)) // a host that has not been used has none
	for _, entry := range entries {
		if entry.IsDir() {
			paths = append(paths, filepath.Join(dir, below, entry.Name()))
		}
	}
	return paths
}

func openClawHistory(h Host) []Source {
	workspace := filepath.Join(h.dir, "workspace")
	return existing(workspace, workspace, "MEMORY.md", "USER.md", "memory")
}

func existing(folder, dir string, names ...string) (sources []Source) {
	for _, name := range names {
		if path := filepath.Join(folder, name); exists(path) {
			sources = append(sources, Source{Path: path, Dir: dir})
		}
	}
	return sources
}
