package marked_test

import (
	"fmt"
	"strings"
	"testing"

	"github.com/yore/yore/extract/marked"
	"github.com/yore/yore/extract/prose"
	"github.com/yore/yore/graph"
)

func note(text string) graph.Episode { return graph.Episode{Text: text} }

func said(speaker, text string) graph.Episode {
	return graph.Episode{Turns: []graph.Turn{{Speaker: speaker, Text: text}}}
}

// The people and systems here are made up.
func TestClaims(t *testing.T) {
	const user, assistant = graph.SpeakerUser, graph.SpeakerAssistant
	for _, test := range []struct {
		episode graph.Episode
		want    string
	}{
		{note("**Decision:** keep `ledger_db` on one node."),
			"decision: ledger_db decided Decision: keep `ledger_db` on one node."},
		{note("## Decisions\n- Ship on Fridays too.\n## Other\n- Lunch was good."),
			"decision: project decided Ship on Fridays too."},
		{note("## 2031-02-03 — Tiles are cached on disk\n\nSome detail.\n\n**Why**: the phone is often offline."),
			"decision: project decided Tiles are cached on disk. Why: the phone is often offline."},
		{note("We decided against sharding. The reason is cost."),
			"decision: project rejects We decided against sharding. The reason is cost."},
		{said(user, "scrap Solr, let's do typesense instead"),
			"decision: typesense decided scrap Solr, let's do typesense instead"},
		{note("We have not decided yet. Have we decided to shard? If we chose Kafka, costs would rise."), ""},
		{note("## Options\n- We decided to shard."), ""},
		{said(user, "I'm going with my sister because she asked. Let's use grep for that."), ""},
		{note("Going with Paddle for payments."), "decision: Paddle decided Going with Paddle for payments."},
		{note("> We decided to shard the ledger."), ""},
		{said("Odile", "I decided to bake a cake. Never give up!"), ""},

		{note("**Root cause**: `loadTiles()` ran twice.\n\nIt took a day.\n\n**Fix**: guard it with a flag."),
			"lesson: loadTiles learned Root cause: `loadTiles()` ran twice. Fix: guard it with a flag."},
		{said(assistant, "The upload failed on empty files. The fix is to skip them."),
			"lesson: project learned The upload failed on empty files. The fix is to skip them."},
		{note("### Gotchas\n- The clock of the kiosk drifts.\n- Tabs break the importer."),
			"lesson: project learned The clock of the kiosk drifts.; lesson: project learned Tabs break the importer."},
		{note("- fix: a typo in the footer\n- Root cause:\n```\ntrace\n```"), ""},
		{said(assistant, "Maybe the problem was the cache."), ""},
		{note("**Learned**\n- The clock drifts.\n- Tabs break imports.\n\n**Snags**\n- It hung. Fixed by adding a limit."),
			"lesson: project learned The clock drifts.; lesson: project learned Tabs break imports.; " +
				"lesson: project learned It hung. Fixed by adding a limit."},
		{note("## 2. Gotchas (so far)\n- The clock of the kiosk drifts by about a minute on each day that it is cold. " +
			"Nobody knows why. Set it at boot.\n  - seen in the north hall"),
			"lesson: project learned The clock of the kiosk drifts by about a minute on each day that it is cold. " +
				"Nobody knows why. Set it at boot."},
		{note("## Lessons\n- Lesson: sort the input.\n- Trim the header."),
			"lesson: project learned Lesson: sort the input.; lesson: project learned Trim the header."},
		{note("**Problem**: the map is blank\n**Solution**: refresh the token\n\n**Problem**: the export is slow"),
			"lesson: project learned Problem: the map is blank. Solution: refresh the token"},
		{said(assistant, "**Issue**: the map may be blank\n**Fix**: refresh the token"), ""},
		{note("- Cause:\n  - the token expired\n  - no retry\n- Fix:\n  - refresh it"),
			"lesson: project learned Cause: the token expired. Fix: refresh it"},
		{note("The commit hung, fixed by setting a name, which holds going forward."),
			"lesson: project learned The commit hung, fixed by setting a name, which holds going forward."},
		{note("The hang can be fixed by setting a name. The crash was fixed by Odile."), ""},
		{note("| Issue | Fix |\n|---|---|\n| blank map | refresh the token |\n| slow export | TBD |"),
			"lesson: project learned Issue: blank map. Fix: refresh the token"},

		{note("| # | Decision | Choice | Why | Status |\n|-|-|-|-|-|\n| 1 | store | one file | easy backups | done |\n" +
			"| 2 | queue | a table | small | Superseded |\n| 3 | host | a kiosk | cheap | Pending |"),
			"decision: project decided store: one file. Why: easy backups"},
		{note("| Decision | Why |\n|-|-|\n| ids are `int \\| null` | some are missing |"),
			"decision: project decided ids are `int | null`. Why: some are missing"},
		{note("| Issue | Fix |\n|-|-|\n| the export hangs | Not fixed yet |"), ""},
		{note("**Problem**: the export hangs\n**Fix**: TBD\n\n**Problem**: the map is blank\n**Fix**: none yet"), ""},
		{note("## Open source decisions\n- Publish the tiles too."), "decision: project decided Publish the tiles too."},
		{note("## Superseded decisions\n- Ship on Fridays too."), ""},
		{note("| Option | Decision | Why |\n|-|-|-|\n| sharding | no | too dear |"), ""},
		{note("## Next.js\n- Decision: keep one router."), "decision: project decided Decision: keep one router."},
		{note("## Open decisions\n- Which host to use\n\nEach entry says what was decided."), ""},
		{note("- **Decision:**\n- **Owner:** the night shift"), ""},
		{note("- Decisions:\n  - Ship on Fridays too.\n- Lunch was good."), "decision: project decided Ship on Fridays too."},
		{note("## Day 4 — 22 Jul 2031\n**Built:** a tile cache.\n**Why:** phones go offline."),
			"decision: project decided Built: a tile cache. Why: phones go offline."},

		{note("## Ground rules\n- Spend no money."), "feedback: user instructs Spend no money."},
		{said(user, "Thanks. don't ever sign commits for me"), "feedback: user forbids don't ever sign commits for me"},
		{said(user, "From now on, run the linter first."), "feedback: user instructs From now on, run the linter first."},
		{said(user, "stop adding emoji to logs"), "feedback: user forbids stop adding emoji to logs"},
		{said(user, "Don't run the tests. Never mind the rest. It always fails. Always skip them for now."), ""},
		{said(user, "From now on the retro is on Mondays."), ""},
		{said(assistant, "Always run the linter first."), ""},
		{note("From now on, never push to main."), "feedback: user forbids From now on, never push to main."},
		{note("Never called in production."), ""},
		{graph.Episode{Kind: graph.Feedback, Text: "Mock the network, not the hooks.\n\n**Why:** it tests more."},
			"feedback: user instructs Mock the network, not the hooks. Why: it tests more."},
		{graph.Episode{Kind: graph.Lesson, Text: "The kiosk needs a reboot after updates."},
			"lesson: project learned The kiosk needs a reboot after updates."},
	} {
		var got []string
		claims, _ := marked.Read(test.episode, prose.Turns(test.episode))
		for _, c := range claims {
			got = append(got, fmt.Sprintf("%s: %s %s %s", c.Kind, c.Subject, c.Predicate, c.Statement))
		}
		if got := strings.Join(got, "; "); got != test.want {
			t.Errorf("%q\n got: %s\nwant: %s", test.episode.Part(len(test.episode.Turns)).Text, got, test.want)
		}
	}
}

func TestALaterStanceOpposesAnEarlierOne(t *testing.T) {
	read := func(words string) ([]graph.Claim, []graph.Doubt) {
		e := said(graph.SpeakerUser, words)
		if rest, ok := strings.CutPrefix(words, "assistant> "); ok {
			e = said(graph.SpeakerAssistant, rest)
		}
		return marked.Read(e, prose.Turns(e))
	}
	for _, test := range []struct {
		earlier, later string
		opposes        bool
	}{
		{"never add Signed-off-by", "from now on do add Signed-off-by", true},
		{"Don't ever add Signed-off-by lines to commits.", "I changed my mind, from now on, please include the Signed-off-by line.", true},
		{"Always run the linter before committing.", "Stop running the linter before committing, it is slow.", true},
		{"Always squash your commits.", "Don't squash commits any more.", true},
		{"Always squash your commits.", "You no longer need to squash commits.", true},
		{"stop using emoji in logs", "You can use emoji in logs again.", true},
		{"Never use `--force`.", "Going forward, use `--force`.", true},
		{"we'll use Adyen for payments", "going with Paddle for payments after all", true},
		{"We chose GitHub Actions for CI because it is free.", "Too slow, so we switched to Buildkite for CI.", true},
		{"For search, let's go with Solr.", "Decision: use typesense for search.", true},
		{"We decided to use tabs for indentation.", "assistant> I went with spaces for indentation after all.", true},
		{"We decided to use Go for the backend.", "We switched to Rust for the backend.", true},
		{"Never use tabs.", "Correction: always use tabs.", true},
		{"Always push to main.", "From now on you can’t push to main.", true},
		{"Never log requests.", "From now on, please start logging requests.", true},

		{"Never push to main.", "From now on, you shouldn't push to main.", false},
		{"Never push to main.", "From now on you cannot push to main.", false},
		{"Never push to main.", "From now on you can’t push to main.", false},
		{"Always run the tests.", "Don't ever stop running the tests.", false},
		{"Always start the server before a deploy.", "Always stop the server before a deploy.", false},
		{"Never use tabs.", "From now on, use tabs, but only in Makefiles.", false},
		{"Never use tabs.", "Makefiles are different. Always use tabs there.", false},
		{"Never use tabs.", "Makefiles: always use tabs.", false},
		{"Always turn logging on.", "Never turn logging off.", false},
		{"Always merge into main.", "Never merge from main.", false},
		{"Always commit your changes.", "Never commit my changes.", false},
		{"Always run rm -i.", "Never run rm.", false},
		{"Always compare with `===`.", "Never compare with `==`.", false},
		{"Let's go with Postgres for storage.", "Let's go with PostgreSQL for storage.", false},
		{"Let's go with Redis for caching.", "Let's go with Redis Cluster for caching.", false},
		{"We decided to use Go for the backend.", "We decided to use Postgres for the backend.", false},
		{"never add Signed-off-by", "Don't ever add Signed-off-by.", false},
		{"Never add Signed-off-by to commits.", "Always add Signed-off-by to patches.", false},
		{"Never add Signed-off-by.", "Always add Signed-off-by when Odile asks.", false},
		{"Always run the tests.", "Never run the tests against production.", false},
		{"Always run the tests.", "In the sandbox, never run the tests.", false},
		{"Always rebase before merging.", "Never rebase after merging.", false},
		{"Never commit without tests.", "Always commit with tests.", false},
		{"Never merge main into release.", "Always merge release into main.", false},
		{"Always use pnpm, never npm.", "From now on use pnpm.", false},
		{"Always pass --no-verify.", "From now on always pass --no-verify.", false},
		{"Never squash commits.", "Squash the commits this time.", false},
		{"Never squash commits.", "Should we always squash commits?", false},
		{"Never squash commits.", "assistant> You can squash commits again.", false},
		{"we'll use Adyen for payments", "going with adyen for payments after all", false},
		{"we'll use Adyen for payments", "going with Paddle for payments in Brazil", false},
		{"we'll use Adyen for payments", "We'll use Paddle for payments too.", false},
		{"we'll use Adyen for payments", "If the fees rise, we'll go with Paddle for payments.", false},
		{"we'll use Adyen for payments", "In my side project I went with Paddle for payments.", false},
		{"we'll use Adyen for payments", "We decided not to use Paddle for payments.", false},
		{"We chose Go for simplicity.", "We chose SQLite for simplicity.", false},
		{"We chose Go.", "We chose SQLite.", false},
		{"We chose lxml for parsing.", "assistant> I went with argparse for parsing.", false},
	} {
		claims, _ := read(test.earlier)
		_, doubts := read(test.later)
		if len(claims) != 1 || (len(doubts) == 1 && doubts[0].Stance.Opposes(claims[0].Stance)) != test.opposes {
			t.Errorf("%q, then %q: want %v, got %+v and %+v", test.earlier, test.later, test.opposes, claims, doubts)
		}
	}
}

func TestSummary(t *testing.T) {
	entry := func(text string) graph.Episode {
		return graph.Episode{Title: "2031-02-03, follow-ups", Text: "## 2031-02-03, follow-ups\n" + text}
	}
	exchange := func(prompt, reply string) graph.Episode {
		return graph.Episode{Turns: []graph.Turn{
			{Speaker: graph.SpeakerUser, Text: prompt}, {Speaker: graph.SpeakerAssistant, Text: "Let me look."},
			{Speaker: graph.SpeakerTool, Text: "Read: a.go"}, {Speaker: graph.SpeakerAssistant, Text: reply},
		}}
	}
	for _, test := range []struct {
		episode graph.Episode
		want    graph.Summary
	}{
		{note("**Done**:\n- Built the importer\n- Wrote tests\n\n**Files**:\n- a.go\n\nBlocked: no key.\n\n**Next**: ship"),
			graph.Summary{Done: "Built the importer. Wrote tests", Open: "no key.", Next: "ship"}},
		{note("### Summary\nSped up search.\n### Next steps\n- [ ] Add facets"),
			graph.Summary{Done: "Sped up search.", Next: "Add facets"}},
		{graph.Episode{Title: "Tiles", Text: "Cached the tiles.\n\nDetail.\n\nZoom is still broken. The next step is panning."},
			graph.Summary{Done: "Cached the tiles.", Open: "Zoom is still broken.", Next: "The next step is panning."}},
		{exchange("fix it", "Great! I fixed the importer. Two tests still fail.\n\nNext, the exporter."),
			graph.Summary{Done: "I fixed the importer.", Open: "Two tests still fail.", Next: "Next, the exporter."}},
		{exchange("move it", "Moved the mail. Still to do: the DNS record."),
			graph.Summary{Done: "Moved the mail.", Open: "the DNS record."}},
		{entry("**Hours:** 3\n**Goal:** tiles\n\nCached the tiles.\n\n**Blockers / stuck on:** None. All is well.\n" +
			"**Plan for tomorrow:** Panning."), graph.Summary{Done: "Cached the tiles.", Next: "Panning."}},
		{entry("**Done (mostly):**\n- Tiles\n\n**Deferred / not done:**\n- Zoom\n\n**Gotchas for next session:**\n- It is slow"),
			graph.Summary{Done: "Tiles", Open: "Zoom"}},
		{entry("- Completed:\n  - Tiles\n- Checked:\n  - Lint\n- Next goals:\n  - Zoom\n  - Panning"),
			graph.Summary{Done: "Tiles", Next: "Zoom. Panning"}},
		{entry("### Accomplishments\n#### 1. Tiles\n- [X] Cached\n- [ ] Purge\n### Open questions\nN/A"),
			graph.Summary{Done: "Tiles. Cached", Next: "Purge"}},
		{entry("### What we built\n\n| # | Part | File |\n|---|---|---|\n| 1 | Tiles | `t.go` |\n### To do\n- [x] Zoom\n- [ ] Pan"),
			graph.Summary{Done: "Tiles: `t.go`", Next: "Pan"}},
		{entry("[09:10] Cached the map tiles.\n[09:20] Odile: looks good to me"), graph.Summary{Done: "Cached the map tiles."}},
		{entry("### Done\n- Tiles:\n  - " + strings.Repeat("detail ", 70) + "\n- Zoom"), graph.Summary{Done: "Tiles. Zoom"}},
		{entry("Ported the map.\n### Move to Next\n- It builds\n- Next button: now blue"),
			graph.Summary{Done: "Ported the map."}},
		{entry("Started on the tiles."), graph.Summary{Done: "Started on the tiles."}},
		{graph.Episode{Title: "Tiles (Decisions)", Text: "Tiles live on disk. They expire."}, graph.Summary{}},
		{graph.Episode{Dating: graph.DateOfFile, Text: "Write an entry each day. Say what is next.\n## Next time\nZoom."},
			graph.Summary{Next: "Zoom."}},
		{exchange("what is a mutex?", "A mutex is a lock."), graph.Summary{}},
		{note("The ledger uses Solr. Odile owns it."), graph.Summary{}},
	} {
		if got := marked.Summary(test.episode, prose.Turns(test.episode)); got != test.want {
			t.Errorf("%q\n got: %+v\nwant: %+v", test.episode.Part(len(test.episode.Turns)).Text, got, test.want)
		}
	}
}

func FuzzClaims(f *testing.F) {
	f.Add("## A b c\nx\n**Why**: y z.\nRoot cause:\n- a b c\nFix: d.\nNever do it.\n**Next**: e")
	f.Fuzz(func(t *testing.T, text string) {
		e := note(text)
		turns := prose.Turns(e)
		marked.Summary(e, turns)
		claims, _ := marked.Read(e, turns)
		for _, c := range claims {
			if c.Quote == "" || !strings.Contains(text, c.Quote) || c.Statement == "" {
				t.Errorf("%+v does not quote the text", c)
			}
		}
	})
}
