package cli

import (
	"encoding/json"
	"regexp"
	"strings"
	"testing"

	"github.com/yore/yore/internal/testenv"
)

func TestToken(t *testing.T) {
	operator := newMachine(t, "YORE_DB="+testenv.Postgres(t))
	operator.expect(0, "There are no tokens", "token")
	operator.expect(0, `^\{"tokens":\[\]\}\n$`, "token", "list", "--json")
	for mistake, want := range map[string]string{
		"create":                             "",
		"create Ada":                         "cannot hold a token",
		"create ada --read user:bo":          "cannot be granted",
		"create ada --read shop":             "is no pattern",
		"create ada --write org --read-only": "choose one",
		"create ada --scope org":             "use --read or --write",
		"create ada --db memory.db":          "postgres://",
		"revoke ada":                         "yore token list",
		"remove ada":                         "unknown command",
	} {
		if out, status := operator.try("", strings.Fields("token "+mistake)...); status == 0 || !strings.Contains(out, want) {
			t.Errorf("yore token %s: status %d, want a failure with %q:\n%s", mistake, status, want, out)
		}
	}

	first, second := operator.token("ada", "--write", "project:*", "--read", "org"), operator.token("ada")
	var made struct {
		Secret string
		Token  struct{ ID string }
	}
	out := operator.expect(0, "", "token", "create", "agent:ci", "--read", "org", "--read-only", "--json")
	if err := json.Unmarshal([]byte(out), &made); err != nil {
		t.Fatal(err)
	}
	list := operator.expect(0, `ada +writes user, project:\*; reads org +issued [\d-]+ by .+\n.*ada +writes user .*\n`+
		` *`+made.Token.ID+` +agent:ci +reads agent:ci, org `, "token", "list")
	if list += operator.expect(0, "", "token", "--json"); strings.Contains(list, "yore_") {
		t.Errorf("a secret is shown again:\n%s", list)
	}

	member := newMachine(t, "YORE_DB="+operator.serve())
	agent := member.with("YORE_TOKEN=" + made.Secret)
	agent.expect(0, "", "facts")
	agent.expect(1, "may not write", "remember", "Mine.")
	operator.expect(0, `agent:ci .*revoked [\d-]+ by .+`, "token", "revoke", made.Token.ID)
	agent.expect(1, "revoked", "facts")
	member.with(first).expect(0, "", "facts")
	operator.expect(0, `(?s)revoked.*revoked`, "token", "revoke", "ada")
	member.with(first).expect(1, "revoked", "facts")
	member.with(second).expect(1, "revoked", "facts")
}

func TestAudit(t *testing.T) {
	operator := newMachine(t, "YORE_DB="+testenv.Postgres(t))
	operator.expect(0, "There is no such act", "audit")
	member := newMachine(t, "YORE_DB="+operator.serve())
	ada, bo := member.with(operator.token("ada", "--write", "org")), member.with(operator.token("bo", "--write", "org"))
	ada.expect(0, "", "assert", "Ida", "lives_in", "Bern", "--id", "diary")
	ada.expect(0, "", "assert", "billing", "uses", "Kafka", "--id", "kept", "--scope", "org")
	ada.expect(0, "", "assert", "billing", "uses", "Redis", "--id", "slip", "--scope", "org")
	bo.expect(0, "", "retract", "kept")
	bo.expect(0, "", "purge", "slip", "--yes")

	const at = ` +[\d-]+ [\d:]+ +`
	bo.expect(0, `^ *2`+at+`ada +episode +org +kept\n *4`+at+`bo +retract +org +kept\n *5`+at+`bo +purge +org\n$`, "audit")
	ada.expect(0, `^ *1`+at+`ada +episode +user +diary\n.*add --after 1\.`, "audit", "--limit", "1")
	ada.expect(0, `^ *5 .*\n$`, "audit", "--after", "4")
	ada.expect(0, `^ *4 .*\n$`, "audit", "--author", "bo", "--type", "retract")
	ada.expect(0, `^\{"acts":\[\{"number":2,.*"author":"ada".*\],"more":true\}`, "audit", "--scope", "org", "--limit=1", "--json")
	bo.expect(0, "There is no such act", "audit", "--scope", "user:ada")
	operator.expect(0, `ada +episode +user:ada +diary`, "audit")
	for _, m := range []machine{operator, ada} {
		m.expect(2, `no act has the type "purged".*purge`, "audit", "--type", "purged")
		m.expect(2, "give 1 to", "audit", "--limit", "-1")
	}
}

func TestAMovedProjectIsNotPointedToAgain(t *testing.T) {
	m := newMachine(t, "YORE_DB="+testenv.Postgres(t))
	m.file(".git/HEAD", "ref: refs/heads/main\n")
	m.expect(0, "", "remember", "The kiosk uses Redis.")
	m.file(".git/config", "[remote \"origin\"]\nurl = https://example.com/acme/app.git\n")
	former := regexp.MustCompile(`project:folder-[\w/]+`).FindString(m.expect(0, "yore scopes move", "scopes"))
	m.expect(0, "", "scopes", "move", former, "project:example.com/acme/app")
	m.expect(0, "move-out", "audit", "--scope", former)
	if out := m.expect(0, "", "scopes"); strings.Contains(out, "yore scopes move") {
		t.Errorf("after the move:\n%s", out)
	}
}
