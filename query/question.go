package query

import (
	"cmp"
	"math"
	"math/bits"
	"slices"
	"strings"
	"sync"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/internal/text"
)

const (
	maxTerms     = 64  // as many as a termSet holds; a longer question keeps its rarest
	maxTermsRead = 512 // distinct terms looked up
	maxTypos     = 2   // a question with more words that the store has not seen is about something new
	priorDocs    = 10  // keeps the weights of a nearly empty store in proportion
	minKnown     = 0.1 // the share of a question's weight that the store must have seen for keywords to count
)

// framing makes a question of the words around it, and is not looked for in the answer.
var framing = pattern(`\bhow (many|much|often|come)\b|\b(kind|sort|type)s? of\b`)

// kin are groups of words that ask for each other though their stems differ, most of them as a word and its short form.
var kin = sync.OnceValue(func() map[string][]string {
	kin := map[string][]string{}
	for group := range strings.FieldsSeq(`decide,decision,choose fix,solve,resolve remove,delete
		application,app argument,arg authentication,auth configuration,config database,db dependency,dep directory,dir
		documentation,docs environment,env image,img initialize,initialise,init kubernetes,k8s latitude,lat longitude,lon
		library,lib maximum,max minimum,min message,msg package,pkg parameter,param performance,perf postgresql,postgres
		repository,repo specification,spec statistics,stats synchronize,synchronise,sync temporary,temp,tmp`) {
		terms := distinct(text.Terms(group))
		for _, term := range terms {
			kin[term] = terms
		}
	}
	return kin
})

// A question is a query's terms, weighed by how rare they are in the store.
type question struct {
	terms      []graph.Term // those that the store has seen come first
	known      int          // how many of them there are
	forms      []graph.Term // under which the index has those
	places     map[string]int
	finder     *text.Finder
	rarest     float64 // the weight of a term seen once
	meanLength map[graph.Kind]float64
}

// A termSet has a bit for each term of the question.
type termSet uint64

func firstTerms(n int) termSet { return 1<<n - 1 }

// A word is a term of the query, and the forms that count as that term.
type word struct {
	forms     []string // the term comes first
	spelled   string   // as it was typed, if it is all letters
	frequency int
}

func wordsOf(query string) []word {
	spelled, language := map[string]string{}, text.LanguageOf(query)
	for field := range strings.FieldsFuncSeq(query, isGap) {
		if plain, ok := text.PlainWord(field); ok {
			if terms := text.Terms(plain); len(terms) == 1 {
				spelled[terms[0]] = plain
			}
		}
	}
	var words []word
	for _, term := range distinct(text.Terms(query)) {
		w := word{forms: []string{term}, spelled: spelled[term]}
		if w.spelled != "" && len(words) < maxTerms {
			w.forms = append(w.forms, text.ForeignStems(w.spelled)...)
		}
		w.forms = append(w.forms, kin()[term]...)
		if len(words) < maxTermsRead && (len(spelled) == 1 || !language.IsStopWord(w.spelled)) {
			words = append(words, w)
		}
	}
	return words
}

func isGap(r rune) bool { return r <= ' ' || r == '\'' || r == '’' }

func (s *search) readQuestion() error {
	words := wordsOf(framing().ReplaceAllString(s.when.topic, " "))
	q := &question{places: map[string]int{}, meanLength: map[graph.Kind]float64{}}
	var forms []string
	for _, w := range words {
		forms = append(forms, w.forms...)
	}
	frequency := map[string]int{}
	docs, err := q.count(s.snapshot, forms, frequency)
	if err != nil {
		return err
	}
	if _, err := q.count(s.snapshot, respell(words, frequency, s.uses(Typos)), frequency); err != nil {
		return err
	}
	q.weigh(words, frequency, docs)
	if s.question = q; asksCount().MatchString(s.Query) {
		s.counted = q.in(asksCount().FindStringSubmatch(s.Query)[1])
	}
	return nil
}

// count adds to frequency how many documents have each form, and returns how many there are in all.
func (q *question) count(snapshot *read.Snapshot, forms []string, frequency map[string]int) (int, error) {
	forms = slices.DeleteFunc(distinct(forms), func(form string) bool { return frequency[form] > 0 })
	docs := priorDocs
	kinds := []graph.Kind{graph.KindPassage, graph.KindFact}
	each, err := read.Gather(snapshot, kinds, func(kind graph.Kind) ([]graph.TermStats, error) {
		stats, err := snapshot.TermStats(kind, forms)
		return []graph.TermStats{stats}, err
	})
	if err != nil {
		return 0, err
	}
	for place, stats := range each {
		docs += stats.Docs
		q.meanLength[kinds[place]] = max(stats.MeanLength, 1)
		for i, n := range stats.Frequency {
			frequency[forms[i]] += n
		}
	}
	return docs, nil
}

// respell gives the words that the store has not seen their roots, and the forms of which they may be typos. It
// returns those.
func respell(words []word, frequency map[string]int, typos bool) (forms []string) {
	var unseen []*word
	for i, w := range words {
		if w.spelled != "" && !slices.ContainsFunc(w.forms, func(form string) bool { return frequency[form] > 0 }) {
			unseen = append(unseen, &words[i])
		}
	}
	for _, w := range unseen {
		meant := text.Roots(w.spelled)
		if typos && len(unseen) <= maxTypos {
			meant = append(meant, text.Respellings(w.spelled)...)
		}
		w.forms, forms = append(w.forms, meant...), append(forms, meant...)
	}
	return forms
}

func (q *question) weigh(words []word, frequency map[string]int, docs int) {
	q.rarest = idf(1, docs)
	for i := range words {
		for _, form := range words[i].forms {
			words[i].frequency = max(words[i].frequency, frequency[form])
		}
	}
	slices.SortStableFunc(words, func(a, b word) int { // the unseen wrap round to the end
		return cmp.Compare(uint(a.frequency-1), uint(b.frequency-1))
	})
	for _, w := range words {
		_, kindred := q.places[w.forms[0]]
		if kindred || len(q.terms) == maxTerms {
			continue
		}
		weight := idf(max(w.frequency, 1), docs)
		for i, form := range w.forms {
			if _, taken := q.places[form]; !taken && frequency[form] > 0 {
				q.places[form], q.forms = len(q.terms), append(q.forms, graph.Term{Text: form, Weight: weight})
			} else if i == 0 {
				q.places[form] = len(q.terms)
			}
		}
		if q.terms = append(q.terms, graph.Term{Text: w.forms[0], Weight: weight}); w.frequency > 0 {
			q.known++
		}
	}
	q.finder = text.NewFinder(q.places)
}

// fold turns the counts of hits from those of forms into those of terms.
func (q *question) fold(hits []graph.Hit) []graph.Hit {
	for i, hit := range hits {
		hits[i].Counts = make([]int, q.known)
		for j, form := range q.forms {
			count := &hits[i].Counts[q.places[form.Text]]
			*count = max(*count, hit.Counts[j])
		}
	}
	return hits
}

func idf(frequency, docs int) float64 {
	return math.Log(1 + (float64(max(docs-frequency, 0))+0.5)/(float64(frequency)+0.5))
}

// in returns the terms of the question that s holds.
func (q *question) in(s string) termSet {
	var set termSet
	q.finder.Find(s, func(i int) { set |= 1 << i })
	return set
}

func (q *question) all() termSet { return firstTerms(len(q.terms)) }

func (q *question) weight(set termSet) float64 { return set.weight(q.terms) }

func (set termSet) weight(terms []graph.Term) float64 {
	sum := 0.0
	for ; set != 0; set &= set - 1 {
		sum += terms[bits.TrailingZeros64(uint64(set))].Weight
	}
	return sum
}

// coverage returns the share of the question that set accounts for, leaving aside words that nothing could match.
func (q *question) coverage(set termSet) float64 {
	whole := q.weight(set | firstTerms(q.known))
	if whole == 0 {
		return 1
	}
	return q.weight(set) / whole
}

// isFamiliar reports whether the store has seen more of the question than a commonplace word.
func (q *question) isFamiliar() bool {
	return q.known > 0 && q.weight(firstTerms(q.known)) >= minKnown*min(q.weight(q.all()), 4*q.rarest)
}

// distinct returns the first of each value, in order.
func distinct[T comparable](values []T) []T {
	seen := make(map[T]bool, len(values))
	return slices.DeleteFunc(values, func(v T) bool {
		repeated := seen[v]
		seen[v] = true
		return repeated
	})
}
