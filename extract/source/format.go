package source

import (
	"bytes"
	"encoding/json"
	"iter"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yore/yore/extract/source/internal/note"
)

// A reader yields the items of an input with their Episode, Line and Err. The scan does the rest.
type reader func(*input) iter.Seq[Item]

// formats is tried in order, so a particular format goes before a general one. A match looks at the input's head,
// and reads nothing.
var formats = []struct {
	matches func(*input) bool
	read    reader
}{
	{isLog, readLog},
	{isChatGPT, readExport[chatGPTChat]},
	{isClaudeAI, readExport[claudeAIRecord]},
	{isMem0, readExport[mem0Record]},
	{isTranscript, readTranscript},
	{isMCPMemory, readMCPMemory},
	{isEpisodes, readEpisodes},
	{isNote, readNote},
}

// detect returns the reader for an input, or nil if it is to be skipped.
func detect(in *input) reader {
	if note.IsGenerated(string(in.head)) {
		return nil
	}
	for _, f := range formats {
		if f.matches(in) {
			return f.read
		}
	}
	return nil
}

// A fileKind is what a file's name suggests. It chooses files in a folder, and settles what content leaves open.
type fileKind int

const (
	otherFile fileKind = iota
	noteFile
	jsonFile
	jsonLinesFile
)

func kindOf(name string) fileKind {
	switch filepath.Ext(strings.Replace(strings.ToLower(name), ".jsonl.zst", ".jsonl", 1)) {
	case ".md", ".markdown", ".mdx", ".mdc", ".txt", ".text":
		return noteFile
	case ".json":
		return jsonFile
	case ".jsonl", ".ndjson":
		return jsonLinesFile
	}
	return otherFile
}

func isEpisodes(in *input) bool {
	if startsWithKey(in.head, "text", "turns", "facts") {
		return true
	}
	// What follows is JSON that begins badly. It is read as JSON all the same, so that its faults are reported.
	switch kindOf(in.name) {
	case jsonLinesFile:
		return true
	case jsonFile:
		return !in.found // folders are full of JSON that is none of our business
	case noteFile:
		return false
	default:
		return startsLikeJSON(in.head) || objectLines(in.head)*2 > bytes.Count(in.head, []byte("\n"))
	}
}

func isNote(in *input) bool { return !in.found || kindOf(in.name) == noteFile }

// startsWithKey reports whether head begins with an object, or an array of objects, that has one of the keys.
func startsWithKey(head []byte, keys ...string) bool {
	dec := json.NewDecoder(bytes.NewReader(bytes.TrimPrefix(head, []byte("["))))
	if open, err := dec.Token(); err != nil || open != json.Delim('{') {
		return false
	}
	for {
		token, _ := dec.Token() // nil after an error
		key, ok := token.(string)
		if ok && slices.Contains(keys, key) {
			return true
		}
		if !ok || dec.Decode(new(json.RawMessage)) != nil {
			return false
		}
	}
}

// startsLikeJSON tells an array of objects from prose that begins with a "[link]" or a "[ ]" box.
func startsLikeJSON(head []byte) bool {
	rest, isArray := bytes.CutPrefix(head, []byte("["))
	rest = bytes.TrimSpace(rest)
	return bytes.HasPrefix(rest, []byte("{")) || isArray && string(rest) == "]"
}

// objectLines counts the lines that look like JSON Lines.
func objectLines(head []byte) int {
	n := 0
	for line := range bytes.Lines(head) {
		if bytes.HasPrefix(line, []byte(`{"`)) && bytes.HasSuffix(bytes.TrimSpace(line), []byte("}")) {
			n++
		}
	}
	return n
}
