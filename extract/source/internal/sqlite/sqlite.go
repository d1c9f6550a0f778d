// Package sqlite reads the rows of plain tables from an SQLite file, as https://sqlite.org/fileformat2.html lays it
// out. A whole engine would add 7 MB to the program, for an import that each user makes once.
package sqlite

import (
	"bytes"
	"encoding/binary"
	"errors"
	"io"
	"iter"
	"strconv"
)

// Magic begins every database.
const Magic = "SQLite format 3\x00"

const (
	headerBytes = 100
	maxDepth    = 20 // of a tree, as in SQLite
	interior    = 0x05
	leaf        = 0x0d
)

// ErrDamaged is also what reading a database gives while another program rearranges it.
var ErrDamaged = errors.New("the database is damaged or being written; stop the program that uses it, and try again")

var be = binary.BigEndian

// A DB is an open database. It takes no lock.
type DB struct {
	file     io.ReaderAt
	pageSize int
	usable   int               // bytes of a page
	logged   map[uint32][]byte // pages that the write-ahead log has newer
}

// Open reads a database, given the content of its "-wal" file if it has one.
func Open(file io.ReaderAt, wal []byte) (*DB, error) {
	header := make([]byte, headerBytes)
	if _, err := file.ReadAt(header, 0); err != nil || !bytes.HasPrefix(header, []byte(Magic)) {
		return nil, ErrDamaged
	}
	size := int(header[16])<<8 | int(header[17])<<16 // 1 stands for 65536
	if size < 512 || size&(size-1) != 0 {
		return nil, ErrDamaged
	}
	if be.Uint32(header[56:]) > 1 {
		return nil, errors.New("the database is in UTF-16, which is not read")
	}
	return &DB{file, size, size - int(header[20]), committed(wal, size)}, nil
}

// A Row has its values by column, as text. NULL, and a column that was added since the row was written, are empty.
type Row map[string]string

// Rows yields the rows of a table in the order of their ids, each with its "rowid". A missing table has none.
func (db *DB) Rows(table string) iter.Seq2[Row, error] {
	return func(yield func(Row, error) bool) {
		var root uint64
		var names []string
		err := db.scan(1, func(_ int64, v []string) bool { // type, name, table, root page, SQL
			if len(v) == 5 && v[0] == "table" && v[1] == table {
				root, _ = strconv.ParseUint(v[3], 10, 32) // 0 for a virtual table
				names = columns(v[4])
			}
			return root == 0
		})
		if err == nil && root != 0 {
			err = db.scan(uint32(root), func(id int64, values []string) bool {
				row := Row{"rowid": strconv.FormatInt(id, 10)}
				for i := range min(len(names), len(values)) {
					row[names[i]] = values[i]
				}
				return yield(row, nil)
			})
		}
		if err != nil {
			yield(nil, err)
		}
	}
}

// A walk is one pass over a table. It reads no page twice, so that damage cannot lead it in circles.
type walk struct {
	*DB
	seen  map[uint32]bool
	visit func(id int64, values []string) bool
}

var errStopped = errors.New("stopped")

func (db *DB) scan(root uint32, visit func(int64, []string) bool) error {
	if err := (walk{db, map[uint32]bool{}, visit}).tree(root, 0); !errors.Is(err, errStopped) {
		return err
	}
	return nil
}

func (w walk) page(n uint32) ([]byte, error) {
	if n == 0 || w.seen[n] {
		return nil, ErrDamaged
	}
	w.seen[n] = true
	page := w.logged[n]
	if page == nil {
		page = make([]byte, w.pageSize)
		if read, err := w.file.ReadAt(page, int64(n-1)*int64(w.pageSize)); read < len(page) {
			if errors.Is(err, io.EOF) {
				err = ErrDamaged
			}
			return nil, err
		}
	}
	return page[:w.usable], nil
}

func (w walk) tree(n uint32, depth int) error {
	page, err := w.page(n)
	if err != nil {
		return err
	}
	header := page
	if n == 1 {
		header = page[headerBytes:]
	}
	kind, cells, pointers := header[0], int(be.Uint16(header[3:])), header[8:]
	if kind == interior {
		pointers = header[12:]
	}
	if kind != interior && kind != leaf || 2*cells > len(pointers) || depth > maxDepth {
		return ErrDamaged
	}
	for i := 0; i < cells && err == nil; i++ {
		switch start := int(be.Uint16(pointers[2*i:])); {
		case start+4 > len(page):
			err = ErrDamaged
		case kind == interior:
			err = w.tree(be.Uint32(page[start:]), depth+1)
		default:
			err = w.row(page[start:])
		}
	}
	if err == nil && kind == interior {
		err = w.tree(be.Uint32(header[8:]), depth+1)
	}
	return err
}

// row visits the row in a cell, whose end may be on a chain of overflow pages.
func (w walk) row(cell []byte) error {
	size, cell := varint(cell)
	id, cell := varint(cell)
	local := w.localBytes(size)
	if size <= 0 || local > int64(len(cell)) || local < size && local+4 > int64(len(cell)) {
		return ErrDamaged
	}
	payload := cell[:local:local]
	for link := cell[local:]; int64(len(payload)) < size; {
		var err error
		if link, err = w.page(be.Uint32(link)); err != nil {
			return err
		}
		payload = append(payload, link[4:]...)
	}
	values, err := decodeRecord(payload[:size])
	if err == nil && !w.visit(id, values) {
		return errStopped
	}
	return err
}

// localBytes returns how much of a payload is in its cell.
func (db *DB) localBytes(size int64) int64 {
	usable := int64(db.usable)
	least, most := (usable-12)*32/255-23, usable-35
	if size <= most {
		return size
	}
	if rest := least + (size-least)%(usable-4); rest <= most {
		return rest
	}
	return least
}
