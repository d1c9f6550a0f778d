package spill

import (
	"bytes"
	"context"
	"errors"
	"io"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"
)

func tempIn(t *testing.T, dir string) {
	t.Setenv("TMPDIR", dir)
	t.Setenv("TMP", dir)
}

func TestBufferLeavesNoText(t *testing.T) {
	dir := t.TempDir()
	tempIn(t, dir)
	var b Buffer
	want := bytes.Repeat([]byte("a secret\n"), bufferBytes/2)
	for piece := range slices.Chunk(want, 1000) {
		if _, err := b.Write(piece); err != nil {
			t.Fatal(err)
		}
	}
	stored, err := io.ReadAll(io.NewSectionReader(b.file, 0, b.size))
	if err != nil || len(stored) < len(want)-bufferBytes || bytes.Contains(stored, []byte("secret")) {
		t.Errorf("the file has %d bytes, or is plain text: %v", len(stored), err)
	}
	var got bytes.Buffer
	if _, err := b.WriteTo(&got); err != nil || !bytes.Equal(got.Bytes(), want) {
		t.Errorf("read %d bytes of %d: %v", got.Len(), len(want), err)
	}
	b.Close()
	if left, _ := os.ReadDir(dir); len(left) > 0 {
		t.Errorf("left %v", left)
	}
}

func TestSorterIsStableAtAnyRunSize(t *testing.T) {
	for _, limit := range []int{1, 1000, 4 * bufferBytes, 0} {
		random, s := rand.New(rand.NewPCG(1, 2)), Sorter{limit: limit}
		pick := func() string { return []string{"", "a", "a\x00", "a\x00\x00", "\xff", "ab"}[random.IntN(6)] }
		var want, got [][]string
		for i := range 3000 {
			row := []string{pick(), Int(random.Int64N(5) - 2), pick(), strconv.Itoa(i), strings.Repeat("x", i)}
			if want = append(want, row); s.Add(Key(row[:3]...), Pack(row...)) != nil {
				t.Fatal(s.err)
			}
		}
		slices.SortStableFunc(want, func(a, b []string) int { return slices.Compare(a[:3], b[:3]) })
		for row, err := range s.Sorted(t.Context()) {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, Unpack(row.Value))
		}
		if s.Close(); !slices.EqualFunc(got, want, slices.Equal) {
			t.Errorf("runs of %d bytes give another order", limit)
		}
	}
}

func TestIntKeepsOrder(t *testing.T) {
	numbers := []int64{-1 << 63, -256, -1, 0, 1, 256, 1<<63 - 1}
	for i, n := range numbers {
		if ParseInt(Int(n)) != n || i > 0 && Int(numbers[i-1]) >= Int(n) {
			t.Errorf("%d is %q", n, Int(n))
		}
	}
}

func TestSorterFailsRatherThanFallShort(t *testing.T) {
	tempIn(t, filepath.Join(t.TempDir(), "missing"))
	cancelled, cancel := context.WithCancel(t.Context())
	cancel()
	for size, want := range map[int]error{1: context.Canceled, bufferBytes: os.ErrNotExist} {
		s := Sorter{limit: 1}
		_ = s.Add("key", strings.Repeat("x", size))
		var got error
		for _, got = range s.Sorted(cancelled) {
			break
		}
		if !errors.Is(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
	}
}

func TestGroupsSpanRuns(t *testing.T) {
	s := Sorter{limit: 2 * rowOverhead}
	defer s.Close()
	for i, key := range []string{"b", "a", "b", "c", "a", "b"} {
		_ = s.Add(key, strconv.Itoa(i))
	}
	var got [][]Row
	for rows, err := range s.Groups(t.Context()) {
		if err != nil {
			t.Fatal(err)
		}
		got = append(got, slices.Clone(rows))
	}
	want := [][]Row{{{"a", "1"}, {"a", "4"}}, {{"b", "0"}, {"b", "2"}, {"b", "5"}}, {{"c", "3"}}}
	if !slices.EqualFunc(got, want, slices.Equal) {
		t.Errorf("got %v, want %v", got, want)
	}
}
