package bolt

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"runtime"
	"runtime/debug"
	"strconv"
	"strings"
	"syscall"

	"go.etcd.io/bbolt"
	bbolterrors "go.etcd.io/bbolt/errors"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/atomicfile"
)

// FormatVersion is the version of the file's layout.
const FormatVersion = 2

const pageSize = 4096

var formatKey = []byte("yore format")

// open calls use with the opened file. A damaged file makes bbolt panic or fault, which open turns into an error.
func (s *Store) open(readOnly bool, use func(*bbolt.DB, *os.File) error) (err error) {
	var (
		db   *bbolt.DB
		file *os.File
	)
	if !readOnly {
		db, file = s.parking.resume(s.path)
	}
	resumed, parked := db != nil, false
	if !readOnly && !resumed {
		// Opening to write trusts the file, and may change it, so look first.
		look := func(db *bbolt.DB, _ *os.File) error { imageOf(db).verifyFreelist(); return nil }
		if err := s.open(true, look); err != nil {
			return err
		}
	}
	defer debug.SetPanicOnFault(debug.SetPanicOnFault(true))
	defer func() {
		if cause := recover(); cause != nil {
			if !isDamage(cause) {
				panic(cause)
			}
			_ = file.Close() // bbolt leaks it, and its lock, when it panics while opening
			err = fmt.Errorf("%w: %v", graph.ErrCorrupt, cause)
		}
		if errors.Is(err, graph.ErrCorrupt) {
			err = fmt.Errorf("%s: %w; %s", s.path, err, wayOut)
		}
	}()
	options := s.options(readOnly)
	options.OpenFile = func(name string, flag int, mode os.FileMode) (_ *os.File, err error) {
		file, err = os.OpenFile(name, flag&^os.O_CREATE, mode)
		return file, err
	}
	if !resumed {
		if db, err = bbolt.Open(s.path, 0o600, options); err != nil {
			return s.cannotOpen(err, readOnly)
		}
	}
	defer func() {
		if !parked {
			err = cmp.Or(err, db.Close())
		}
	}()
	db.AllocSize = 64 << 10 // by default a file with a large map grows by 16 MB at a time
	if readOnly || resumed {
		if err := db.View(func(btx *bbolt.Tx) error { return s.recognise(btx, file) }); err != nil {
			return err
		}
	}
	if resumed {
		imageOf(db).verifyFreelist()
	}
	if err = use(db, file); err == nil && !readOnly {
		imageOf(db).writeSeal(file)
		parked = s.parking.park(db, file)
	}
	return err
}

func (s *Store) options(readOnly bool) *bbolt.Options {
	options := &bbolt.Options{
		ReadOnly: readOnly, Timeout: patience, NoSync: s.scratch, NoStatistics: readOnly, PageSize: pageSize,
	}
	if info, err := os.Stat(s.path); err == nil && !readOnly && runtime.GOOS != "windows" {
		// Growing the map copies every dirty page. On Windows it would grow the file as well.
		options.InitialMmapSize = int(info.Size()) + 64<<20
	}
	return options
}

func (s *Store) cannotOpen(err error, readOnly bool) error {
	var system syscall.Errno // from opening the file, locking it or mapping it
	switch {
	case errors.Is(err, bbolterrors.ErrTimeout):
		return fmt.Errorf("%s: %w: another program has it open", s.path, graph.ErrBusy)
	case errors.Is(err, bbolterrors.ErrChecksum):
		return fmt.Errorf("%w: both of its headers fail their checksums", graph.ErrCorrupt)
	case !readOnly:
		return s.cannotWrite(err)
	case errors.Is(err, fs.ErrPermission):
		return fmt.Errorf("cannot open the store: %w", err)
	case errors.As(err, &system) || strings.HasPrefix(err.Error(), "madvise"): // which bbolt does not wrap
		return fmt.Errorf("the system cannot open, lock or map %s: %w; that is no sign of damage: "+
			"keep the store on a local disk, and check ulimit -v and -n", s.path, err)
	}
	return s.notAStore()
}

func (s *Store) notAStore() error {
	return fmt.Errorf("%s: %w, or damaged at its start; it was left alone: name another file, or %s",
		s.path, graph.ErrNotAStore, wayOut)
}

// recognise checks that the file is whole, and a store that this version can read.
func (s *Store) recognise(btx *bbolt.Tx, file *os.File) error {
	info, err := file.Stat()
	if err != nil {
		return err
	}
	if info.Size() < btx.Size() {
		return fmt.Errorf("%w: it is cut short, at %d of %d bytes", graph.ErrCorrupt, info.Size(), btx.Size())
	}
	if btx.DB().Info().PageSize != pageSize {
		return s.notAStore()
	}
	im := imageOf(btx.DB())
	meta := im.tree(tableNames[metaTable])
	if meta == nil {
		return s.notAStore()
	}
	format := meta.from(formatKey)
	version, err := strconv.Atoi(string(format.value))
	if err != nil || version < 1 || !bytes.Equal(format.key, formatKey) {
		return s.notAStore()
	}
	im.verifyDirectory() // it holds the version, so a flipped bit is not taken for a newer one
	if version > FormatVersion {
		return fmt.Errorf("%s: %w (format %d; this one reads %d): upgrade yore",
			s.path, graph.ErrNewerStore, version, FormatVersion)
	}
	return nil
}

// create makes an empty store under another name and then renames it, so that no half-made store is ever seen.
func (s *Store) create() error {
	draft := s.path + ".new"
	if err := removeIfPresent(draft); err != nil {
		return err
	}
	if err := s.layOut(draft); err != nil {
		return errors.Join(err, removeIfPresent(draft))
	}
	return atomicfile.Install(draft, s.path)
}

// layOut makes an empty store in a file that is missing or empty.
func (s *Store) layOut(path string) error {
	db, err := bbolt.Open(path, 0o600, s.options(false))
	if err != nil {
		return err
	}
	db.AllocSize = 0
	err = db.Update(func(btx *bbolt.Tx) error {
		for _, name := range tableNames {
			if _, err := btx.CreateBucket(name); err != nil {
				return err
			}
		}
		return btx.Bucket(tableNames[metaTable]).Put(formatKey, []byte(strconv.Itoa(FormatVersion)))
	})
	return cmp.Or(err, db.Close())
}

func removeIfPresent(path string) error {
	if err := os.Remove(path); !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	return nil
}

func isReadOnly(err error) bool {
	return errors.Is(err, fs.ErrPermission) || errors.Is(err, syscall.EROFS)
}
