package vocab

import (
	_ "embed" // for predicates.txt
	"fmt"
	"slices"
	"strconv"
	"strings"
	"sync"
	"time"
)

//go:embed predicates.txt
var source string

type table struct {
	entries []Entry
	words   map[string]Predicate // by name, synonym and inverse
}

var builtIn = sync.OnceValue(func() *table {
	t, err := parse(source)
	if err != nil {
		panic(err) // the file is embedded, and the tests read it
	}
	return t
})

var builtInCues = sync.OnceValue(func() map[string][]string {
	cues := map[string][]string{}
	for _, e := range builtIn().entries {
		cues[e.Name] = contentWords(slices.Concat([]string{e.Name}, e.Synonyms, e.Inverses))
	}
	return cues
})

func parse(text string) (*table, error) {
	t := &table{words: make(map[string]Predicate, len(text)/12)}
	for line := range strings.Lines(text) {
		if line = strings.TrimSpace(line); line == "" || line[0] == '#' {
			continue
		}
		e, err := parseEntry(line)
		if err == nil {
			err = t.add(e)
		}
		if err != nil {
			return nil, fmt.Errorf("predicates.txt: %q: %w", line, err)
		}
	}
	return t, nil
}

func parseEntry(line string) (Entry, error) {
	line, inverses, _ := strings.Cut(line, "<")
	line, synonyms, _ := strings.Cut(line, "=")
	name, traits, _ := strings.Cut(line, " ")
	e := Entry{Predicate{Name: name, Known: true}, strings.Fields(synonyms), strings.Fields(inverses)}
	if len(e.Inverses) > 0 {
		e.Inverse = e.Inverses[0]
	}
	for trait := range strings.FieldsSeq(traits) {
		switch trait {
		case "single":
			e.Single = true
		case "inverse-single":
			e.InverseSingle = true
		case "use":
			e.Use = true
		case "alias":
			e.Alias = true
		default:
			days, err := strconv.Atoi(strings.TrimSuffix(trait, "d"))
			if err != nil {
				return e, fmt.Errorf("unknown trait %q", trait)
			}
			e.TTL = time.Duration(days) * 24 * time.Hour
		}
	}
	return e, nil
}

func (t *table) add(e Entry) error {
	for i, word := range slices.Concat([]string{e.Name}, e.Synonyms, e.Inverses) {
		if other, taken := t.words[word]; taken {
			return fmt.Errorf("%s already stands for %s", word, other.Name)
		}
		p := e.Predicate
		p.Reversed = i > len(e.Synonyms)
		t.words[word] = p
	}
	t.entries = append(t.entries, e)
	return nil
}
