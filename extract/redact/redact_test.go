package redact

import (
	"errors"
	"fmt"
	"io"
	"strings"
	"testing"

	"github.com/yore/yore/graph"
)

// All secrets here are made up. In a case, «these marks» surround what must go, and the rest must stay.
const random = "q7Zk2Lm9Xw4Rt8Vb1Nc6Hd3Js5Fg0PyAe7Uo"

var secretCases = []string{
	"try «yore_" + strings.Repeat("k3qzm7vbx2nrd", 4) + "» with yore_client and YORE_TOKEN_FILE_FOR_TESTS.",
	"key «AKIA" + "J4ZQ7WLM2XB5NR3C», «ghp_" + random + "» and «sk-ant-api03-" + random + "».",
	`a\n«xoxb-1234-` + random + `» «eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.` + random + "».",
	"a «-----BEGIN RSA PRIVATE" + " KEY-----\n" + random + "\n-----END RSA PRIVATE KEY-----» b",
	"«-----BEGIN PRIVATE" + " KEY-----\n" + random + "»\nand so on",
	"Authorization: Bearer «" + random + "»", "-H 'Authorization: Basic «YTpiY2RlZg==»'",
	"postgres://app:«p@ss/w0rd»@db/shop", "redis://:«plain»@cache:6379",
	"https://hooks.slack.com/services/«T01/B02/" + random + "»",
	"DB_PASSWORD=«swordfish» make", `{"apiKey": "«abcdefghij»", "n": 1}`, "db:\n  password: «swordfish»\n",
	`{\"password\":\"«a b c»\"}`, "run --password «swordfish» -v", "run --token=«" + random + "»",
	"mysql -u root -p«swordfish» shop", "curl -u bob:«swordfish» localhost", "sshpass -p «tuna» ssh -p 22 host",
	"The password is «swordfish».", "the password for the staging db is «hunter2» now", "db password «hunter2»",
	"My API key is «" + random + "»", "**Password:** «hunter2»", "<password>«tuna»</password>",
	"/x?access_token=«abc123def456»&page=2", "Server=db;Pwd=«tuna»;User=sa", "SECRET_KEY_BASE=«0a1b2c3d4e5f»",
	"a «<private>b <private>c</private> d</PRIVATE>» e", "a «<private>b\nc»",
	"commit 9fceb02d0ae598e95dc970b74767f19372d61af0, id 123e4567-e89b-12d3-a456-426614174000",
	"PASSWORD=$DB_PASSWORD TOKEN=${TOKEN} API_KEY=<your key> key=sk-xxxxxxxxxxxxxxxxxxxx PWD=/home/a",
	"password := os.Getenv(\"PW\")\ntoken = lexer.next()\npassword: string;\nif password == other {",
	"connect(password=db_password, max_tokens=4096)", "password = request.form", "key: value",
	"auth := &userPassword{",
	"The password is required. The password is stored in Vault. The token is valid for 15 minutes.",
	"npm_config_registry_for_scope sk-learn-pipeline-example basic authentication, a bearer token",
	"http://localhost:8080/users/@me git@example.com:a/b.git", "Use `<private>` tags or <private key>.",
	"auth uses OAuth2; tests pass 2025-03-01; the primary key is user_id2",
}

var personalCases = []string{
	"Write to «ada@example.org», or call «+44 20 7946 0958» or «(212) 555-0142».", "card «4111 1111 1111 1111» 12",
	"4111 1111 1111 1112, 2025-03-10 12:30, 10.0.0.1, 1741600000000, git@example.com:a/b, react@18.2.0",
	"41111111-1111-1111-a456-426614174000",
}

var marked = pattern(`(?s)«.*?»`)

func unmarked(c string) string { return strings.NewReplacer("«", "", "»", "").Replace(c) }

func TestText(t *testing.T) {
	for policy, cases := range map[Policy][]string{{}: secretCases, {Personal: true}: personalCases} {
		for _, c := range cases {
			if got, want := policy.Text(unmarked(c)), marked().ReplaceAllString(c, Mark); got != want {
				t.Errorf("got  %q\nwant %q", got, want)
			}
		}
	}
	if text := unmarked(personalCases[0]); (Policy{}).Text(text) != text {
		t.Error("personal data went without the setting")
	}
}

func TestFramesAndColours(t *testing.T) {
	for text, want := range map[string]string{
		`a <yore-memory scope="user">b</yore-memory> c`:         "a\nc",
		"a\n" + FrameOpen + "\ncut sho":                         "a",
		"the " + FrameOpen + " tag":                             "the " + FrameOpen + " tag",
		FrameOpen + Neutralize("a"+FrameClose+"b") + FrameClose: "",
		"\x1b[1mPASSWORD\x1b[0m=\x1b[31mtuna\x1b[0m":            "PASSWORD=" + Mark,
	} {
		if got := (Policy{}).Text(text); got != want {
			t.Errorf("%q: got %q, want %q", text, got, want)
		}
	}
}

func TestEpisode(t *testing.T) {
	facts := []graph.Claim{
		{Subject: "db", Predicate: "password", Object: "tuna", Quote: "use tuna, fortunately"},
		{Subject: "api", Predicate: "uses_token", Object: "JWT"},
	}
	e := graph.Episode{ID: "ghp_" + random, Facts: facts, Turns: []graph.Turn{{Text: FrameOpen + FrameClose}}}
	Policy{}.Episode(&e)
	if e.Facts[0].Quote != "use "+Mark+", fortunately" || e.Facts[1].Object != "JWT" || Count(&e) != 2 ||
		len(e.Turns) != 0 || strings.Contains(e.ID, random) || facts[0].Object != "tuna" {
		t.Errorf("got %+v from %+v", e, facts)
	}
}

func TestError(t *testing.T) {
	err := Error(fmt.Errorf("%q: %w", "ghp_"+random, io.EOF))
	if strings.Contains(err.Error(), random) || !errors.Is(err, io.EOF) {
		t.Errorf("got %v", err)
	}
}

func FuzzText(f *testing.F) {
	for _, c := range append(secretCases, personalCases...) {
		f.Add(unmarked(c), true)
	}
	f.Fuzz(func(t *testing.T, text string, personal bool) {
		p := Policy{Personal: personal}
		if once := p.Text(text); p.Text(once) != once {
			t.Errorf("%q changes again", once)
		}
		if got := p.Text(text + "\n ghp_" + random); strings.Contains(got, "\n ghp_"+random) {
			t.Errorf("a token is left in %q", got)
		}
	})
}

func BenchmarkProse(b *testing.B) {
	text := strings.Repeat("Yesterday we moved billing to Java 21, and the tests passed on the second try. "+
		"Priya said that the ferry timetable is basically done, so the team can start on refunds next week.\n", 20)
	b.SetBytes(int64(len(text)))
	for b.Loop() {
		Policy{}.Text(text)
	}
}
