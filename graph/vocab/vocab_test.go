package vocab

import (
	"slices"
	"strings"
	"testing"
)

func TestLookup(t *testing.T) {
	for _, tt := range []struct {
		word, name       string
		reversed, single bool
	}{
		{"owns", "owns", false, false},
		{"owned by", "owns", true, false},
		{"IS_OWNED_BY", "owns", true, false},
		{"ownedBy", "owns", true, false},
		{"owner", "owns", true, false},
		{"is the owner of", "owns", false, false},
		{"is owner", "is_owner", false, false},
		{" Lives-In ", "lives_in", false, true},
		{"lived in", "lived_in", false, false},
		{"port", "listens_on", false, true},
		{"has_value", "has_value", false, true},
		{"employer", "works_at", false, false},
		{"located in", "located_in", false, false},
		{"doesn't use", "does_not_use", false, false},
		{"Painted  With", "painted_with", false, false},
		{">=", ">=", false, false},
		{"住在", "住在", false, false},
		{" ", "", false, false},
	} {
		if p := Lookup(tt.word); p.Name != tt.name || p.Reversed != tt.reversed || p.Single != tt.single {
			t.Errorf("Lookup(%q) = %+v, want %+v", tt.word, p, tt)
		}
	}
}

func TestTraits(t *testing.T) {
	for _, name := range []string{"uses", "runs_on", "built_with", "depends_on", "written_in", "hosted_on"} {
		if p := Lookup(name); p.Name != name || !p.Use || p.Single || p.TTL != 0 {
			t.Errorf("Lookup(%q) = %+v, want a lasting, many-valued predicate of use", name, p)
		}
	}
	if Lookup("supports").Use || Lookup("works_on").TTL != 0 || Lookup("is working on").TTL == 0 {
		t.Error("supports, works_on or working_on has the wrong trait")
	}
	if !Lookup("also known as").Alias || Lookup("is").Alias || Lookup("known_as").Alias {
		t.Error("only explicit words may state an alias")
	}
}

func TestEveryWordFoldsToItsEntry(t *testing.T) {
	for _, e := range All() {
		for _, word := range slices.Concat([]string{e.Name}, e.Synonyms, e.Inverses) {
			want := e.Predicate
			want.Reversed = slices.Contains(e.Inverses, word)
			if got := Lookup(word); got != want || snakeCase(word) != word {
				t.Errorf("Lookup(%q) = %+v, want %+v and a word in snake_case", word, got, want)
			}
		}
	}
}

func TestParseRefusesFaults(t *testing.T) {
	for text, says := range map[string]string{
		"owns sngle": `unknown trait "sngle"`, "owns = has\nholds = has": "has already stands for owns",
		"owns < owns": "owns already stands for owns",
	} {
		if _, err := parse(text); err == nil || !strings.Contains(err.Error(), says) {
			t.Errorf("parse(%q) gives %v, want %s", text, err, says)
		}
	}
}

func TestCues(t *testing.T) {
	if got := Cues("owns"); !slices.Equal(got, []string{"owns", "own", "owner", "owned"}) {
		t.Errorf("Cues(owns) = %q", got)
	}
	if got := Cues("painted_with"); !slices.Equal(got, []string{"painted"}) {
		t.Errorf("Cues(painted_with) = %q", got)
	}
}

func FuzzLookup(f *testing.F) {
	f.Add("isOwnedBy")
	f.Add("-- x_")
	f.Fuzz(func(t *testing.T, word string) {
		p := Lookup(word)
		if again := Lookup(p.Name); p.Known && (again.Name != p.Name || again.Reversed) {
			t.Errorf("Lookup(%q) = %+v, whose name gives %+v", word, p, again)
		}
	})
}

func BenchmarkLookup(b *testing.B) {
	for b.Loop() {
		Lookup("owned_by")
		Lookup("painted_with")
	}
}
