package extract

import (
	"cmp"
	"strings"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/vocab"
	"github.com/yore/yore/internal/lazy"
)

// The types of entity. A name that gives no evidence has none.
const (
	person       = "person"
	organization = "organization"
	placeType    = "place"
	system       = "system" // something that the user builds or runs
	technology   = "technology"
	file         = "file"
	value        = "value"
)

// signatures give the types of subject and object, for predicates in their canonical direction.
var signatures = []struct {
	predicates      wordList
	subject, object string
}{
	{"|lives_in|lives_at|born_in|died_in|grew_up_in|comes_from|citizen_of|visiting|travelling_to|", person, placeType},
	{"|works_at|volunteers_at|studies_at|graduated_from|teaches_at|plays_for|ceo_of|cto_of|", person, organization},
	{"|married_to|reports_to|mentors|lives_with|parent_of|sibling_of|friend_of|", person, person},
	{"|born_on|died_on|has_birthday|has_age|has_email|has_phone|has_timezone|", person, value},
	{"|works_as|studies|speaks|has_degree|has_pet|leads|feels|sick_with|allergic_to|", person, ""},
	{"|headquartered_in|", organization, placeType},
	{"|subsidiary_of|", organization, organization},
	{"|located_in|based_in|", "", placeType},
	{"|capital_of|", placeType, placeType},
	{"|listens_on|has_version|has_timeout|has_url|has_endpoint|has_default_branch|", system, value},
	{"|has_value|defaults_to|has_limit|has_deadline|costs|has_budget|released_on|expires_on|", "", value},
	{"|calls|connects_to|reads_from|writes_to|publishes_to|", system, system},
	{"|uses|does_not_use|", "", technology},
}

var (
	fileShape  = lazy.Regexp(`^(?:[~.]*/\S+|\S+/\S*\.\w+|\S+\.(?:go|py|rs|ts|md|json|toml|ya?ml|sql|sh|txt))$`)
	valueShape = lazy.Regexp(`^(?:[$€£v]?\d[\d.,:-]* ?(?:%|ms|s|[kKMG]i?B|seconds|minutes|days)?|\w+://\S+)$`)
)

// assignTypes fills in the types that the extractor left out. The shape of a name outranks the predicate's signature.
func assignTypes(c *graph.Claim, speaker string) {
	p := vocab.Lookup(c.Predicate)
	subject, object := signature(p)
	if p.Reversed {
		subject, object = object, subject
	}
	if c.Subject != "" {
		c.SubjectType = cmp.Or(c.SubjectType, typeByShape(c.Subject, speaker), subject)
	}
	c.ObjectType = cmp.Or(c.ObjectType, typeByShape(c.Object, speaker), object)
}

func signature(p vocab.Predicate) (subject, object string) {
	for _, s := range signatures {
		if s.predicates.has(p.Name) {
			return s.subject, s.object
		}
	}
	if p.Use {
		return system, technology
	}
	return "", ""
}

func typeByShape(name, speaker string) string {
	head := strings.ToLower(name[strings.LastIndexAny(name, " -")+1:])
	switch {
	case name == graph.SpeakerUser || name == speaker && speaker != graph.SpeakerAssistant:
		return person
	case name == graph.Project || wordList("|service|api|app|backend|frontend|pipeline|worker|").has(head):
		return system
	case wordList("|team|inc|inc.|ltd|llc|gmbh|corp|company|university|foundation|").has(head):
		return organization
	case valueShape().MatchString(name):
		return value
	case fileShape().MatchString(name):
		return file
	}
	return ""
}
