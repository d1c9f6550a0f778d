package redact

import "strings"

// A tie is the way that a value is joined to its name.
type tie int

const (
	adjacent tie = iota // password X
	assigned            // password = X
	stated              // password: X, or the password is X
	setting             // PASSWORD=X, or --password X
)

// A value is what follows a name.
type value struct {
	start  int
	text   string
	tie    tie
	quoted bool
	last   bool // nothing follows it in its clause
}

// isSecret weighs the look of a value against its tie: the looser that is, the odder the value has to be.
func (v value) isSecret(kind secrecy) bool {
	switch {
	case !kind.admits(v.text), v.tie == adjacent && strings.Contains(strings.TrimRight(v.text, "="), "="):
		return false
	case v.quoted && v.tie != adjacent:
		return kind == password || !strings.Contains(v.text, " ")
	case isCode(v.text) || namesSecret(v.text):
		return false
	case kind.resembles(v.text):
		return v.tie != adjacent || kind == password || len(v.text) >= minTokenBytes
	}
	return v.tie == setting || v.tie == stated && v.last && kind == password
}

func valueAt(line string, i int) value {
	for _, quote := range []string{`\"`, `"`, `'`, "`", "“", "**"} {
		if rest, ok := strings.CutPrefix(line[i:], quote); ok {
			i += len(quote)
			if n := closingQuote(rest, strings.Replace(quote, "“", "”", 1)); n >= 0 {
				return value{start: i, text: rest[:n], quoted: true}
			}
			break
		}
	}
	text := line[i:skip(line, i, func(c byte) bool { return c > ' ' && c != '"' && c != '`' })]
	if next := nextField().FindStringIndex(text); next != nil {
		text = text[:next[0]]
	}
	if !strings.HasPrefix(text, Mark) {
		text = strings.TrimRight(text, `.,;:?)]}'\`)
	}
	rest := strings.TrimSpace(line[i+len(text):])
	return value{start: i, text: text, last: rest == "" || strings.IndexByte(`.,;}#<"\`, rest[0]) >= 0}
}

// nextField matches what ends a value in a query, a connection string, XML or escaped lines.
var nextField = pattern(`[&;,][A-Za-z_][\w ]*=|</|\\n`)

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
	placeholder = pattern(`^(?:\[redacted|\$[{(]|\$[A-Z_][A-Z0-9_]*$|\$[a-z_]+$|[<{]|%\w*%?$|\[[A-Za-z_ -]+\]?$|` +
		`[A-Z]+(?:_[A-Z]+)+$|(?:~|\.\.?)/|/[a-z]+/|[a-z]+://|(?i:your[-_ ]|(?:[a-z0-9]{1,5}[-_])*[x*•.…_-]+$|` +
		`(?:pass(?:word|wd)?|pwd|secret|token|redacted|placeholder|example|todo)$))`)
	// description matches the words that say something about a password, and are none.
	description = pattern(`^(?i:[a-z]+(?:ed|ing|ly|able|ible)|true|false|yes|no|on|off|nil|null|none|undefined|str|` +
		`string|text|bytes|int|bool|boolean|number|any|varchar|secretstr|optional|mandatory|necessary|empty|blank|` +
		`wrong|right|correct|incorrect|valid|invalid|weak|strong|short|long|set|unset|reset|same|different|unknown|` +
		`hidden|forgotten|lost|stolen|safe|secure|insecure|private|public|random|fine|ok|good|bad|new|old|gone|here|` +
		`there|it|this|that|the|an?|and|or|is|to|in|not|flag|option|stdin|sensitive|temporary|plaintext|include|` +
		`same-origin|bcrypt|scrypt|argon2\w*|pbkdf2|sha-?\d+|base64|oauth2?|[hre]s\d{3}|\d+-[a-z]+|1password)$`)
	codeName   = pattern(`^[&*]?[A-Za-z_]+(?:\.[A-Za-z_]+)*$`)
	codeAccess = pattern(`^[&*!]?[A-Za-z_][\w.:]*[(\[<]|^[&*]?[A-Za-z_]+\??\.[A-Za-z_]\w*(?:\.\w+)*!?$|` +
		`^[=(\[|>-]|^[&*][A-Za-z]+$|\{$`)
	secretWord = pattern(`(?i)pass|pwd|secret|token|key|cred|hash`)
)

// isPlaceholder reports whether s stands for a secret that is kept elsewhere.
func isPlaceholder(s string) bool { return placeholder().MatchString(s) }

func isCode(s string) bool { return codeAccess().MatchString(s) }

// namesSecret reports whether s is a variable, as in connect(password=db_password).
func namesSecret(s string) bool {
	compound := strings.Contains(s, "_") || has(s, isUpper)
	return compound && codeName().MatchString(s) && secretWord().MatchString(s)
}

// admits reports whether s can be a secret of this kind.
func (k secrecy) admits(s string) bool {
	shortest := 3
	if k == token {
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
		len(s) >= 32 && has(s, isLower) && has(s, isUpper)
}
