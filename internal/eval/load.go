package eval

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io/fs"
)

const maxLineBytes = 16 << 20

// load reads the first limit items of a file of JSON lines, or all if limit is 0, and refuses any that check does.
func load[T any](set fs.FS, name string, limit int, check func(T) error) ([]T, error) {
	file, err := set.Open(name)
	if err != nil {
		return nil, err
	}
	defer func() { _ = file.Close() }() // it was only read

	var items []T
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, maxLineBytes)
	for n := 1; (limit == 0 || len(items) < limit) && lines.Scan(); n++ {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\ufeff")))
		if len(line) == 0 {
			continue
		}
		var item T
		if err = json.Unmarshal(line, &item); err == nil {
			err = check(item)
		}
		if err != nil {
			return nil, fmt.Errorf("%s, line %d: %w", name, n, err)
		}
		items = append(items, item)
	}
	if err := lines.Err(); err != nil {
		return nil, fmt.Errorf("reading %s, whose lines may have %d MiB: %w", name, maxLineBytes>>20, err)
	}
	if len(items) == 0 {
		return nil, fmt.Errorf("%s is empty: give it one JSON object on each line", name)
	}
	return items, nil
}
