package redact

import (
	"regexp"
	"slices"
	"strings"

	"github.com/yore/yore/internal/lazy"
)

// A secrecy is what a name says about its value.
type secrecy int

const (
	public   secrecy = iota
	vague            // as often no secret, like CACHE_KEY, so the value has to look like one
	token            // made by a machine, so long or odd
	password         // made by a person, so perhaps a plain word
)

func (k secrecy) reason() Reason {
	if k == password {
		return Password
	}
	return Key
}

const maxNameBytes = 64

var (
	passwordName = lazy.Regexp(`(?:pass(?:word|wd|phrase|code)s?|(?:^|_)(?:pwd?|psk)|[a-z]_pass|` +
		`(?:db|pg|sql|smtp|mail|ftp|ssh|user|admin|root|store|key|redis|proxy|vpn|wifi)(?:pass|pwd))$`)
	tokenName = lazy.Regexp(`(?:secret|token|credentials?|(?:^|_)pass|` +
		`(?:api|access|secret|private|auth|signing|encryption|master|license|account|app|client|deploy|admin|role|` +
		`subscription|shared)_?key)$`)
	vagueName = lazy.Regexp(
		`(?:(?:^|_)(?:auth|cookie)|_(?:salt|pepper)|(?:api|secret|access)_?keys|_tokens|_secrets|sess(?:ion)?_?id|` +
			`_session)$`)
	nameSuffix = lazy.Regexp(`(?:_?\d+|_(?:base|value|data|prod|production|staging|dev|test|live|old|new|is))+$`)
	// aboutSecret matches the end of a name whose value tells of a secret, and is none.
	aboutSecret = lazy.Regexp(
		`_(?:file|path|dir|url|uri|name|id|ids|ref|arn|env|var|type|kind|mode|field|header|param|` +
			`label|prompt|hint|policy|regex|pattern|length|len|min|max|limit|count|size|ttl|expiry|expires|timeout|days|` +
			`version|algorithm|hash|hasher|encoder|provider|manager|store|backend|command|cmd|prefix|format|error|stdin)$`)
	wordBreak = lazy.Regexp(`([a-z])([A-Z])`)
	envName   = lazy.Regexp(`^[A-Z][A-Z0-9_]*$`)
)

// secrecyOf judges a name such as DB_PASSWORD, apiKey or "access token" by its last words.
func secrecyOf(name string) secrecy {
	words := strings.ToLower(wordBreak().ReplaceAllString(name, "${1}_$2"))
	words = strings.ReplaceAll(strings.ReplaceAll(words, "-", "_"), " ", "_")
	words = nameSuffix().ReplaceAllString(words, "")
	switch {
	case passwordName().MatchString(words):
		return password
	case tokenName().MatchString(words):
		return token
	case vagueName().MatchString(words), strings.HasSuffix(name, "_KEY"):
		return vague
	}
	// A setting may go on to say whose secret it is, as DB_PASSWORD_READONLY does.
	if last := strings.LastIndexByte(name, '_'); last > 0 && len(name) <= maxNameBytes &&
		!aboutSecret().MatchString(words) {
		return min(secrecyOf(name[:last]), vague)
	}
	return public
}

// A link is one way in which a name is joined to its value.
type link struct {
	form func() *regexp.Regexp // of what stands between them
	tie  tie
}

const closers = `[\\"'\x60*\]]*` // of the quotes or brackets around a name

var links = []link{
	{lazy.Regexp(`^` + closers + `(?:\s*,)?\s*[\\"']*(?i:value|default)[\\"']*\s*[:=][ \t]*`), stated},
	{lazy.Regexp(`^` + closers + `:(?:\*\*)?[ \t]*(?:[>|][+-]?)?\s*\n\s*(?:\x60{3}\w*\s*\n\s*)?`), below},
	{lazy.Regexp(`^(?:\\?["']\s*,|` + closers + `\)?[ \t]*(?:\|\||\?\?|or ))[ \t]*`), fallback},
	{lazy.Regexp(`^(?:=|:-)`), setting},
	{lazy.Regexp(`^` + closers + `(?:: ?(?:str|string) )?[ \t]*(?::=|=>|=)[ \t]*`), assigned},
	{lazy.Regexp(`^` + closers + `[ \t]*:(?:\*\*)?[ \t]*`), stated},
	{lazy.Regexp(`^>`), element},
	{lazy.Regexp(
		`^[\x60*]*(?: (?:for|of|to|on|in|at)(?: [^\s,;]+){1,4}?)? ` + copula + `(?: now| still)?:? +`), stated},
	{lazy.Regexp(`^[\x60*]* (?:for|of)(?: [^\s,;:]+){1,4}?: +`), stated},
	{lazy.Regexp(
		`^[\x60*]*(?: (?:for|of|to|on|in|at)(?: [^\s,;]+){1,14}?)? (?:` + copula + `|to)(?: now)?:? +`), adjacent},
	{lazy.Regexp(`^[\x60*]*[ \t]+(?:\| +)?`), adjacent},
}

const copula = `(?:is|was|(?:(?:is|was|has been) )?(?:set|changed|reset) to)`

// findAssignment finds the value that is given to a secret's name, in a setting, a flag, code or prose.
func findAssignment(s string, at int) span {
	start, end := at, skip(s[:min(len(s), at+maxNameBytes)], at, isNameByte)
	for start > 0 && at-start < maxNameBytes && isNameByte(s[start-1]) {
		start--
	}
	name, before := s[start:end], s[max(start-len("subscription "), 0):start]
	if end == at+maxNameBytes || !mayBeSecretName(name) {
		return span{}
	}
	kind := secrecyOf(name)
	if strings.EqualFold(name, "key") && strings.HasSuffix(before, " ") { // as in "API key"
		kind = secrecyOf(before + name)
	}
	if kind == public {
		return span{}
	}
	rest := s[end:min(len(s), end+maxValueBytes)]
	for _, l := range links {
		between := l.form().FindString(rest)
		if between == "" || l.tie == element && !strings.HasSuffix(before, "<") {
			continue
		}
		lead := s[max(start-shapeReach, 0):start]
		lead = lead[strings.LastIndexByte(lead, '\n')+1:]
		v := valueAt(lineAt(rest, len(between), len(rest)), strings.ContainsAny(lead, "\"`"))
		v.tie, v.env = l.tie, envName().MatchString(name)
		if l.tie == adjacent && (strings.HasPrefix(name, "--") || strings.HasSuffix(before, "ENV ")) {
			v.tie = setting
		}
		if v.tie == fallback && !v.env && !strings.HasSuffix(strings.TrimRight(before, `\"'`), "(") {
			return span{} // one of a list of names
		}
		var secret span
		if v.isSecret(kind) {
			secret = span{v.start, v.start + v.length(kind), kind.reason()}
		}
		if kind == password && v.tie != element && v.tie != assigned && !strings.ContainsAny(lead, "\"'`") {
			secret = withNoise(rest[len(between):], secret)
		}
		return secret.from(end + len(between))
	}
	return span{}
}

// mayBeSecretName spares the commonest words of prose that hold an anchor a closer look.
func mayBeSecretName(name string) bool {
	return !slices.Contains([]string{
		"passion", "passionate", "passed", "passing", "passes", "keys", "tokens", "author", "authentication", "cookies",
		"session", "sessions",
	}, name)
}
