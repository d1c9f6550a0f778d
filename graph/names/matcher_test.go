package names

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"
)

func pairsOf(t testing.TB, names ...string) (pairs []Pair) {
	var m Matcher
	defer m.Close()
	for i, name := range names {
		m.Add(Entry{strconv.Itoa(i), name})
	}
	for pair, err := range m.Pairs(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		pairs = append(pairs, pair)
	}
	return pairs
}

func TestAPairComesOnceWithItsStrongestLikeness(t *testing.T) {
	got := pairsOf(t, "invoices", "ledger", "invoice") // a plural, and one letter apart
	if want := []Pair{{Entry{"0", "invoices"}, Entry{"2", "invoice"}, Plural}}; !slices.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestANamingSchemeIsNoAccident(t *testing.T) {
	var names []string
	for i := range maxBlock + 1 {
		names = append(names, "worker"+string(rune('a'+i)))
	}
	if got, want := len(pairsOf(t, names[1:]...)), maxBlock*(maxBlock-1)/2; got != want {
		t.Errorf("%d names give %d pairs, want %d", maxBlock, got, want)
	}
	if got := pairsOf(t, names...); len(got) > 0 {
		t.Errorf("%d names give %v", len(names), got)
	}
}

func TestSimilar(t *testing.T) {
	for pair, want := range map[[2]string]Likeness{
		{"AuthService", "auth service"}: Spacing, {"data lake", "datalake"}: Spacing,
		{"invoice", "Invoices"}: Plural, {"retry policy", "retry policies"}: Plural,
		{"Kubernetes", "Kuberentes"}: Typo, {"Grafana", "Grafanna"}: Typo, {"Zürich", "Zurich"}: Typo,
		{"CDN", "content delivery network"}: Initialism, {"Noor", "Noor Haddad"}: FirstName,

		{"C", "C++"}: 0, {"shard-07", "shard-08"}: 0, {"Java 1 10", "Java 11 0"}: 0, {"React", "Preact"}: 0,
		{"worker a", "worker b"}: 0, {"Noor Haddad", "Noor Lind"}: 0, {"Python", "Python 3"}: 0,
		{"GitHub", "GitHub Actions"}: 0, {"", "\xff"}: 0, {"ab\xff\xffcdef", "x"}: 0,
	} {
		var got Likeness
		if pairs := pairsOf(t, pair[:]...); len(pairs) > 0 {
			got = pairs[0].Likeness
		}
		if got != want {
			t.Errorf("%q have likeness %d, want %d", pair, got, want)
		}
	}
}

func BenchmarkSimilar(b *testing.B) {
	random, names := rand.New(rand.NewPCG(1, 2)), make([]string, 100_000)
	for i := range names {
		name := make([]byte, 14)
		for j := range name {
			name[j] = byte('a' + random.IntN(26))
		}
		name[7] = ' '
		names[i] = string(name)
	}
	for b.Loop() {
		pairsOf(b, names...)
	}
}
