package redact

import (
	"errors"
	"fmt"
	"io"
	"math/rand/v2"
	"strings"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/lazy"
)

// All secrets here are made up. In a case, «these marks» surround what must go, and the rest must stay.
var random = strings.Join(strings.Fields("q7Zk 2Lm9 Xw4R t8Vb 1Nc6 Hd3J s5Fg 0PyA e7Uo"), "")

var secretCases = []string{
	"try «yore_" + strings.Repeat("k3qzm7vbx2nrd", 4) + "» with yore_client and YORE_TOKEN_FILE_FOR_TESTS.",
	"key «AKIA" + "J4ZQ7WLM2XB5NR3C», «ghp_" + random + "» and «sk-ant-api03-" + random + "».",
	`a\n«xoxb-1234-` + random + `» «eyJhbGciOiJub25lIn0.eyJzdWIiOiIxIn0.` + random + "».",
	"a «-----BEGIN RSA PRIVATE" + " KEY-----\n" + random + "\n-----END RSA PRIVATE KEY-----» b",
	"«-----BEGIN PRIVATE" + " KEY-----\n" + random + "»\nand so on",
	"Authorization: Bearer «" + random + "»", "-H 'Authorization: Basic «YTpiY2RlZg==»'",
	"postgres://app:«p@ss/w0rd»@db/shop", "redis://:«plain»@cache:6379",
	"https://discord.com/api/webhooks/«101/" + random + "»",
	"DB_PASSWORD=«swordfish» make", `{"apiKey": "«abcdefghij»", "n": 1}`, "db:\n  password: «swordfish»\n",
	`{\"password\":\"«a b c»\"}`, "run --password «swordfish» -v", "run --token=«" + random + "»",
	"mysql -u root -p«swordfish» shop", "curl -u bob:«swordfish» localhost", "sshpass -p «tuna» ssh -p 22 host",
	"The password is «swordfish».", "the password for the staging db is «hunter2» now", "db password «hunter2»",
	"My API key is «" + random + "»", "**Password:** «hunter2»", "<password>«tuna»</password>",
	"/x?access_token=«abc123def456»&page=2", "Server=db;Pwd=«tuna»;User=sa", "SECRET_KEY_BASE=«0a1b2c3d4e5f»",
	"a «<private>b <private>c</private> d</PRIVATE>» e", "a «<private>b\nc»",
	"ADMINPASS=«tuna» CACHE_PW=«cod» MQ_PASSWORD_WORKER=«x7Rq2mZk»", "API_KEYS=«" + random + "»",
	"PW_PASSWORD=«[q7Zk!Lm9»", "PASSWORD=«Green.TeaKettle»", "PASSWORD=«q7&Zk=2Lm9»", "password: «Zk2(Lm9Xw4Rt»",
	"MAIL_PASSWORD=«abcd efgh ijkl mnop»", "PASSPHRASE=«green tea kettle song»", "PASSWORD=«tuna» npm run dev",
	"user ada, pw: «hunter2»", "ENV ROOT_PASSWORD «tuna»", "- name: MQ_PASSWORD\n  value: «tuna»", `{"key": "apiToken", "value": "«a1b2c3d4»"}`,
	`<add key="MailPassword" value="«tuna»"/>`, "define('MQ_PASSWORD', '«tuna»')", `env.MQ_PASSWORD || "«tuna»"`,
	"${MQ_PASSWORD:-«tuna»}", "token: |\n  «" + random + "»\nnext: 1", "Use this password:\n\n```\n«hunter2»\n```",
	`get(u, auth=("ada", "«tuna»"))`, `r.SetBasicAuth("ada", "«tuna»")`, `smtp.login("ada", "«hunter2»")`,
	"Cookie: lang=en; a=«" + random + "»; b=«" + random + "»", "-b JSESSIONID=«0A1B2C3D4E5F6A7B»",
	"mongodump -u ada -p «tuna»", "sqlcmd -U sa -P '«a b»'", "az login -u ada -p «tuna»", "ldapsearch -x -w «tuna»",
	"htpasswd -bc users ada «tuna»", "echo «tuna» | podman login -u ada --password-stdin", "requirepass «tuna»",
	"create user ada identified by '«tuna»';", "CREATE ROLE ada LOGIN PASSWORD '«tuna»';", "ada:«tuna»@tcp(db)/x",
	"https://«" + random + "»@example.com/a.git", "/a?v=1&X-Amz-Signature=«0a1b2c3d4e5f6a7b8c9d»&b=2",
	"machine example.com login ada password «tuna»", "*:*:*:ada:«tuna»", "client-key-data: «" + random + "»",
	"Sign in with ada / «hunter2» there.", "The password of the queue in the old rack by the door is «hunter2».",
	"I rotated the token, and it now reads «" + random + "».", "Das Passwort ist «hunter2».", "密码是«hunter2»。",
	"| host | Password |\n|-|-|\n| a | «hunter2» |\n| b | in Vault |\n| c | `«hunter3»` |", "| Password | «hunter2» |", "user,password\nada,«hunter2»",
	"«acme_live_" + random + "» «pul-" + strings.Repeat("0a1b", 10) + "» «LTAI" + random[:20] + "»",
	"The <private> tag hides text. Wrap a secret in <private> to hide it, or end on <private>.\nMore.",
	"The <private> tag: «<private>a</private>» b", "I earn «<private> 90k\nand more»", "«<private> in May</private>» b",
	"«<private> for the record, I earn 90k»", `Noted. «<private>"I quit", she said»`, "<private> hides a span.",
	"the admin pw is «hunter2» now", "SSID attic, PSK «8hG2kk19zzP»", "wpa_psk=«tuna-melt»", "HASH_SALT=«" + random + "»",
	"sqlplus -S ada/«tuna»@shop", "jdbc:oracle:thin:ada/«tuna»@db:1521:shop", "My PIN for the safe is «4071».",
	"SIM_PIN=«4071»", "TOTP seed: «" + strings.Repeat("K3QZ", 4) + "»", "mnemonic: «" + strings.Repeat("tuna ", 11) + "cod»",
	"mysqladmin -u root password «tuna»", "redis-cli -h db AUTH «tuna»", "redis-cli auth ada «tuna»",
	"redis-cli config set requirepass «tuna»", "net user ada «tuna» /add", `net use Z: \\files\all «tuna» /user:ada`,
	//nolint:misspell // the name of a broker
	"mosquitto_passwd -c -b /etc/users ada «tuna»", "Run `openssl passwd -6 -salt ab «tuna»` once.", "mkpasswd -m yescrypt '«a b»'",
	`wpa_passphrase "The Attic" «tuna» > w.conf`, "nmcli dev wifi connect attic password «tuna»", "bw unlock «tuna» --raw",
	"mc alias set home http://localhost:9000 ada «tuna»", "grafana-cli admin reset-admin-password «tuna»",
	"I ran samba-tool user create ada «hunter2» and it worked", "npm config set _password «tuna»", "rclone obscure «tuna»",
	"rabbitmqctl add_user ada «tuna» && echo done", `ConvertTo-SecureString "«tuna»" -AsPlainText`, "lftp -u ada,«tuna» files",
	"security unlock-keychain -p «tuna» build", "echo «tuna» | passwd --stdin ada", "sudo -S make <<< «tuna»",
	"Use openssl passwd to hash it, or mkpasswd -m yescrypt", "net user ada /delete", "The net user count fell", "rabbitmqctl add_user ada «sailing» did it",
	"fix vault login timeout", "vault login 403s since Monday", "vault login «s.4fNq9TzK2mWb7XcR»",
	"vault login -method=oidc; bw unlock --raw; rclone obscure $PW; mysqladmin password is deprecated, net user ada *",
	"DB_PASSWORD=«{{Vp;ZM$2NLve_»", `--password «"q7"$\#<1wP.F:T|NP3X(»`, `password: «k3Zq\nB"R|$4S» now`,
	`PASSWORD="«q7&Zk;2L^m9x»";`, "password=«q7^Zk$2Lm9x»&user=ada&host=Main",
	"Server=db;Password=«My P@ss w0rd»;Encrypt=true", `cs = "Server=db;Password=" + pw + ";"`, "Use ada / «Wint3r!25» to log in",
	"passphrase: «green tea kettle song»", "Passphrase: kept in the team vault", "Use Okta / OAuth2 to log in",
	"password: z.string().min(8),", `password: Yup.string().matches(/^(?=.*[A-Z])(?=.*\d).{8,}$/)`,
	"password = models.CharField(max_length=128)", "password = Field(min_length=8)",
	"docker run --name mongo -p 27017:27017 mongo; docker run --name mysql -p3306:3306 mysql",
	`connect(password=os.Getenv("PW"));`, "ok, hasPassword := s.Cut(p[:i], c)",
	"We pin 2024 builds. LED_PIN=13. Use WPA2-PSK or TLS-PSK mode. The salt is random. sqlplus / as sysdba",
	"The password is case-insensitive. The password is write-only. The token is BEP-20. auth: OAuth2Client",
	"PARTITION_KEY=tenant_id LOCK_KEY=job-runner-v3 secret: shop-tls-v1 PASSWORD_MIN_LENGTH=12 TOKEN_URL=a1.b2/c3",
	"session_id: 123e4567-e89b-12d3-a456-426614174000", `fields = ["password", "email2fa"]`, "Password:\nTo be set.",
	"Fixed the password reset in 9fceb02d0ae5, see getOAuth2TokenV2 and toolu_01" + random[:22],
	"ssh -p 2222 host; mongod --port 1; docker login -u ada && docker run -p 80:80 a; log in at example.com/v2beta1",
	"| Token | Meaning |\n|-|-|\n| color-gray-100 | page |", "integrity sha512-" + random,
	"See [token exchange](#exchange2) and [the 1Password CLI](https://example.com/v2).",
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

var marked = lazy.Regexp(`(?s)«.*?»`)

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

func TestPrivateSpansRunAcrossTurns(t *testing.T) {
	e := graph.Episode{Turns: []graph.Turn{
		{Text: "a <private> in short"}, {Text: "b"}, {Text: "c</private> d, the <private> tag"}, {Text: "e <private>f"},
		{Text: "g"},
	}}
	tally := Policy{}.Episode(&e)
	var got []string
	for _, turn := range e.Turns {
		got = append(got, strings.ReplaceAll(turn.Text, Mark, "#"))
	}
	if want := "a #|#|# d, the <private> tag|e #|#"; strings.Join(got, "|") != want {
		t.Errorf("got %q, want %q", got, want)
	}
	if want := (Tally{PrivateSpan: 1, UnclosedSpan: 1}); tally != want {
		t.Errorf("counted %s", tally)
	}
}

func TestTallySaysWhatWentAndWhy(t *testing.T) {
	var tally Tally
	Policy{}.Counting("PASSWORD=tuna PWD=cod ghp_"+random+" <private>the rest", &tally)
	const want = "Not stored: 2 passwords, 1 key or token, 1 unclosed <private> tag and all after it. To keep"
	if !strings.HasPrefix(tally.Notice(), want) {
		t.Errorf("got %q", tally.Notice())
	}
}

func TestGeneratedPasswords(t *testing.T) {
	const alnum = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789"
	const tries = 2000
	rng := rand.New(rand.NewPCG(1, 2))
	for _, alphabet := range []string{alnum, alnum + "!@#$%^&*", alnum + "!\"#$%&'()*+,-./:;<=>?@[\\]^_`{|}~"} {
		for _, lead := range []string{"DB_PASSWORD=", "password: ", "The password is ", "--password "} {
			var left []string
			for range tries {
				secret := make([]byte, 12+rng.IntN(13))
				for i := range secret {
					secret[i] = alphabet[rng.IntN(len(alphabet))]
				}
				// Some bytes at either end may pass for quotes or punctuation.
				if got := (Policy{}).Text(lead + string(secret)); len(got) > len(lead+Mark)+4 ||
					!strings.Contains(got, Mark) {
					left = append(left, got)
				}
			}
			t.Logf("%q: %d of %d are left", lead, len(left), tries)
			if len(left) > tries/500 {
				t.Errorf("%d of %d are left, such as %q", len(left), tries, left)
			}
		}
	}
}

func TestShapesAreFoundAllAlongALongLine(t *testing.T) {
	if got := (Policy{}).Text(strings.Repeat("mongodump -u ada -p swordfish && ", 500)); strings.Count(got, Mark) != 500 ||
		strings.Contains(got, "fish") {
		t.Errorf("%d of 500 went", strings.Count(got, Mark))
	}
}

func TestEveryVendorRuleCompiles(t *testing.T) {
	for _, r := range vendorRules() {
		r.form()
	}
	if n := len(vendorRules()); n < 100 {
		t.Errorf("only %d rules are in use", n)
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
