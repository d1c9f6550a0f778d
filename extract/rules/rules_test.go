package rules

import (
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/graph"
)

var said = time.Date(2024, time.May, 15, 9, 0, 0, 0, time.UTC)

func propose(t testing.TB, speaker, text string) []graph.Claim {
	t.Helper()
	episode := graph.Episode{At: said, Turns: []graph.Turn{{ID: "t", Speaker: speaker, Text: text}}}
	proposal, err := New().Propose(t.Context(), extract.Input{Episode: episode})
	if err != nil {
		t.Fatal(err)
	}
	return proposal.Claims
}

// describe writes claims as "-" if ended or "!" if exclusive, the triple, and any role or context.
func describe(claims []graph.Claim) string {
	var lines []string
	for _, c := range claims {
		line := strings.TrimSpace(c.Subject + " " + c.Predicate + " " + c.Object)
		if c.Ended {
			line = "-" + line
		} else if c.Exclusive {
			line = "!" + line
		}
		if note := c.Role + c.Context; note != "" {
			line += " (" + note + ")"
		}
		lines = append(lines, line)
	}
	return strings.Join(lines, "; ")
}

// The people and systems here are made up.
func TestPropose(t *testing.T) {
	for _, test := range []struct{ text, want string }{
		{"The ledger relies on Kafka and etcd.", "ledger depends_on Kafka; ledger depends_on etcd"},
		{"The ledger, which is written in Rust, listens on port 7000.",
			"ledger written_in Rust; ledger listens_on 7000"},
		{"The ledger has been migrated from Solr to Typesense.", "ledger uses Typesense; -ledger uses Solr"},
		{"We swapped Mocha for Ava in the ledger.", "ledger uses Ava; -ledger uses Mocha"},
		{"We've phased out Puppet.", "-project uses Puppet; -uses Puppet"},
		{"The ledger stopped using Solr.", "-ledger uses Solr"},
		{"The ledger doesn't use Solr anymore.", "-ledger uses Solr"},
		{"Upgraded Django from 4.2 to 5.0.", "-project uses Django 4.2; -uses Django 4.2; uses Django 5.0"},
		{"Ruff is our linter.", "project uses Ruff (linter)"},
		{"Raised the upload limit to 20 MB.", "!upload limit has_value 20 MB"},
		{"On my laptop, Redis listens on 6380.", "Redis listens_on 6380 (laptop)"},
		{"* ledger: Solr → Typesense", "ledger uses Typesense; -ledger uses Solr"},
		{"The ledger is now owned by Mirela.", "!ledger owned_by Mirela"},
		{"I've relocated to Ghent.", "!Ines lives_in Ghent"},
		{"I moved to Neovim.", "Ines uses Neovim"},
		{"My brother lives in Graz.", "Ines's brother lives_in Graz"},
		{"Odile was born in Lyon. She works for Quillon.", "Odile born_in Lyon; Odile works_at Quillon"},
		{"Please don't use Lodash.", "Ines avoids Lodash"},
		{"We got rid of Bower.", "-project uses Bower; -uses Bower"},
		{"Removed Lodash from utils.js.", "-utils.js uses Lodash"},
		{"The ledger migration from Solr to Typesense is complete.", "ledger uses Typesense; -ledger uses Solr"},
		{"Mirela has become the owner of the ledger.", "!ledger owned_by Mirela"},
		{"The relay moved to port 8443.", "!relay listens_on 8443"},
		{"Upgraded the ledger to Java 21.", "ledger runs_on Java 21"},
		{"Solr gave way to Typesense.", "uses Typesense; -project uses Solr; -uses Solr"},
		{"We considered Pulsar but kept Kafka.", "project uses Kafka"},
		{"We moved to Quillonburg.", "!Ines lives_in Quillonburg"},
		{"Odile mentioned that she adopted a cat named Fig.", "Odile has_pet Fig"},
		{"Upgraded the legacy worker to Java 21.", "legacy worker runs_on Java 21"},
		{"The old relay runs on Debian.", "old relay runs_on Debian"},
		{"The new timeout is 5 seconds.", "timeout has_value 5 seconds"},
		{"Ruby was updated to 3.4 in the proxy.", "proxy runs_on Ruby 3.4"},
		{"The kiosk requires Python 3.11.", "kiosk requires Python 3.11"},
		{"Use Vitest instead of patching globals.", "Ines prefers Vitest"},
		{"Odile came. Mirela, for her part, shared that she adopted a cat.", "Mirela has_pet cat"},
		{"Odile spoke to Mirela, who said that she adopted a cat.", ""},
		{"Odile enjoys hiking in the hills.", "Odile likes hiking"},
		{"Removed println from the handler.", ""},
		{"Replaced OrderCard with OrderList in the portal.", ""},
		{"Summary: moved the ledger from Solr to Typesense.", "ledger uses Typesense; -ledger uses Solr"},
		{"The kiosk will require Python 3.14 next year.", ""},
		{"Our ORM is Prisma.", "project uses Prisma (orm)"},
		{"Odile described her upcoming trip to Oslo.", ""},
		{"We moved the ledger to Deno. It crashed, so we rolled it back.", ""},
		{"We upgraded the ledger to Deno 2. Ines tried workers, and that change was not merged.", "ledger runs_on Deno 2"},
		{"Another team dropped Solr.", ""},
		{"When we have dropped Solr we can rest.", ""},
		{"We removed `make_index` from `a1b2c3d`.", ""},
		{"We plan to replace Solr with Typesense.", ""},
		{"We are migrating the ledger from Solr to Typesense.", ""},
		{"We haven't dropped Solr.", ""},
		{"Odile suggested that we dropped Solr too early.", ""},
		{"Replace Solr with Typesense.", ""},
		{"Switched the ledger from Solr to Typesense, then reverted.", ""},
		{"## Next steps\n- ledger: Solr -> Typesense", ""},
		{"The ledger ran on Heroku.", ""},
		{"The ledger does not use Solr.", "-ledger uses Solr; ledger does_not_use Solr"},
		{"The ledger does not use Solr for logs.", ""},
		{"I have never worked at Quillon.", "-Ines works_at Quillon"},
		{"Odile was transferred from Kite to Lark.", "Odile assigned_to Lark; -Odile assigned_to Kite"},
		{"Quillon employs Odile.", "Odile works_at Quillon"},
		{"Odile is employed by Quillon.", "Odile works_at Quillon"},
		{"The rate limit is 50 calls per second per key.", "rate limit has_value 50 calls per second per key"},
		{"The quota is 2 GB a day.", "quota has_value 2 GB a day"},
		{"Added shields (coverage, licence, Ruby).", ""},
		{"Odile enjoys diving into archives.", ""},
		{"- Cache: warm\n- Database: TBD\n\nThe linter is noisy.", ""},
		{"Phase 2 uses Kafka.", ""},
		{"**Date:** 2024-05-01 (updated 2024-05-03: switched from Solr to Typesense)", "uses Typesense; -project uses Solr; -uses Solr"},
		{"Patience is part of the craft.", ""},
		{"The relay is part of Kestrel.", "relay part_of Kestrel"},
		{"- Decision: we use Kafka. It is small.", "project uses Kafka"},
		{"~~~\nThe ledger uses Solr.\n~~~", ""},
	} {
		if got := describe(propose(t, "Ines", test.text)); got != test.want {
			t.Errorf("%s\n got: %s\nwant: %s", test.text, got, test.want)
		}
	}
}

func TestASuggestionCountsOnceAccepted(t *testing.T) {
	for _, test := range []struct{ reply, report, want string }{
		{"Yes, do it.", "", "ledger uses Typesense"},
		{"Sounds good.", "Done.", "ledger uses Typesense; ledger uses Typesense; -ledger uses Solr"},
		{"OK, but not now.", "Done.", ""},
		{"No.", "", ""},
	} {
		episode := graph.Episode{At: said, Turns: []graph.Turn{
			{Speaker: graph.SpeakerAssistant, Text: "I suggest moving the ledger from Solr to Typesense."},
			{Speaker: graph.SpeakerUser, Text: test.reply},
			{Speaker: graph.SpeakerAssistant, Text: test.report},
		}}
		in := extract.Input{Episode: episode, Before: episode.Turns[:1]}
		in.Episode.Turns = episode.Turns[1:]
		reading, err := extract.Read(t.Context(), New(), in)
		if got := describe(reading.Claims); err != nil || got != test.want {
			t.Errorf("after %q: got %q, %v; want %q", test.reply, got, err, test.want)
		}
	}
}

func TestAdviceInALessonIsNoPreference(t *testing.T) {
	const want = "project learned The importer hangs. Use Deno"
	if got := describe(propose(t, "", "## Gotchas\n- The importer hangs. Use Deno.")); got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func FuzzPropose(f *testing.F) {
	f.Add("Ana's team, which owns it, moved `x` from A 1 to 2 last week and doesn't use B.")
	f.Add("- its port: 80 -> 81\nThe owner of it is her sister.")
	f.Fuzz(func(t *testing.T, text string) {
		for _, c := range propose(t, graph.SpeakerUser, text) {
			if c.Quote == "" || !strings.Contains(text, c.Quote) {
				t.Errorf("quote %q is not in the text", c.Quote)
			}
		}
	})
}

func BenchmarkPropose(b *testing.B) {
	for b.Loop() {
		propose(b, "", "Last week we moved the ledger service from Solr to Typesense because it was slow.")
	}
}
