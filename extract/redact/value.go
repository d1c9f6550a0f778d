package redact

import (
	"strings"

	"github.com/yore/yore/internal/lazy"
)

// A tie is the way that a value is joined to its name.
type tie int

const (
	adjacent tie = iota // password X
	below               // password:, and X on the next line
	fallback            // getenv("PASSWORD", "X")
	assigned            // password = X
	stated              // password: X, or the password is X
	element             // <password>X</password>
	setting             // PASSWORD=X, or --password X
)

// A value is what follows a name.
type value struct {
	start  int
	text   string
	rest   string // of its line
	tie    tie
	env    bool // its name is that of an environment variable
	quoted bool
}

// isSecret weighs the look of a value against its tie: the looser that is, the odder the value has to be.
func (v value) isSecret(kind secrecy) bool {
	switch {
	case !kind.admits(v.text), v.tie == adjacent && strings.Contains(strings.TrimRight(v.text, "="), "="):
		return false
	case kind == vague && (!isOdd(v.text) || uuid().MatchString(v.text)):
		return false
	case v.tie == below:
		return strings.TrimSpace(v.rest) == "" && kind.resembles(v.text) && !isName(v.text) && !isCode(v.text)
	case v.tie == fallback:
		return v.quoted && (v.env || kind.resembles(v.text))
	case v.quoted && v.tie != adjacent:
		return kind == password || !strings.Contains(v.text, " ")
	case v.env && v.tie == setting && dottedWords().MatchString(v.text) && !secretWord().MatchString(v.text):
		return true // a shell has no fields
	case isCode(v.text) || namesSecret(v.text), kind == token && v.tie != setting && isName(v.text):
		return false
	case kind.resembles(v.text):
		return v.tie != adjacent || kind == password || len(v.text) >= minTokenBytes
	}
	return v.tie >= element || v.tie == stated && kind == password && (v.endsClause() || v.length(kind) > len(v.text))
}

// endsClause reports whether nothing follows v in its clause.
func (v value) endsClause() bool {
	rest := strings.TrimSpace(v.rest)
	return rest == "" || strings.IndexByte(`.,;}#<"\`, rest[0]) >= 0
}

var (
	// laterGroups matches the rest of a password that is handed out in four groups of four.
	laterGroups = lazy.Regexp(`^(?: [a-z]{4}){3}(?:$|[\s.,;])`)
	// laterWords matches the rest of a phrase that fills its line.
	laterWords   = lazy.Regexp(`^(?: [A-Za-z]+){3,}\s*$`)
	functionWord = lazy.Regexp(`\b(?i:the|an?|and|or|is|are|to|in|on|of|for|from|with|by|it|not|run|exec|make)\b`)
)

// length returns how long the secret is that v begins. A password may hold spaces.
func (v value) length(kind secrecy) int {
	var more string
	switch {
	case kind != password || v.quoted || has(v.text, func(c byte) bool { return !isLower(c) && !isUpper(c) }):
	case len(v.text) == 4 && laterGroups().MatchString(v.rest) && (v.tie == setting || !isName(v.text+"-")):
		more = v.rest[:3*len(" abcd")]
	case v.tie == setting && !functionWord().MatchString(v.rest):
		more = strings.TrimRight(laterWords().FindString(v.rest), " \t\r")
	}
	return len(v.text) + len(more)
}

// valueAt reads the value that line begins with. It ends at a closing quote if its name stands in a quotation.
func valueAt(line string, inQuotation bool) value {
	start := 0
	for _, quote := range []string{`\"`, `"`, `'`, "`", "“", "**"} {
		if rest, ok := strings.CutPrefix(line, quote); ok {
			closing := strings.Replace(quote, "“", "”", 1)
			start = len(quote)
			if n := closingQuote(rest, closing); n >= 0 && !goesOn().MatchString(rest[n+len(closing):]) {
				return value{start: start, text: rest[:n], rest: rest[n+len(closing):], quoted: true}
			}
			break
		}
	}
	text := line[start:skip(line, start, func(c byte) bool { return c > ' ' })]
	if next := valueEnd().FindStringIndex(text); next != nil {
		text = text[:next[0]]
	}
	if quote := strings.IndexAny(text, "\"`"); quote >= 0 && inQuotation {
		text = text[:quote]
	}
	if !strings.HasPrefix(text, Mark) {
		text = strings.TrimRight(text, `.,;:?)]}'\`)
	}
	return value{start: start, text: text, rest: line[start+len(text):]}
}

// withNoise widens a password to the whole word that s begins with, if what it would leave of that is noise. One that is
// drawn from all signs has quotes, brackets and dividers that mean nothing.
func withNoise(s string, secret span) span {
	word := s[:skip(s, 0, func(c byte) bool { return ' ' < c && c <= '~' })]
	left := word[min(secret.end, len(word)):]
	if strings.Contains(word, Mark) || strings.Contains(word, "://") || !isNoise(word) || 2*lookOf(left).spelt >= len(left) ||
		strings.Trim(left, `.,;:?)]}'"\`+"`") == "" {
		return secret
	}
	return span{0, len(word), Password}
}

var (
	// valueEnd matches what ends a value in a query, a connection string, XML, a link or escaped lines.
	valueEnd = lazy.Regexp(
		`[&;,](?:[a-z]|[a-z_]{2,}(?:[A-Z][a-z]+)*|[A-Z_]{3,}|(?:[A-Z][a-z]{2,})+)=|</\w+>|\\n|\]\([#/a-z]{4}|` +
			`;[A-Z][a-z]{3,}$`)
	// goesOn matches what shows that a quote before it was only one of a password's characters.
	goesOn = lazy.Regexp(`^[!#$%^*+=@~_{(\[]*[A-Za-z0-9]`)
)

func closingQuote(s, quote string) int {
	for i := 0; i < len(s); i++ {
		if strings.HasPrefix(s[i:], quote) {
			return i
		} else if s[i] == '\\' {
			i++
		}
	}
	return -1
}

var (
	placeholder = lazy.Regexp(`^(?:\$[{(][A-Za-z_{]|\$[A-Z_][A-Z0-9_]*$|\$[a-z_]+$|\$env:|<[A-Za-z][\w .-]*>?$|` +
		`\{[{%]|\{[\w.]*\}?$|\{[a-z_]{2,}[.(\[]|%(?:[A-Z_]*%?|[a-z]|\(\w+\)s)$|\[[A-Za-z_ -]+\]?$|` +
		` \+ [\w.()]+ \+ $|[A-Z]+(?:_[A-Z]+)+$|(?:~|\.\.?)/|/[a-z]+/|[a-z]+://|(?i:your[-_ ]|(?:[a-z0-9]{1,5}[-_])*[x*•.…_-]+$|` +
		`(?:pass(?:word|wd)?|pwd|secret|token|redacted|placeholder|example|todo)$))`)
	// description matches the words that say something about a password, and are none.
	description = lazy.Regexp(
		`^(?i:[a-z]+(?:ed|ing|ly|able|ible)|true|false|yes|no|on|off|nil|null|none|undefined|str|` +
			`string|text|bytes|int|bool|boolean|number|any|varchar|secretstr|optional|mandatory|necessary|empty|blank|` +
			`wrong|right|correct|incorrect|valid|invalid|weak|strong|short|long|set|unset|reset|same|different|unknown|` +
			`hidden|forgotten|lost|stolen|safe|secure|insecure|private|public|random|fine|ok|good|bad|new|old|gone|here|` +
			`there|it|this|that|the|an?|and|or|is|to|in|not|flag|option|stdin|sensitive|temporary|plaintext|include|` +
			`[a-z]+-(?:(?:in)?sensitive|only|less|free|safe|[a-z]+ed)|null[a-z]+|` +
			`same-origin|bcrypt|scrypt|argon2\w*|pbkdf2|sha-?\d+|base64|oauth2?|[hre]s\d{3}|\d+-[a-z]+|1password)$`)
	codeName   = lazy.Regexp(`^[&*]?[A-Za-z_]+(?:\.[A-Za-z_]+)*$`)
	codeAccess = lazy.Regexp(`^[&*!]?[A-Za-z_][\w.:]*[(\[<](?:$|["'&*(\[]|[\w.]+(?:$|[,()\[\]>]))|` +
		`^[&*]?[A-Za-z_]+\??\.[A-Za-z_]\w*(?:\.\w+)*!?$|^[=(\[|>-]+[\w"']*[,:]?$|^[&*][A-Za-z]+$|^[&*]?[\w.\[\]]*\{\d*$`)
	// call matches the call of a method, or one with a named argument, whatever signs follow.
	call        = lazy.Regexp(`^(?:(?:[A-Za-z_]+\.)+[A-Z]?[a-z]{3}\w*\(|[A-Z]?[a-z]{3}[A-Za-z]*\([a-z_]{3,}=)`)
	dottedWords = lazy.Regexp(`^[A-Za-z]+(?:\.[A-Za-z]+)+$`)
	uuid        = lazy.Regexp(`^[0-9a-f]{8}(?:-[0-9a-f]{4}){3}-[0-9a-f]{12}$`)
	secretWord  = lazy.Regexp(`(?i)pass|pwd|secret|token|key|cred|hash`)
)

// isPlaceholder reports whether s stands for a secret that is kept elsewhere.
func isPlaceholder(s string) bool {
	return strings.HasPrefix(s, Mark[:len(Mark)-1]) ||
		placeholder().MatchString(s) && (strings.Contains(s, "/") || !isScrambled(s))
}

func isCode(s string) bool {
	return call().MatchString(s) || codeAccess().MatchString(s) && !isScrambled(s)
}

// isOdd reports whether s looks like the work of a machine, in any alphabet.
func isOdd(s string) bool {
	l := lookOf(s)
	mixed := has(s, isUpper) && has(s, isLower) && l.numbers > 0 && l.scraps > 1
	hexLike := l.numbers >= 2 && l.numbers+l.scraps > 2*l.words && l.words+l.scraps >= 2
	return (mixed || hexLike || isScrambled(s)) && !isPlaceholder(s) && !isName(s)
}

// namesSecret reports whether s is a variable, as in connect(password=db_password).
func namesSecret(s string) bool {
	compound := strings.Contains(s, "_") || has(s, isUpper)
	return compound && !isScrambled(s) && codeName().MatchString(s) && secretWord().MatchString(s)
}

// admits reports whether s can be a secret of this kind.
func (k secrecy) admits(s string) bool {
	shortest := 3
	if k != password {
		shortest = 8
	}
	return k != public && len(s) >= shortest && !isPlaceholder(s) && !description().MatchString(s)
}

// resembles reports whether s looks like a secret of this kind, and unlike a word or a date.
func (k secrecy) resembles(s string) bool {
	if len(s) < 6 || !k.admits(s) {
		return false
	}
	letters := has(s, isLower) || has(s, isUpper)
	return letters && (has(s, isDigit) || strings.ContainsAny(s[:len(s)-1], "!@#$%^&+")) ||
		len(s) >= 32 && has(s, isLower) && has(s, isUpper) || isScrambled(s)
}
