package source

import (
	"cmp"
	"encoding/json"
	"strings"
	"unicode"

	"github.com/yore/yore/internal/text"
)

const (
	maxDigestBytes = 200 // of a call's argument, and of its error
	maxErrorLines  = 200 // searched for the one that names the error
)

// tellingArguments say what a call was about, the most telling first. File contents and prompts are not among them.
var tellingArguments = []string{
	"command", "cmd", "pattern", "query", "url", "file_path", "filePath", "notebook_path", "path", "description",
	"skill", "name", "title",
}

// digestCall puts a tool call in one line, as in "Bash: make test".
func digestCall(tool string, input []byte) string {
	tool = oneLine(tool)
	if about := oneLine(tellingArgument(input)); tool != "" && about != "" {
		return tool + ": " + about
	}
	return tool
}

// tellingArgument takes arguments as an object, as a string that holds one, or as free text.
func tellingArgument(input []byte) string {
	var text string
	if json.Unmarshal(input, &text) == nil {
		input = []byte(text)
	}
	var arguments map[string]json.RawMessage
	if json.Unmarshal(input, &arguments) != nil {
		return strings.TrimPrefix(text, "*** Begin Patch\n*** ")
	}
	for _, key := range tellingArguments {
		var words []string
		if json.Unmarshal(arguments[key], &text) == nil && text != "" {
			return text
		} else if json.Unmarshal(arguments[key], &words) == nil && len(words) > 0 {
			if len(words) == 3 && (words[1] == "-c" || words[1] == "-lc") {
				return words[2] // the script, without the shell that ran it
			}
			return strings.Join(words, " ")
		}
	}
	return ""
}

// digestFailure quotes the first line of a failed call's output that speaks of an error, or else its first line.
func digestFailure(output string) string {
	output = strings.NewReplacer("<tool_use_error>", "", "</tool_use_error>", "").Replace(withoutInjected(output))
	// One line of a private span, of recalled memory or of a key would no longer be known for what it is.
	for _, opening := range []string{"<private", "<yore-memory", "-----BEGIN"} {
		output, _, _ = strings.Cut(output, opening)
	}
	var first, named string
	lines := strings.SplitN(output, "\n", maxErrorLines+1)
	for _, line := range lines[:min(len(lines), maxErrorLines)] {
		lower := strings.ToLower(line)
		if strings.Contains(lower, "error") && !strings.HasPrefix(lower, "warn") || strings.Contains(lower, "fail") {
			named = line
			break
		}
		if first == "" || strings.HasPrefix(first, "Exit code") {
			first = cmp.Or(strings.TrimSpace(line), first)
		}
	}
	if cause := oneLine(cmp.Or(named, first)); cause != "" {
		return " (failed: " + cause + ")"
	}
	return " (failed)"
}

func oneLine(s string) string {
	line, _, more := strings.Cut(strings.TrimSpace(s), "\n")
	line = shorten(text.Squeeze(line), maxDigestBytes)
	if more && !strings.HasSuffix(line, "…") {
		line += " …"
	}
	return line
}

// shorten cuts between words, because redaction comes later and would not recognise half a secret.
func shorten(text string, limit int) string {
	const longestSecret = 8 << 10 // a longer run without a space is a script that has none
	if len(text) <= limit {
		return text
	}
	end := max(strings.LastIndexFunc(text[:limit], unicode.IsSpace), 0)
	if limit-end > longestSecret {
		end = limit
	}
	return strings.TrimSpace(strings.ToValidUTF8(text[:end], "") + " …")
}
