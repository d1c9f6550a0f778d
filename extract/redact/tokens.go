package redact

import (
	"strings"

	"github.com/yore/yore/internal/lazy"
)

// tokenPrefixes begin the commonest keys, which go even if they are cut short or their form has changed. "eyJ" begins
// a JSON Web Token.
const tokenPrefixes = `sk- sk_live_ sk_test_ rk_live_ rk_test_ whsec_ ghp_ gho_ ghu_ ghs_ ghr_ github_pat_ glpat- glrt-
	gldt- glptt- xoxb- xoxp- xoxa- xoxr- xoxs- xoxe- xoxc- xapp- AIza ya29. GOCSPX- npm_ pypi- hf_ gsk_ xai- pplx- r8_
	SG. dop_v1_ doo_v1_ dckr_pat_ shpat_ shpss_ shpca_ sq0atp- sq0csp- lin_api_ ntn_ dapi hvs. hvb. glsa_ glc_ sntrys_
	sntryu_ sbp_ sb_secret_ tskey- pscale_tkn_ pscale_pw_ nvapi- lsv2_ pcsk_ tvly- figd_ PMAK- ATATT dp.pt. dp.st.
	rubygems_ xkeysib- AGE-SECRET-KEY- yore_ eyJ`

const (
	minTokenBytes = 16   // after the prefix
	maxValueBytes = 4096 // of a value that only its surroundings show to be a secret
)

func tokenAfter(prefix string) func(string, int) span {
	dotted := prefix == "eyJ" || strings.HasSuffix(prefix, ".")
	return func(s string, at int) span {
		if !strings.HasPrefix(s[at:], prefix) || !startsWord(s, at) {
			return span{}
		}
		end := skip(s, at+len(prefix), isNameByte)
		parts := 1
		for ; dotted && parts < 5 && end+1 < len(s) && s[end] == '.' && isNameByte(s[end+1]); parts++ {
			end = skip(s, end+1, isNameByte)
		}
		if !looksRandom(s[at+len(prefix):end]) || prefix == "eyJ" && parts == 1 {
			return span{}
		}
		return span{at, end, Key}
	}
}

// looksRandom tells the body of a key from the rest of a name such as npm_config_registry.
func looksRandom(body string) bool {
	if len(body) < minTokenBytes || isPlaceholder(body) {
		return false
	}
	for part := range strings.FieldsFuncSeq(body, func(r rune) bool { return r == '-' || r == '_' }) {
		if len(part) >= minTokenBytes || len(part) >= 10 && has(part, isDigit) {
			return true
		}
	}
	return has(body, isDigit) && has(body, isUpper) && has(body, isLower)
}

func findAWSKey(s string, at int) span {
	end := skip(s, at, func(c byte) bool { return isUpper(c) || isDigit(c) })
	if end-at != 20 || !startsWord(s, at) || isPlaceholder(s[at+4:end]) {
		return span{}
	}
	return span{at, end, Key}
}

// keyBody matches the lines of a key whose end was cut off, be they in a JSON string.
var keyBody = lazy.Regexp(`^(?:(?:\s|\\[nr])+(?:[A-Za-z0-9+/=]{16,}|(?:Proc-Type|DEK-Info|Version): [^\n\\]*))+`)

// findPrivateKey finds a PEM or PGP block.
func findPrivateKey(s string, at int) span {
	label, _, closed := strings.Cut(lineAt(s, at+len("-----"), 64), "-----")
	if !closed || !strings.Contains(label, "PRIVATE KEY") {
		return span{}
	}
	body := at + len(label) + 2*len("-----")
	footer := "-----END" + label[len("BEGIN"):] + "-----"
	if i := strings.Index(s[body:], "-----"); i >= 0 && strings.HasPrefix(s[body+i:], footer) {
		return span{at, body + i + len(footer), PrivateKey}
	}
	if n := len(keyBody().FindString(s[body:])); n > 0 {
		return span{at, body + n, PrivateKey}
	}
	return span{}
}

// findURLPassword finds the password in scheme://user:password@host, which may itself hold "@" or "/", or a key that
// stands in the place of the user.
func findURLPassword(s string, at int) span {
	start := at + len("://")
	url := lineAt(s, start, 512)
	if end := strings.IndexAny(url, " \t\"'`<>"); end >= 0 {
		url = url[:end]
	}
	if user, _, found := strings.Cut(url, "@"); found && !strings.ContainsAny(user, "/?#") {
		if user, _, _ = strings.Cut(user, ":"); len(user) >= 20 && isOdd(user) {
			return span{start, start + len(user), Key}
		}
	}
	user, rest, _ := strings.Cut(url, ":")
	end := strings.IndexByte(rest, '@')
	if end < 0 || strings.ContainsAny(user, "/?#") || strings.HasPrefix(user, "[") && user != Mark {
		return span{}
	}
	if port := skip(rest, 0, isDigit); port > 0 && strings.IndexByte("/?,", rest[port]) >= 0 {
		return span{}
	}
	authority, _, _ := strings.Cut(rest[end:], "/")
	if !strings.ContainsAny(authority, ".:") { // perhaps no host yet, but more of the password
		authority, _, _ = strings.Cut(rest[end:], "?")
	}
	end += strings.LastIndexByte(authority, '@')
	if isPlaceholder(rest[:end]) {
		return span{}
	}
	start += len(user) + len(":")
	return span{start, start + end, Password}
}

// webhooks begin the addresses whose path is a secret.
var webhooks = []string{"hooks.slack.com/services/", "discord.com/api/webhooks/", "api.telegram.org/bot"}

func findWebhook(s string, at int) span {
	for _, prefix := range webhooks {
		if hasPrefixFold(s[at:], prefix) {
			start := at + len(prefix)
			end := skip(s, start, func(c byte) bool { return isNameByte(c) || c == '/' || c == ':' })
			if looksRandom(s[start:end]) {
				return span{start, end, Key}
			}
		}
	}
	return span{}
}

var authorization = lazy.Regexp(
	`^(?i:(authorization[\\"']*\s*[:=]\s*[\\"']*(?:(?:bearer|basic|token|bot|apikey) +)?)|bearer +|basic +)` +
		`([\w.~+/-]{7,}[\w+/-]=*)`)

// findAuthorization finds the credentials of an HTTP header.
func findAuthorization(s string, at int) span {
	m := authorization().FindStringSubmatchIndex(lineAt(s, at, maxValueBytes))
	if m == nil {
		return span{}
	}
	value, inHeader := s[at+m[4]:at+m[5]], m[2] >= 0
	mixed := has(value[1:], isUpper) && has(value, isLower)
	switch {
	case isPlaceholder(value) || codeName().MatchString(value) && strings.Contains(value, "."):
		return span{}
	case inHeader && (mixed || has(value, isDigit) || len(value) >= 20),
		hasPrefixFold(s[at:], "bearer") && has(value, isDigit) && len(value) >= 12,
		mixed && len(value)%4 == 0 && (strings.HasSuffix(value, "=") || len(value) >= 20 && has(value, isDigit)):
		return span{at + m[4], at + m[5], Key}
	}
	return span{}
}

var (
	cookieHeader = lazy.Regexp(`^(?i:cookie)[\\"']*\s*[: ]\s*[\\"']*`)
	cookie       = lazy.Regexp(`^[\w.-]+=([^\s;"'\\]*)(?:; *)?`)
)

// findCookie finds the first cookie of a header that is no mere setting.
func findCookie(s string, at int) span {
	line := lineAt(s, at, maxValueBytes)
	for i := len(cookieHeader().FindString(line)); i > 0; {
		m := cookie().FindStringSubmatchIndex(line[i:])
		if m == nil {
			break
		}
		if value := line[i+m[2] : i+m[3]]; len(value) >= minTokenBytes && isOdd(value) {
			return span{m[2], m[3], Key}.from(at + i)
		}
		i += m[1]
	}
	return span{}
}
