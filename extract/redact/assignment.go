package redact

import (
	"slices"
	"strings"
)

// A secrecy is what a name says about its value.
type secrecy int

const (
	public   secrecy = iota
	token            // made by a machine, so long or odd
	password         // made by a person, so perhaps a plain word
)

const maxNameBytes = 64

var (
	passwordName = pattern(`(?:pass(?:word|wd|phrase|code)|(?:^|_)pwd|[a-z]_pass)$`)
	tokenName    = pattern(`(?:secret|token|credentials?|(?:^|_)(?:auth|cookie|pass)|` +
		`(?:api|access|secret|private|auth|signing|encryption|master|license|account|app|client|deploy|admin|role|` +
		`subscription)_?key)$`)
	nameSuffix = pattern(`(?:_?\d+|_(?:base|value|prod|production|staging|dev|test|live|old|new|is))+$`)
	wordBreak  = pattern(`([a-z])([A-Z])`)
)

// secrecyOf judges a name such as DB_PASSWORD, apiKey or "access token" by its last words.
func secrecyOf(name string) secrecy {
	words := strings.ToLower(wordBreak().ReplaceAllString(name, "${1}_$2"))
	words = strings.ReplaceAll(strings.ReplaceAll(words, "-", "_"), " ", "_")
	words = nameSuffix().ReplaceAllString(words, "")
	switch {
	case passwordName().MatchString(words):
		return password
	case tokenName().MatchString(words), strings.HasSuffix(name, "_KEY"):
		return token
	}
	return public
}

// link matches what joins a name to its value: a sign, the words of a sentence, or only space.
var link = pattern(`^(?:[\\"'\x60*\]]*(?:: ?(?:str|string) )?[ \t]*(:=|=>|[=:>])(?:\*\*)?[ \t]*|` +
	`[\x60*]*((?: (?:for|of|to|on)(?: [^\s,;]+){1,4}?)? ` +
	`(?:is|was|(?:(?:is|was|has been) )?(?:set|changed|reset) to|to)` +
	`(?: now| still)?:? +| (?:for|of)(?: [^\s,;:]+){1,4}?: +)|[ \t]+)`)

// findAssignment finds the value that is given to a secret's name, in a setting, a flag, code or prose.
func findAssignment(s string, at int) span {
	start, end := at, skip(s[:min(len(s), at+maxNameBytes)], at, isNameByte)
	for start > 0 && at-start < maxNameBytes && isNameByte(s[start-1]) {
		start--
	}
	name := s[start:end]
	if !mayBeSecretName(name) {
		return span{}
	}
	if strings.EqualFold(name, "key") && start > 0 && s[start-1] == ' ' { // as in "API key"
		name = s[max(0, start-len("subscription ")):end]
	}
	kind := secrecyOf(name)
	if kind == public {
		return span{}
	}
	line := lineAt(s, end, maxValueBytes)
	m := link().FindStringSubmatchIndex(line)
	if m == nil {
		return span{}
	}
	sign, words := group(line, m, 1), group(line, m, 2)
	v := valueAt(line, m[1])
	switch {
	case sign == ">" && !strings.HasSuffix(s[:start], "<"):
		return span{}
	case strings.HasPrefix(name, "--") || line[:m[1]] == "=":
		v.tie = setting
	case strings.Contains(sign, "="):
		v.tie = assigned
	case sign != "" || words != "" && words != " to ":
		v.tie = stated
	}
	if !v.isSecret(kind) {
		return span{}
	}
	return span{end + v.start, end + v.start + len(v.text)}
}

// group returns what the nth group of a match holds.
func group(s string, match []int, n int) string { return s[max(match[2*n], 0):max(match[2*n+1], 0)] }

// mayBeSecretName spares the commonest words of prose that hold an anchor a closer look.
func mayBeSecretName(name string) bool {
	return !slices.Contains([]string{
		"passion", "passionate", "passed", "passing", "passes", "keys", "tokens", "author", "authentication", "cookies",
	}, name)
}
