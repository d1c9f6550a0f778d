package text

import "strings"

// maxPromptBytes is how much of a prompt is read. What was pasted in the middle of a longer one would match too much.
const maxPromptBytes = 2000

// Ends leaves out the middle of a long prompt.
func Ends(prompt string) string {
	if len(prompt) <= maxPromptBytes {
		return prompt
	}
	return strings.ToValidUTF8(prompt[:maxPromptBytes/2]+" "+prompt[len(prompt)-maxPromptBytes/2:], "")
}

// Squeeze makes each run of white space one space, and leaves none at the ends.
func Squeeze(s string) string { return strings.Join(strings.Fields(s), " ") }

// OneLine drops line breaks and what cannot be seen, and cuts the rest to about limit bytes.
func OneLine(s string, limit int) string {
	s = Squeeze(Visible(s))
	if len(s) > limit {
		return strings.ToValidUTF8(s[:limit], "") + "…"
	}
	return s
}

// List joins names with commas.
func List[T ~string](names []T) string {
	words := make([]string, len(names))
	for i, name := range names {
		words[i] = string(name)
	}
	return strings.Join(words, ", ")
}
