package names

import (
	"strings"
	"testing"
)

func TestFoldJoinsSpellings(t *testing.T) {
	for want, spellings := range map[string][]string{
		"auth": {
			"Auth Service", "the auth-service", "auth_service", "`auth`", "the “Auth” service", " AUTH\t", "Ａｕｔｈ",
			`"'auth'"`, "au\u00adth",
		},
		"order api": {"Order-API", "order__api", "order – api", "an order API"},
		"café":      {"CAFÉ", "cafe\u0301"},
		"strasse":   {"Straße"},
		"o'brien":   {"O’Brien", "'O'Brien'"},
		"react 18":  {"react@18", "React 18"},
		"service":   {"Service", "the service"},
		"the":       {"The"},
		"a":         {"A", "A service"},
		"dog":       {"a dog"},
		"":          {"", " \n"},
	} {
		for _, name := range spellings {
			if got := Fold(name); got != want {
				t.Errorf("Fold(%q) = %q, want %q", name, got, want)
			}
		}
	}
}

func TestFoldKeepsNamesApart(t *testing.T) {
	seen := map[string]string{"": "a blank name"}
	for _, name := range []string{
		"C", "C++", "C#", "1.10", "1.1.0", "110", ".NET", "NET", "-5", "5", `5"`, "1-10", "résumé", "resume", "A-list",
		"list", "An Nguyen", "Nguyen", "A 320", "320", "A B", "B", "A/B", "O-", "O+", "O", "--force", "force", "__init__",
		"init", "shard-07", "shard-7", "microservice", "micro", "service mesh", "mesh", "-", "_", `""`, "\u200b", "🙂",
	} {
		if other, taken := seen[Fold(name)]; taken {
			t.Errorf("%q folds like %q", name, other)
		}
		seen[Fold(name)] = name
	}
}

func TestAliasesAreFoldedAndFinal(t *testing.T) {
	for alias, canonical := range Aliases() {
		if _, chained := Aliases()[canonical]; chained || Fold(alias) != alias || Fold(canonical) != canonical {
			t.Errorf("%q -> %q is chained or not folded", alias, canonical)
		}
	}
}

func TestFamily(t *testing.T) {
	for name, want := range map[string]string{
		"Java 21": "java", "Node v22.1": "node", "Node.js 20": "node", "`Postgres 16`": "postgresql",
		"react@18.2.0": "react", "@scope/pkg@2": "@scope/pkg", "Python 3.x": "python", "Java version 8": "java",
		"Windows Server 2019": "windows server", "Chrome 120.0.6099.71": "chrome",
		"Java": "", "shard-07": "", "S3": "", "21": "", "1 2": "", "port 8080": "", "root@10.0.0.1": "", "Go 1.": "",
	} {
		if got, ok := Family(name); got != want || ok != (want != "") {
			t.Errorf("Family(%q) = %q, %v; want %q", name, got, ok, want)
		}
	}
}

func FuzzFold(f *testing.F) {
	for _, name := range []string{"the `Auth`-service", "A-list", "the a-list", "x - -5", "react@18", "Straße"} {
		f.Add(name)
	}
	f.Fuzz(func(t *testing.T, name string) {
		folded := Fold(name)
		if (folded == "") != (strings.TrimSpace(name) == "") {
			t.Errorf("Fold(%q) = %q", name, folded)
		}
		if padded := Fold(" " + name + " "); padded != folded {
			t.Errorf("Fold(%q) = %q, but %q with spaces around", name, folded, padded)
		}
		if family, ok := Family(name); ok == (family == "") {
			t.Errorf("Family(%q) = %q, %v", name, family, ok)
		}
	})
}

func BenchmarkFold(b *testing.B) {
	for b.Loop() {
		Fold("Priya Raman")
		Fold("the auth-service")
	}
}
