package names

import (
	"net/netip"
	"strings"
	"unicode"
)

// Family returns the folded name of the thing that name is a version of, with Aliases applied: "postgresql" for
// "Postgres 16". A version is written as a name, a space or "@", and a dotted number, so "shard-07" is none. Nor is
// "port 8080" or "room 12", where the number tells things apart that exist side by side.
func Family(name string) (string, bool) {
	if !strings.ContainsFunc(name, unicode.IsDigit) {
		return "", false
	}
	s := strings.TrimSpace(unquote(lower(name)))
	at := strings.LastIndexAny(s, " \t@")
	if at < 0 || !isVersion(s[at+1:]) {
		return "", false
	}
	family := strings.TrimSuffix(Fold(s[:at]), " version")
	if !strings.ContainsFunc(family, unicode.IsLetter) || isNumbered(family[strings.LastIndexByte(family, ' ')+1:]) {
		return "", false
	}
	if canonical, ok := Aliases()[family]; ok {
		return canonical, true
	}
	return family, true
}

// isVersion reports whether s is like "21", "v22.1" or "3.x", and is not an IP address.
func isVersion(s string) bool {
	number := strings.TrimSuffix(strings.TrimPrefix(s, "v"), ".x")
	for part := range strings.SplitSeq(number, ".") {
		if part == "" || strings.Trim(part, "0123456789") != "" {
			return false
		}
	}
	if strings.Count(s, ".") == 3 {
		_, err := netip.ParseAddr(s)
		return err != nil
	}
	return true
}

// isNumbered reports whether a number after word picks one of several.
func isNumbered(word string) bool {
	switch word {
	case "port", "room", "floor", "building", "shard", "partition", "replica", "worker", "cluster", "rack", "zone",
		"ticket", "issue", "bug", "pr", "rfc", "adr", "iso", "step", "phase", "channel", "slot", "gpu", "line", "pin":
		return true
	}
	return false
}
