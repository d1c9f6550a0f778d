package redact

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/BurntSushi/toml"
	gitleaks "github.com/zricethezav/gitleaks/v8/config"

	"github.com/yore/yore/internal/lazy"
)

// A vendorRule knows the form of one vendor's keys.
type vendorRule struct {
	keywords []string // in lower case; a key holds one of them
	form     func() *regexp.Regexp
}

// vendorRules are those of Gitleaks that know a key by its form alone. Reading them takes some milliseconds, and
// compiling all of them thrice that, so each step waits for a word that calls for it.
var vendorRules = sync.OnceValue(func() (rules []vendorRule) {
	var set struct {
		Rules []struct {
			Regex, Path string
			Keywords    []string
		}
	}
	if _, err := toml.Decode(gitleaks.DefaultConfig, &set); err != nil {
		panic(err) // it is compiled in, and a test reads it
	}
	for _, r := range set.Rules {
		if byNearbyName := strings.Contains(r.Regex, `[\w.-]{0,50}`); !byNearbyName && r.Path == "" {
			rules = append(rules, vendorRule{r.Keywords, lazy.Regexp(r.Regex)})
		}
	}
	return rules
})

// keyLike matches a run that is long enough for a key.
var keyLike = lazy.Regexp(`[\w~+=.-]{20,}`)

// prefixedKey matches the form that vendors have settled on, for those that no rule knows yet.
var prefixedKey = lazy.Regexp(`\b[a-z][a-z0-9]{1,11}(?:_[a-z0-9]{1,8}){0,2}_([A-Za-z0-9]{30,})\b`)

// findVendorKey finds a key within one word.
func findVendorKey(word string) span {
	if !slices.ContainsFunc(keyLike().FindAllString(word, -1), mayBeKey) {
		return span{}
	}
	lower := strings.ToLower(word)
	for _, r := range vendorRules() {
		if !slices.ContainsFunc(r.keywords, func(keyword string) bool { return strings.Contains(lower, keyword) }) {
			continue
		}
		m := r.form().FindStringSubmatchIndex(word)
		if len(m) == 4 && m[2] >= 0 {
			m = m[2:] // without the bytes around it
		}
		if m != nil && mayBeKey(word[m[0]:m[1]]) {
			return span{m[0], m[1], Key}
		}
	}
	if m := prefixedKey().FindStringSubmatchIndex(word); m != nil && isKeyBody(word[m[2]:m[3]]) {
		return span{m[0], m[1], Key}
	}
	return span{}
}

func mayBeKey(s string) bool {
	isHash := strings.Trim(s, "0123456789abcdef-.") == ""
	return !isHash && (lookOf(s).numbers >= 3 || isKeyBody(s))
}

func isKeyBody(s string) bool {
	l := lookOf(s)
	return has(s, isUpper) && has(s, isLower) && l.scraps >= 3 && l.scraps+l.numbers >= l.words
}
