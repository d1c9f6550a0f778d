package note

import (
	"path"
	"regexp"
	"strings"

	"github.com/yore/yore/internal/lazy"
)

// A markup is something that an editor such as Obsidian shows otherwise than it is typed.
type markup struct {
	sign    string                // which every match holds
	pattern func() *regexp.Regexp // whose first group is replaced, given its second
	shown   func(inner string) string
}

var markups = []markup{
	{"<!--", lazy.Regexp(`(?m)^([ \t]*<!--\s*[\w-]+:(\S[^>\n]*)-->[ \t]*(?:\n|$))`), nothing}, // a tool's anchor
	{"%%", lazy.Regexp(`(?s)(?:^|\s)(%%(.*?)%%)`), nothing},                                   // a comment
	{"~~", lazy.Regexp(`(?m)^([ \t]*(?:[-*+] +(?:\[.] +)?)?~~([^~\n]+)~~[.!]?[ \t]*(?:\n|$))`), nothing},
	{"~~", lazy.Regexp(`(?:^|[^~])(~~([^~\s](?:[^~\n]|~[^~\n]|\n[^~\n])*)~~ ?)`), nothing},
	{"</del>", lazy.Regexp(`(?s)(<del>(.*?)</del> ?)`), nothing},
	{"</s>", lazy.Regexp(`(<s>([^<\n]*)</s> ?)`), nothing},
	{"==", lazy.Regexp(`(?:^|[\s(*_])(==([^=\s](?:[^=\n]*[^=\s])?)==)`), strings.Clone}, // a highlight
	{" ^", lazy.Regexp(`(?m)( \^([a-zA-Z0-9-]{4,}))$`), nothing},                        // the id of a block
	{"[!", lazy.Regexp(`(?m)^((> ?\[![\w-]+].*(?:\n>.*)*))`), callout},
	{"[[", wikiLink, linkText},
}

var wikiLink = lazy.Regexp(`(!?\[\[([^\s\[\]][^\[\]\n]*)]])`)

func nothing(string) string { return "" }

// plain returns body as its reader sees it: links by their names, and without what is struck out or hidden. Code stays
// as it is.
func plain(body string) string {
	for _, m := range markups {
		if strings.Contains(body, m.sign) {
			body = m.replace(body, maskCode(body))
		}
	}
	return strings.TrimSpace(body)
}

func (m markup) replace(body, masked string) string {
	var b strings.Builder
	done := 0
	for _, span := range m.pattern().FindAllStringSubmatchIndex(masked, -1) {
		b.WriteString(body[done:span[2]])
		b.WriteString(m.shown(body[span[4]:span[5]]))
		done = span[3]
	}
	return b.String() + body[done:]
}

// unlink replaces the links in a value that has no other markup.
func unlink(s string) string {
	if !strings.Contains(s, "[[") {
		return s
	}
	return markup{pattern: wikiLink, shown: linkText}.replace(s, s)
}

// linkText gives the name of the note that a link such as "People/Ada Vik#Work|Ada" leads to, since that is the same in
// every link. An alias that says more follows it.
func linkText(link string) string {
	target, alias, _ := strings.Cut(strings.ReplaceAll(link, `\|`, "|"), "|")
	target, place, _ := strings.Cut(target, "#")
	name, alias := strings.TrimSuffix(path.Base("/"+strings.TrimSpace(target)), ".md"), strings.TrimSpace(alias)
	if alias == "" && name == "/" {
		alias = place
	}
	switch {
	case name == "/":
		return alias
	case strings.Contains(strings.ToLower(name), strings.ToLower(alias)), strings.Trim(alias, "0123456789x") == "":
		return name // the digits are an image's size
	}
	return name + " (" + alias + ")"
}

var (
	calloutMark = lazy.Regexp(`^> ?\[!([\w-]+)][-+]? *`)
	quoteMark   = lazy.Regexp(`(?m)^> ?`)
)

// callout takes the author's own words out of the quote that draws a box around them.
func callout(block string) string {
	if kind := strings.ToLower(calloutMark().FindStringSubmatch(block)[1]); kind == "quote" || kind == "cite" {
		return block
	}
	return quoteMark().ReplaceAllString(calloutMark().ReplaceAllString(block, "$1: "), "")
}
