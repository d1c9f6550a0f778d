package redact

import (
	"slices"
	"strings"
	"sync"
)

// A span is the bytes of a text from start to end. The zero value is no match.
type span struct {
	start, end int
	why        Reason
}

// isNew reports whether sp is a match in s that is not redacted already.
func (sp span) isNew(s string) bool {
	return sp.end > sp.start && !strings.HasPrefix(s[sp.start:], Mark)
}

// from returns sp for a text in which its own begins at offset.
func (sp span) from(offset int) span { return span{offset + sp.start, offset + sp.end, sp.why} }

// A rule finds a secret near its anchor, which has three bytes or more and matches in any case.
type rule struct {
	anchor string
	find   func(s string, at int) span
	shape  *shape // in place of find
}

// A scanner files rules under a hash of the first three bytes of their anchors.
type scanner struct {
	bucketOf [1 << 14]uint8 // 0 for none
	buckets  [][]rule
}

var secrets = sync.OnceValue(func() *scanner {
	sc := &scanner{buckets: make([][]rule, 1)}
	sc.add(findPrivateKey, "-----BEGIN ")
	sc.add(findURLPassword, "://")
	sc.add(findWebhook, webhooks...)
	sc.add(findAuthorization, "bearer ", "basic ", "authorization")
	sc.add(findCookie, "cookie")
	for i := range shapes {
		for anchor := range strings.SplitSeq(shapes[i].anchors, "|") {
			sc.file(rule{anchor: anchor, shape: &shapes[i]})
		}
	}
	sc.add(findAssignment, "pass", "pwd", "_pw", "pw:", "pw=", "pw ", "psk", "secret", "token", "key", "credential", "auth",
		"cookie", "sess", "salt", "pepper")
	for prefix := range strings.FieldsSeq(tokenPrefixes) {
		sc.add(tokenAfter(prefix), prefix)
	}
	sc.add(findAWSKey, "AKIA", "ASIA")
	return sc
})

func (sc *scanner) add(find func(string, int) span, anchors ...string) {
	for _, anchor := range anchors {
		sc.file(rule{anchor: anchor, find: find})
	}
}

func (sc *scanner) file(r rule) {
	bucket := &sc.bucketOf[hash(uint32(r.anchor[0])<<16|uint32(r.anchor[1])<<8|uint32(r.anchor[2]))]
	if *bucket == 0 {
		*bucket = uint8(len(sc.buckets))
		sc.buckets = append(sc.buckets, nil)
	}
	sc.buckets[*bucket] = append(sc.buckets[*bucket], r)
}

// hash maps the low three bytes of window, in any case, to 14 bits.
func hash(window uint32) uint32 { return (window<<8 | 0x20202000) * 0x9e3779b1 >> 18 }

// next returns the first place at or after from where an anchor may stand, and the rules to try there.
func (sc *scanner) next(s string, from int) (int, []rule) {
	var window uint32
	for i := from; i < len(s); i++ {
		window = window<<8 | uint32(s[i])
		if bucket := sc.bucketOf[hash(window)]; bucket != 0 && i-from >= 2 {
			return i - 2, sc.buckets[bucket]
		}
	}
	return len(s), nil
}

// find returns the secrets that hang on an anchor.
func (sc *scanner) find(s string) (found []span) {
	covered := map[*shape]int{}
	for at, rules := sc.next(s, 0); rules != nil; at, rules = sc.next(s, at+1) {
		for _, r := range rules {
			if !hasPrefixFold(s[at:], r.anchor) {
				continue
			}
			if r.shape != nil {
				if at >= covered[r.shape] {
					more, upTo := r.shape.search(s, at)
					found, covered[r.shape] = append(found, more...), upTo
				}
			} else if secret := r.find(s, at); secret.isNew(s) {
				if found = append(found, secret); secret.start <= at {
					at = max(at, secret.end-1)
				}
				break
			}
		}
	}
	return found
}

// blank puts Mark in the place of each span, or of several that overlap, and counts them in tally.
func blank(s string, spans []span, tally *Tally) string {
	if len(spans) == 0 {
		return s
	}
	slices.SortStableFunc(spans, func(a, b span) int { return a.start - b.start })
	var out strings.Builder
	copied := 0
	for _, found := range spans {
		if found.start >= copied {
			out.WriteString(s[copied:found.start])
			out.WriteString(Mark)
			tally[found.why]++
		}
		copied = max(copied, found.end)
	}
	return out.String() + s[copied:]
}

func hasPrefixFold(s, prefix string) bool {
	return len(s) >= len(prefix) && strings.EqualFold(s[:len(prefix)], prefix)
}

func isDigit(c byte) bool    { return '0' <= c && c <= '9' }
func isUpper(c byte) bool    { return 'A' <= c && c <= 'Z' }
func isLower(c byte) bool    { return 'a' <= c && c <= 'z' }
func isAlnum(c byte) bool    { return isLower(c) || isUpper(c) || isDigit(c) }
func isNameByte(c byte) bool { return isAlnum(c) || c == '_' || c == '-' }

// skip returns the end of the run of accepted bytes that begins at i.
func skip(s string, i int, accept func(byte) bool) int {
	for i < len(s) && accept(s[i]) {
		i++
	}
	return i
}

func has(s string, accept func(byte) bool) bool {
	return skip(s, 0, func(c byte) bool { return !accept(c) }) < len(s)
}

// startsWord reports whether a word begins at i, be it after an escape such as \n or %20.
func startsWord(s string, i int) bool {
	return i == 0 || !isNameByte(s[i-1]) || i > 1 && s[i-2] == '\\' || i > 2 && s[i-3] == '%'
}

// lineAt returns at most limit bytes of the line from i on. The limit keeps a scan linear.
func lineAt(s string, i, limit int) string {
	line, _, _ := strings.Cut(s[i:min(len(s), i+limit)], "\n")
	return line
}
