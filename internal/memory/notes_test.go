package memory

import (
	"context"
	"crypto/sha256"
	"fmt"
	"math/rand"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/extract/source"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/watch"
	"github.com/yore/yore/temporal"
)

// A desk is a folder of notes and the memory that they go to. Each save is a day after the last, from June 2025.
type desk struct {
	trial
	dir   string
	saved time.Time
}

func newDesk(t *testing.T) *desk {
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	return &desk{newTrial(t), dir, time.Date(2025, 6, 1, 12, 0, 0, 0, time.UTC)}
}

func (d *desk) write(name, text string) {
	path := filepath.Join(d.dir, name)
	d.saved = d.saved.AddDate(0, 0, 1)
	d.ok(os.MkdirAll(filepath.Dir(path), 0o700))
	d.ok(os.WriteFile(path, []byte(text), 0o600))
	d.ok(os.Chtimes(path, d.saved, d.saved))
}

func (d *desk) move(from, to string) {
	d.ok(os.Rename(filepath.Join(d.dir, from), filepath.Join(d.dir, to)))
}

func (d *desk) ingest() int {
	receipt, err := d.Ingest(d.t.Context(), ops.WriteOptions{}, ingest.FromPath(d.dir))
	d.ok(err)
	return receipt.Episodes
}

// save writes a note and ingests it, and checks that doing so again changes nothing.
func (d *desk) save(name, text string) {
	d.t.Helper()
	d.write(name, text)
	if d.ingest(); d.ingest() != 0 {
		d.t.Errorf("%.200q was saved again", text)
	}
}

func (d *desk) holds(asOf string, want ...string) {
	d.t.Helper()
	var view ops.View
	if asOf != "" {
		view.AsOf, _ = temporal.ParseDate(asOf)
	}
	facts, err := ops.Facts.Call(d.t.Context(), d, view, graph.Filter{})
	d.ok(err)
	var got []string
	for _, f := range facts {
		got = append(got, f.Object)
	}
	if slices.Sort(got); !slices.Equal(got, want) {
		d.t.Errorf("as of %q, %q hold, want %q", asOf, got, want)
	}
}

func TestAnEditLeavesThePastAsItWas(t *testing.T) {
	for _, updated := range []string{"", "updated: 2024-01-10\n", "updated: 2025-06-02\n"} {
		d := newDesk(t)
		d.save("n.md", "---\ncreated: 2024-01-10\n---\nBilling runs on Java 8.")
		d.save("n.md", "---\ncreated: 2024-01-10\n"+updated+"---\nBilling runs on Java 21.")
		d.holds("2024-06", "Java 8")
		d.holds("2025-06-04", "Java 21")
	}
}

func TestJournalsAsTheyChange(t *testing.T) {
	const (
		maps  = "## 2025-03-04\nBo owns maps.\n"
		fares = "## 2025-04-10\nAl owns fares.\n"
		stall = "## 2025-05-10\nCy owns billing.\n"
	)
	for name, c := range map[string]struct {
		after     string
		then, now []string // on 2025-04-11
	}{
		"redated":              {maps + "## 2025-04-20\nAl owns fares.\n", []string{"maps"}, []string{"fares", "maps"}},
		"redated and reworded": {maps + "## 2025-04-20\nAl owns fairs.\n", []string{"fares", "maps"}, []string{"fairs", "maps"}},
		"corrected":            {maps + "## 2025-04-10\nAl owns fairs.\n", []string{"fairs", "maps"}, []string{"fairs", "maps"}},
		"deleted":              {maps, []string{"fares", "maps"}, []string{"maps"}},
		"emptied":              {"", []string{"fares", "maps"}, nil},
		"old entries cleared":  {fares + stall, []string{"fares", "maps"}, []string{"billing", "fares", "maps"}},
		"an earlier one added": {"## 2025-01-01\nCy owns billing.\n" + maps + fares,
			[]string{"billing", "fares", "maps"}, []string{"billing", "fares", "maps"}},
	} {
		for _, title := range []string{"", "# Log\n"} {
			t.Run(name, func(t *testing.T) {
				d := newDesk(t)
				d.save("j.md", title+maps+fares)
				d.save("j.md", title+c.after)
				d.holds("2025-04-11", c.then...)
				d.holds("", c.now...)
			})
		}
	}
}

func TestAMovedNoteIsTheSameNote(t *testing.T) {
	note := func(store string) string {
		return "---\ndate: 2025-01-05\n---\nIt stands by the door, and has for years.\nThe stall uses " + store + "."
	}
	d := newDesk(t)
	d.save("a/stall.md", note("Redis"))
	if d.move("a", "b"); d.ingest() != 0 {
		t.Error("moving the folder saved the note again")
	}
	d.move("b/stall.md", "b/register.md")
	d.ingest()
	d.move("b", "c")
	d.save("c/register.md", note("Valkey"))
	d.holds("", "Valkey")

	d.save("a/stall.md", "The hoist uses Kafka.") // another note, where the first once was
	d.save("copy/register.md", note("Valkey"))
	d.save("copy/register.md", note("NATS"))
	d.holds("", "Kafka", "NATS", "Valkey")

	d.move("c", "d")
	d.ok(d.Watch(t.Context(), d.dir, watch.Options{}))
	d.holds("", "Kafka", "NATS", "Valkey")
	d.ok(os.RemoveAll(filepath.Join(d.dir, "d")))
	d.ok(d.Watch(t.Context(), d.dir, watch.Options{}))
	d.holds("", "Kafka", "NATS")
}

func TestWatchReadsTheFirstReleasesLedger(t *testing.T) {
	d := newDesk(t)
	d.save("stall.md", "The stall uses Redis.")
	d.ok(os.RemoveAll(d.File() + ".d"))
	d.ok(os.Remove(filepath.Join(d.dir, "stall.md")))
	ledger := fmt.Sprintf("%s.watch-%.8x", d.File(), sha256.Sum256([]byte("user\n"+d.dir)))
	d.ok(os.WriteFile(ledger, []byte(`{"stall.md":{"episodes":["any"]}}`), 0o600))
	d.ok(d.Watch(t.Context(), d.dir, watch.Options{}))
	if d.holds(""); os.Remove(ledger) == nil {
		t.Error("the ledger was kept")
	}
}

func filler(n int) string {
	return fmt.Sprintf("- Item %d. %s\n", n, strings.Repeat("Some more words about it. ", 30))
}

func TestARunningNoteCostsWhatWasAdded(t *testing.T) {
	for name, add := range map[string]func(body, line string) string{
		"at the end": func(body, line string) string { return body + line },
		"at the top": func(body, line string) string { return line + body },
		"below a line that changes": func(body, line string) string {
			_, rest, _ := strings.Cut(body, "\n")
			return fmt.Sprintln("Length:", len(body)) + rest + line
		},
	} {
		d, body, sizes := newDesk(t), "", map[int]int{}
		for n := 1; n <= 30; n++ {
			body = add(body, filler(n))
			d.write("log.md", fmt.Sprintf("---\ntags: work\nupdated: 2025-06-%02d\n---\n# Log\n%s", n, body))
			if d.ingest(); n%10 == 0 {
				sizes[n] = len(d.exported(ops.View{}, ops.LogFormat))
			}
		}
		if early, late := sizes[20]-sizes[10], sizes[30]-sizes[20]; late > early*11/10 {
			t.Errorf("%s: ten additions cost %d bytes of the log, and the next ten %d", name, early, late)
		}
	}
}

func TestAnAdditionHasItsOwnDate(t *testing.T) {
	d, long := newDesk(t), "The stall uses Redis.\n\n"
	for n := range 6 {
		long += filler(n)
	}
	d.save("n.md", long)
	d.save("n.md", long+"\nThe hoist uses Kafka.")
	d.save("n.md", long+"\nThe hoist uses NATS.")
	d.holds("2025-06-02", "Redis")
	d.holds("2025-06-03", "Kafka", "Redis")
	d.holds("", "NATS", "Redis")
}

// However a long note is edited, its episodes hold each of its lines once, and no other.
func TestEpisodesHoldTheNote(t *testing.T) {
	random := rand.New(rand.NewSource(1))
	d, lines := newDesk(t), []string{"# Log\n"}
	for n := range 40 {
		for range 1 + random.Intn(2) {
			switch at := random.Intn(len(lines)); random.Intn(8) {
			case 0:
				lines = slices.Delete(lines, min(at+1, len(lines)), min(at+2, len(lines)))
			case 1:
				lines[at] = filler(-n)
			case 2:
				lines = slices.Insert(lines, at, "- again\n")
			default:
				lines = slices.Insert(lines, at+1, filler(n))
			}
		}
		d.save("n.md", strings.Join(lines, ""))
		notes, err := ops.Notes.Call(t.Context(), d, ops.View{}, ops.Nothing{})
		d.ok(err)
		var got []string
		for _, e := range notes {
			got = append(got, strings.Fields(e.Text)...)
		}
		want := strings.Fields(strings.Join(lines, ""))
		slices.Sort(got)
		if slices.Sort(want); !slices.Equal(got, want) {
			t.Fatalf("after %d edits the episodes have %d words, and the note has %d", n+1, len(got), len(want))
		}
	}
}

func TestANoteWithPurgedWordsSettles(t *testing.T) {
	long := ""
	for n := range 6 {
		long += filler(n)
	}
	for _, start := range []string{"---\ncreated: 2024-01-10\n---\n", long} {
		d := newDesk(t)
		d.save("n.md", start+"Hello.")
		d.save("n.md", start+"Hello.\nAna lives in Zanzibar.")
		d.ok(purge(t.Context(), d.trial, write.Selection{Entity: "Zanzibar"}))
		d.write("n.md", start+"Hello.\nAna lives in Zanzibar. The stall uses Redis.")
		d.ingest()
		if d.ingest(); d.ingest() != 0 || d.onDisk("zanzibar") {
			t.Errorf("%.30q is saved each time, or with what was purged", start)
		}
		d.holds("", "Redis")
	}
}

func TestAPurgedNoteStaysOutUnderAnotherName(t *testing.T) {
	const template = "What am I grateful for today, and why is that so?\n"
	const note = template + "Ana has signed with the firm in Zanzibar.\nPay: kumquats.\n"
	for _, renamedFirst := range []bool{true, false} {
		d := newDesk(t)
		d.save("template.md", template)
		if d.save("untitled.md", note); renamedFirst {
			d.move("untitled.md", "ana.md")
			d.ingest()
		}
		erased, err := ops.Purge.Call(t.Context(), d, ops.View{}, ops.PurgeIn{Entity: "Zanzibar"})
		d.ok(err)
		if d.ok(purge(t.Context(), d.trial, write.Selection{Episodes: []string{erased.Episodes[0].ID}})); !renamedFirst {
			d.move("untitled.md", "ana.md")
		}
		d.save("ana.md", note+"The stall uses Redis.")
		d.save("monday.md", template+"The sun.")
		if d.holds("", "Redis"); d.onDisk("zanzibar") || d.onDisk("kumquats") {
			t.Errorf("renamed first %v: what was purged is back", renamedFirst)
		}
		if !strings.Contains(d.exported(ops.View{}, ops.LogFormat), `so?\nThe sun.`) {
			t.Error("another note has lost the words of its template")
		}
	}
}

func TestALineAddedToAPurgedNoteHasItsOwnDate(t *testing.T) {
	const start, secret = "---\ncreated: 2024-01-10\n---\nBilling runs on Java 8.\n", "Ana lives in Zanzibar.\n"
	for kept, old := range map[string][]string{secret: nil, "": {"Java 8"}} {
		d := newDesk(t)
		d.save("n.md", start+secret)
		d.ok(purge(t.Context(), d.trial, write.Selection{Entity: "Zanzibar"}))
		d.write("n.md", start+kept+"The stall uses Redis.\n")
		for range 3 {
			d.ingest()
			d.holds("2025-06-02", old...)
			d.holds("2025-06-03", append(old, "Redis")...)
		}
		// A note that was never purged has one date.
		d.save("other.md", "---\ncreated: 2023-01-10\n---\nSearch uses Solr.")
		d.holds("2023-02", "Solr")
	}
}

func TestANoteIsRevisedInTheScopeThatItWasPlacedIn(t *testing.T) {
	d := newDesk(t)
	for _, text := range []string{"## 2025-03-04\nBo owns maps.\n## 2025-04-10\nAl owns fares.", "## 2025-03-04\nBo owns maps."} {
		d.write("j.md", text)
		placed := ingest.Filter(ingest.FromPath(d.dir), func(_ context.Context, item *source.Item) bool {
			item.Episode.Scope = graph.Org
			return true
		})
		d.ok(d.Ingest(t.Context(), ops.WriteOptions{}, placed))
	}
	d.holds("", "maps")
}

func TestAChatExportIsTheUsersOwn(t *testing.T) {
	d := newDesk(t)
	d.Scope = "project:shop"
	d.save("conversations.json", `[{"uuid":"c","chat_messages":[{"uuid":"m","sender":"human","text":"Hello"}]}]`)
	if !strings.Contains(d.exported(ops.View{Scopes: []graph.Scope{graph.User}}, ops.LogFormat), "Hello") {
		t.Error("the conversation is not in the user's scope")
	}
}
