package spill

import (
	"bufio"
	"cmp"
	"context"
	"encoding/binary"
	"errors"
	"io"
	"iter"
	"slices"
	"strings"
)

const (
	runBytes    = 16 << 20 // of rows that are sorted in memory
	rowOverhead = 48
)

// A Row is a value under the key that it is sorted by.
type Row struct{ Key, Value string }

// A Sorter orders rows by key, and those with one key by arrival. Its zero value is empty, and it must be closed.
//
// It remembers the first error, which [Sorter.Sorted] also yields.
type Sorter struct {
	rows  []arrival
	added int64
	bytes int
	limit int // runBytes, unless a test says otherwise
	runs  []*Buffer
	err   error
}

type arrival struct {
	Row
	place int
}

// Add adds a row.
func (s *Sorter) Add(key, value string) error {
	if s.err != nil {
		return s.err
	}
	s.rows, s.added = append(s.rows, arrival{Row{key, value}, len(s.rows)}), s.added+1
	if s.bytes += len(key) + len(value) + rowOverhead; s.bytes >= cmp.Or(s.limit, runBytes) {
		s.err = s.spill()
	}
	return s.err
}

func (a arrival) compare(b arrival) int {
	return cmp.Or(strings.Compare(a.Key, b.Key), a.place-b.place)
}

// spill moves the rows in memory to a sorted run.
func (s *Sorter) spill() error {
	slices.SortFunc(s.rows, arrival.compare)
	run := &Buffer{}
	s.runs = append(s.runs, run)
	var data []byte
	for _, row := range s.rows {
		data = appendField(appendField(data[:0], row.Key), row.Value)
		if _, err := run.Write(data); err != nil {
			return err
		}
	}
	clear(s.rows)
	s.rows, s.bytes = s.rows[:0], 0
	return nil
}

// A cursor stands at the next row of a run, whose number is the row's place.
type cursor struct {
	arrival
	next func() (Row, error)
}

// Sorted yields the rows in order, until ctx is done.
func (s *Sorter) Sorted(ctx context.Context) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		if err := s.merge(ctx, func(row Row) bool { return yield(row, nil) }); err != nil {
			yield(Row{}, err)
		}
	}
}

// Groups yields the rows of each key together, in order. The slice is used again for the next key.
func (s *Sorter) Groups(ctx context.Context) iter.Seq2[[]Row, error] {
	return func(yield func([]Row, error) bool) {
		var group []Row
		for row, err := range s.Sorted(ctx) {
			if err != nil {
				yield(nil, err)
				return
			}
			if len(group) > 0 && group[0].Key != row.Key {
				if !yield(group, nil) {
					return
				}
				group = group[:0]
			}
			group = append(group, row)
		}
		if len(group) > 0 {
			yield(group, nil)
		}
	}
}

func (s *Sorter) merge(ctx context.Context, yield func(Row) bool) error {
	var queue []*cursor // the least row last
	advance := func(c *cursor) (err error) {
		if c.Row, err = c.next(); err == nil {
			at, _ := slices.BinarySearchFunc(queue, c, func(a, b *cursor) int { return b.compare(a.arrival) })
			queue = slices.Insert(queue, at, c)
		} else if errors.Is(err, io.EOF) {
			return nil
		}
		return err
	}
	sources, err := s.sources()
	for i := 0; err == nil && i < len(sources); i++ {
		err = advance(&cursor{arrival{place: i}, sources[i]})
	}
	for err == nil && len(queue) > 0 {
		c := queue[len(queue)-1]
		if err = ctx.Err(); err != nil || !yield(c.Row) {
			break
		}
		queue = queue[:len(queue)-1]
		err = advance(c)
	}
	return err
}

// sources returns a reader for each run, and last one for the rows in memory.
func (s *Sorter) sources() (sources []func() (Row, error), _ error) {
	for _, run := range s.runs {
		r, err := run.Reader()
		if err != nil {
			return nil, err
		}
		in := bufio.NewReaderSize(r, 32<<10)
		sources = append(sources, func() (row Row, err error) {
			if row.Key, err = readField(in); err == nil {
				row.Value, err = readField(in)
			}
			return row, err
		})
	}
	slices.SortFunc(s.rows, arrival.compare)
	rest := s.rows
	return append(sources, func() (row Row, _ error) {
		if len(rest) == 0 {
			return row, io.EOF
		}
		row, rest = rest[0].Row, rest[1:]
		return row, nil
	}), s.err
}

func readField(in *bufio.Reader) (string, error) {
	n, err := binary.ReadUvarint(in)
	if err != nil {
		return "", err
	}
	field := make([]byte, n)
	_, err = io.ReadFull(in, field)
	return string(field), err
}

// Close empties s.
func (s *Sorter) Close() {
	for _, run := range s.runs {
		run.Close()
	}
	*s = Sorter{}
}

// Len returns how many rows were added.
func (s *Sorter) Len() int64 { return s.added }
