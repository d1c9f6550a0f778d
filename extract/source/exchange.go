package source

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/graph"
)

const (
	maxTurnBytes = 1 << 20                   // the rest of a longer message is left out
	maxPartBytes = graph.MaxEpisodeBytes / 2 // a longer exchange goes on in another episode
)

// A conversation gathers what a host's records say into exchanges: a prompt, and all that follows up to the next.
type conversation struct {
	Cursor // at the open exchange
	history
	file  string          // the id of its file, if it has one
	open  *exchange       // nil before the first
	seen  map[string]bool // the ids of exchanges whose prompts have none
	ready []Item          // finished, and not yet handed on
	chats int             // how many whole conversations its file has held so far

	cwd    string    // as the latest record that names one has it
	copies time.Time // records from before it are copies of others
	forkOf string    // the session that it was forked from
	copied bool      // the turn being read is a copy of one in another file

	line   int   // of the record being read
	offset int64 // likewise, for Follow
}

type exchange struct {
	at        time.Time
	until     time.Time
	line      int
	anonymous bool // nothing but its words tells it from an exchange of another conversation
	turns     []graph.Turn
	calls     map[string]pendingCall // by id
	visited   []string
	reported  int      // how many turns it had after the latest report of a subagent
	scripted  []string // the ids of the calls that a running script is expected to make
}

// A pendingCall is a tool call that awaits its result.
type pendingCall struct {
	turn  int
	tool  string
	input []byte
}

// A stamp is what a host says of a message besides its words. Either part may be missing.
type stamp struct {
	id string
	at time.Time
}

// prompt opens an exchange. Its text is empty if the assistant was set going by something other than a person.
// The id depends on nothing that comes later, so an exchange that grows is revised rather than added again.
func (c *conversation) prompt(s stamp, speaker, text string) {
	c.finish()
	text = tidy(text)
	c.ID, c.Offset = c.exchangeID(c.Session, s.id, s.at.UTC().Format(time.RFC3339Nano), text), c.offset
	if s.id == "" {
		if c.seen == nil {
			c.seen = map[string]bool{}
		}
		if c.seen[c.ID] {
			c.ID = c.exchangeID(c.ID, c.After)
		}
		c.seen[c.ID] = true
	}
	anonymous := c.Session == "" && s.id == "" && s.at.IsZero()
	c.open = &exchange{at: s.at, line: c.line, anonymous: anonymous, calls: map[string]pendingCall{}}
	c.Here = cmp.Or(c.cwd, c.Here)
	c.begin()
	c.own(s.id, c.latest())
	c.say(speaker, text)
}

// say adds a person's words to the open exchange.
func (c *conversation) say(speaker, text string) {
	if text = ownWords(tidy(text)); text != "" && c.open != nil {
		c.open.turns = append(c.open.turns, graph.Turn{Speaker: speaker, Text: text})
	}
}

// answered adds questions that the agent asked through a tool, each with what the user said to it.
func (c *conversation) answered(answers ...answer) {
	for _, a := range answers {
		if a.Answer != "" && c.open != nil {
			c.reply(stamp{}, a.Question)
			c.say(graph.SpeakerUser, a.Answer)
		}
	}
}

// report adds what a subagent found, as a turn of its own.
func (c *conversation) report(text string) {
	if text = tidy(text); text != "" && c.open != nil {
		c.open.turns = append(c.open.turns, graph.Turn{Speaker: graph.SpeakerAssistant, Text: reportLead + text})
		c.open.reported = len(c.open.turns)
	}
}

const reportLead = "A subagent reported:\n\n"

// workIn notes the working directory that a record names.
func (c *conversation) workIn(dir string) { c.Dir, c.cwd = cmp.Or(c.Dir, dir), cmp.Or(dir, c.cwd) }

// visit notes that the agent has worked in dir during the open exchange.
func (c *conversation) visit(dir string) {
	if x := c.open; x != nil && dir != "" && dir != c.Here && !slices.Contains(x.visited, dir) {
		x.visited = append(x.visited, dir)
	}
}

// adopt takes over the finished exchanges of a conversation that lies within one record of c's file.
func (c *conversation) adopt(inner *conversation) {
	inner.flush(func(item Item) bool {
		item.exchange = 0
		c.ready = append(c.ready, item)
		return true
	})
}

func (c *conversation) exchangeID(parts ...string) string {
	sum := sha256.Sum256([]byte(strings.Join(parts, "\x00")))
	return fmt.Sprintf("%s-%x", c.Host, sum[:8])
}

// current returns the open exchange, and opens one if the assistant is the first to speak.
func (c *conversation) current(s stamp) *exchange {
	if c.open == nil {
		c.prompt(s, "", "")
	}
	if s.at.After(c.open.at) {
		c.open.until = s.at
	}
	return c.open
}

// reply adds the assistant's words, unless they repeat its last.
func (c *conversation) reply(s stamp, text string) {
	if text = tidy(text); text == "" {
		return
	}
	x := c.current(s)
	last := x.last()
	if last.Speaker != graph.SpeakerAssistant || x.reported == len(x.turns) || len(last.Text)+len(text) > maxTurnBytes {
		x.turns = append(x.turns, graph.Turn{Speaker: graph.SpeakerAssistant, Text: text})
	} else if last.Text != text && !strings.HasSuffix(last.Text, "\n\n"+text) {
		last.Text += "\n\n" + text
	}
}

// last returns the latest turn, or an empty one.
func (x *exchange) last() *graph.Turn {
	if len(x.turns) == 0 {
		return new(graph.Turn)
	}
	return &x.turns[len(x.turns)-1]
}

func (c *conversation) call(s stamp, id, tool string, input []byte) {
	if digest := digestCall(tool, input); digest != "" {
		x := c.current(s)
		x.calls[id] = pendingCall{len(x.turns), tool, input}
		x.turns = append(x.turns, graph.Turn{Speaker: graph.SpeakerTool, Text: digest})
	}
}

// callFailed notes an error on the digest of its call.
func (c *conversation) callFailed(id, output string) {
	if c.open == nil {
		return
	}
	if call, ok := c.open.calls[id]; ok {
		c.open.turns[call.turn].Text += digestFailure(output)
		delete(c.open.calls, id)
	}
}

// pending returns the call with that id, or a blank one.
func (c *conversation) pending(id string) pendingCall {
	if c.open == nil {
		return pendingCall{}
	}
	return c.open.calls[id]
}

// finish makes episodes of the open exchange: none if it is empty, and several if it is very long.
func (c *conversation) finish() {
	x := c.open
	if c.open = nil; x == nil {
		return
	}
	first := c.ID
	if x.anonymous {
		first = c.exchangeID(c.ID, c.After, x.firstReply())
	}
	place := Place{
		Dir: cmp.Or(c.Here, c.Dir), Start: c.Dir, Visited: x.visited, Branch: c.Branch, Remote: c.Remote,
		Until: x.until, ByAgent: slices.Contains(agentOrigins, c.Host),
	}
	for id, turns, part := first, x.turns, 2; len(turns) > 0; part++ {
		n := turnsThatFit(turns)
		e := graph.Episode{ID: id, At: x.at, Turns: turns[:n:n], Origin: c.Host, After: c.After}
		c.ready = append(c.ready, Item{Episode: e, Place: place, Line: x.line, exchange: c.latest()})
		c.After, id, turns = id, fmt.Sprintf("%s.%d", first, part), turns[n:]
	}
}

func (x *exchange) firstReply() string {
	if i := slices.IndexFunc(x.turns, func(t graph.Turn) bool { return t.Speaker == graph.SpeakerAssistant }); i >= 0 {
		return x.turns[i].Text
	}
	return ""
}

func turnsThatFit(turns []graph.Turn) int {
	size := 0
	for i, turn := range turns {
		if size += len(turn.Speaker) + len(turn.Text); size > maxPartBytes && i > 0 {
			return i
		}
	}
	return len(turns)
}

// tidy drops byte order marks as the cleaner does, since Follow reads past it and must arrive at the same text.
func tidy(text string) string {
	return shorten(strings.TrimSpace(strings.ReplaceAll(text, "\ufeff", "")), maxTurnBytes)
}
