package extract_test

import (
	"strings"
	"testing"

	"github.com/yore/yore/extract"
	"github.com/yore/yore/graph"
)

func TestTheSentenceMustSayTheRelation(t *testing.T) {
	const kept, held = "kept", "held"
	for _, c := range []struct{ text, proposed, want string }{
		{"The kiosk is owned by Ines.", "Ines|owns|kiosk", kept},
		{"The kiosk is owned by Ines.", "kiosk|owned_by|Ines", kept},
		{"Ines owns the kiosk.", "kiosk|owner|Ines", kept},
		{"Ines is the owner of the kiosk.", "Ines|owns|kiosk", kept},
		{"The owner of the kiosk is Ines.", "Ines|owns|kiosk", kept},
		{"The kiosk's owner is Ines.", "Ines|owns|kiosk", kept},
		{"Brix employs Ines.", "Ines|works_at|Brix", kept},
		{"Ines is employed by Brix.", "Ines|works_at|Brix", kept},
		{"The kiosk relies on Qt.", "kiosk|depends_on|Qt", kept},
		{"The kiosk uses Qt, GTK and Cairo.", "kiosk|uses|Cairo", kept},
		{"Qt is used in the kiosk.", "kiosk|uses|Qt", kept},
		{"Ines moved to Porto.", "Ines|lives_in|Porto", kept},
		{"I adopted a beagle.", "I|has_pet|beagle", kept},
		{"Ines is a nurse.", "Ines|is_a|nurse", kept},
		{"Ines is a citizen of Chile.", "Ines|is_a_citizen|Chile", kept},
		{"The kiosk consists of Qt.", "kiosk|consists|Qt", kept},
		{"The kiosk runs on Nomad.", "kiosk|runs on Nomad|Nomad", kept},
		{"Ines has a boat.", "Ines|has|boat", kept},
		{"Ines plays the oboe.", "Ines|plays|oboe", kept},
		{"Ines said Bo owns the kiosk.", "Ines|owns|kiosk", held},
		{"Ines owns a van that serves the kiosk.", "Ines|owns|kiosk", held},
		{"Ines moved the server to Porto.", "Ines|lives_in|Porto", held},
		{"Ines said Bo joined Brix.", "Ines|works_at|Brix", held},
		{"Ines wohnt in Porto.", "Ines|lives_in|Porto", held},
		{"The kiosk is owned by Ines.", "kiosk|owns|Ines", "other way round"},
		{"The kiosk depends on Qt.", "Qt|depends_on|kiosk", "other way round"},
		{"Ines finds calm in the garden.", "Ines|uses|calm", `does not say "uses"`},
		{"Ines knows that it is a trade.", "Ines|has|trade", `does not say "has"`},
		{"Ines and Bo went out.", "Ines|and|Bo", "no relation"},
		{"Ines thanked Bo.", "Ines|thanks|Bo", "conversation"},
		{"Ines feels grateful.", "Ines|feels|grateful", "conversation"},
	} {
		r := read(t, graph.Episode{Text: c.text}, true, claim(c.text, c.proposed))
		got := kept
		if len(r.Rejected) > 0 {
			got = r.Rejected[0].Reason
		} else if r.Claims[0].Doubtful {
			got = held
		}
		if !strings.Contains(got, c.want) {
			t.Errorf("%s %s: got %s, want %s", c.text, c.proposed, got, c.want)
		}
	}
}

func TestOnlyAnAssistantsAdviceIsRefused(t *testing.T) {
	for _, text := range []string{"Use Qt for the kiosk.", "One option: the kiosk uses Qt."} {
		for speaker, want := range map[string]int{graph.SpeakerAssistant: 0, graph.SpeakerUser: 1} {
			e := graph.Episode{Turns: []graph.Turn{{Speaker: speaker, Text: text}}}
			if r := read(t, e, false, claim(text, "kiosk|uses|Qt")); len(r.Claims) != want {
				t.Errorf("%s: %s gave %+v", speaker, text, r)
			}
		}
	}
}

func TestTypesAndImportance(t *testing.T) {
	for _, c := range []struct {
		text, proposed, types string
		importance            float64
	}{
		{"Actually, I live in Porto.", "I|lives_in|Porto", "person place", 0.9},
		{"Brix employs Ines.", "Brix|employs|Ines", "organization person", 0.5},
		{"We decided on Qt.", "we|uses|Qt", "system technology", 0.8},
		{"The kiosk team switched to cfg/a.toml.", "kiosk team|uses|cfg/a.toml", "organization file", 0.6},
		{"Kiosk is blocked by 4411.", "Kiosk|blocked_by|4411", " value", 0.3},
	} {
		got := read(t, graph.Episode{Text: c.text}, false, claim(c.text, c.proposed)).Claims[0]
		importance := 0.5
		if got.Importance != nil {
			importance = *got.Importance
		}
		if types := got.SubjectType + " " + got.ObjectType; types != c.types || importance != c.importance {
			t.Errorf("%s: got %q and %v", c.text, types, importance)
		}
	}
}

func TestTheRulesClaimsJoinAModels(t *testing.T) {
	const first, second = "Ines plays the oboe.", "The kiosk runs on Qt 6."
	model := fixed{model: true, claims: []graph.Claim{claim(first, "Ines|plays|oboe"), claim(second, "kiosk|uses|Qt")}}
	rules := fixed{claims: []graph.Claim{claim(second, "kiosk|runs_on|Qt 6")}}
	in := extract.Input{Episode: graph.Episode{Text: first + " " + second}}
	r, err := extract.Read(t.Context(), extract.WithRules(model, rules), in)
	if got := show(r.Claims); err != nil || !r.Model || got != "Ines|plays|oboe; kiosk|runs_on|Qt 6" {
		t.Errorf("got %s, %v", got, err)
	}
}
