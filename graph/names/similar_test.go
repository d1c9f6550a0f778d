package names

import (
	"math/rand/v2"
	"testing"
)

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
		if pairs := Similar(pair[:]); len(pairs) > 0 {
			got = pairs[0].Likeness
		}
		if got != want {
			t.Errorf("Similar(%q) has likeness %d, want %d", pair, got, want)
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
		Similar(names)
	}
}
