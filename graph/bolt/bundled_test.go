package bolt

import (
	"bytes"
	"encoding/binary"
	"iter"
	"maps"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/yore/yore/graph"
)

// Keys are short and drawn from three letters, so that many are prefixes of others. Some values fill several pages.
func TestABundledTableActsLikeAMap(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	word := func(most int) string {
		letters := make([]byte, 1+random.IntN(most))
		for i := range letters {
			letters[i] = "\x00a\xfe"[random.IntN(3)]
		}
		return string(letters)
	}
	s, want := newStore(t), map[string]string{}
	compare := func(b *bundled) {
		sorted := slices.Sorted(maps.Keys(want))
		for range 20 {
			prefix := word(3)[1:]
			edge := prefix + word(5)[1:]
			var from, before []string
			for _, k := range sorted {
				if strings.HasPrefix(k, prefix) && k >= edge {
					from = append(from, k+"="+want[k])
				} else if strings.HasPrefix(k, prefix) {
					before = append(before, k+"="+want[k])
				}
			}
			slices.Reverse(before)
			if got := listRows(b.from(key(prefix), key(edge))); !slices.Equal(got, from) {
				t.Fatalf("%d rows from %q within %q, want %d", len(got), edge, prefix, len(from))
			}
			if got := listRows(b.before(key(prefix), key(edge))); !slices.Equal(got, before) {
				t.Fatalf("%d rows before %q within %q, want %d", len(got), edge, prefix, len(before))
			}
			if got := b.get(key(edge)); string(got) != want[edge] {
				t.Fatalf("%q holds %.20q, want %.20q", edge, got, want[edge])
			}
		}
	}
	for round := range 60 {
		ok(t, s.Update(t.Context(), func(w graph.Writer) error {
			b := w.(*tx).bundled(entityTable)
			for range 3 {
				var changes []row
				for range random.IntN(100) {
					k, value := word(7), bytes.Repeat([]byte{byte(round)}, 1+random.IntN(60)+random.IntN(200)/199*9000)
					changes, want[k] = append(changes, row{[]byte(k), value}), string(value)
				}
				gone := word(4)[1:] // at times every row
				for k := range want {
					if round%3 == 0 && strings.HasPrefix(k, gone) {
						changes = append(changes, row{key: []byte(k)})
						delete(want, k)
					}
				}
				b.put(changes...)
				compare(b)
			}
			return nil
		}))
		ok(t, s.View(t.Context(), func(r graph.Reader) error { compare(r.(*tx).bundled(entityTable)); return nil }))
	}
	ok(t, s.Verify(t.Context()))
}

func listRows(rows iter.Seq2[[]byte, []byte]) (listed []string) {
	for k, value := range rows {
		listed = append(listed, string(k)+"="+string(value))
	}
	return listed
}

// FuzzBundle stands for the damage that a checksum lets through.
func FuzzBundle(f *testing.F) {
	var sound bundler
	for _, k := range []string{"a", "ab", "abc", "b"} {
		sound.add([]byte(k), bytes.Repeat([]byte(k), 200))
	}
	f.Add([]byte(sound.bundle), []byte("ab"))
	f.Add(append(binary.AppendUvarint([]byte{0, 1, 0, 'a'}, 1<<63), 0, 0), []byte{}) // it shares too much
	f.Add(append([]byte(sound.bundle), 1, 0, 0), []byte("a"))                        // a key comes twice
	f.Add([]byte(slices.Concat(sound.bundle, sound.bundle)), []byte("a"))
	f.Fuzz(func(_ *testing.T, data, k []byte) {
		defer func() {
			if cause := recover(); cause != nil && !isDamage(cause) {
				panic(cause)
			}
		}()
		listRows(bundle(data).from(k))
		var merged bundler
		merged.merge(data, []row{{k, make([]byte, bundleBytes)}})
		merged.take().cut(lastBound)
	})
}
