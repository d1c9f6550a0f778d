package sqlite

import (
	"bytes"
	"errors"
	"os"
	"strconv"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func sample(t testing.TB) (file, wal []byte) {
	file, err := os.ReadFile("testdata/sample.db")
	wal, walErr := os.ReadFile("testdata/sample.db-wal")
	if err := errors.Join(err, walErr); err != nil {
		t.Fatal(err)
	}
	return file, wal
}

func rows(file, wal []byte) (all []Row, _ error) {
	db, err := Open(bytes.NewReader(file), wal)
	if err != nil {
		return nil, err
	}
	for row, err := range db.Rows("t") {
		if err != nil {
			return nil, err
		}
		all = append(all, row)
	}
	return all, nil
}

func TestRows(t *testing.T) {
	var all []Row
	for i := int64(1); i <= 60; i++ {
		n, words := strconv.FormatInt((1-2*(i%2))<<(i-1), 10), strings.Repeat("é", int(i*i/3+1))
		all = append(all, Row{"rowid": strconv.FormatInt(i, 10), "id": "", "n": n, "words": words})
	}
	fewer := append(all[:6:6], all[7:]...)
	logged := Row{"rowid": "1000", "id": "", "n": "0.5", "words": "", "late": "logged"}
	file, wal := sample(t)
	torn := bytes.Clone(wal)
	torn[len(torn)-1]++
	for name, c := range map[string]struct {
		wal  []byte
		want []Row
	}{
		"no log":       {nil, all},
		"a log":        {wal, append(fewer[:59:59], logged)},
		"a cut commit": {wal[:len(wal)-1], fewer},
		"a torn page":  {torn, fewer},
	} {
		got, err := rows(file, c.wal)
		if diff := cmp.Diff(c.want, got); err != nil || diff != "" {
			t.Errorf("%s: %v %s", name, err, diff)
		}
	}
	if _, err := rows(file[:len(file)/2], nil); !errors.Is(err, ErrDamaged) {
		t.Errorf("half a file: %v", err)
	}
}

func FuzzRows(f *testing.F) {
	file, wal := sample(f)
	f.Add(uint16(100), []byte{interior}, wal[:600])
	f.Add(uint16(520), []byte{0, 0, 0, 2}, []byte{})
	f.Fuzz(func(t *testing.T, at uint16, damage, wal []byte) {
		damaged := bytes.Clone(file)
		copy(damaged[int(at)%len(file):], damage)
		if all, _ := rows(damaged, wal); len(all) > len(file) {
			t.Errorf("%d rows from %d bytes", len(all), len(file))
		}
	})
}
