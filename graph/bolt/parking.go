package bolt

import (
	"bytes"
	"os"
	"sync"
	"time"

	"go.etcd.io/bbolt"
)

const (
	parkPages = 256 // a write of so many pages is taken for a part of a bulk write
	parkTime  = 250 * time.Millisecond
)

// A parking keeps the file open, but unlocked, between the commits of a bulk write. Mapping a large store afresh would
// cost each of them a page fault for nearly every row.
type parking struct {
	mu     sync.Mutex
	parked *parked
}

type parked struct {
	db      *bbolt.DB
	file    *os.File
	info    os.FileInfo
	headers []byte
	expiry  *time.Timer
}

// park takes over db after a commit, if that is worthwhile and possible.
func (p *parking) park(db *bbolt.DB, file *os.File) bool {
	if stats := db.Stats(); stats.TxStats.GetPageCount() < parkPages {
		return false
	}
	info, err := file.Stat()
	headers := readHeaders(file)
	if err != nil || headers == nil || !unlockFile(file) {
		return false
	}
	p.swap(&parked{db, file, info, headers, time.AfterFunc(parkTime, p.clear)}).close()
	return true
}

// resume returns the parked file, locked again, if it is still the one at path and nobody has written to it since.
// Otherwise bbolt's list of free pages would be stale.
func (p *parking) resume(path string) (*bbolt.DB, *os.File) {
	h := p.swap(nil)
	if h == nil {
		return nil, nil
	}
	info, err := os.Stat(path)
	if err == nil && os.SameFile(info, h.info) && info.Size() == h.info.Size() && info.Mode() == h.info.Mode() &&
		relockFile(h.file) && bytes.Equal(readHeaders(h.file), h.headers) {
		return h.db, h.file
	}
	h.close()
	return nil, nil
}

func (p *parking) clear() { p.swap(nil).close() }

func (p *parking) swap(next *parked) (old *parked) {
	p.mu.Lock()
	defer p.mu.Unlock()
	old, p.parked = p.parked, next
	if old != nil {
		old.expiry.Stop()
	}
	return old
}

func (h *parked) close() {
	if h != nil {
		_ = h.db.Close() // all that it wrote is committed
	}
}

func readHeaders(file *os.File) []byte {
	headers := make([]byte, headerPages*pageSize)
	if _, err := file.ReadAt(headers, 0); err != nil {
		return nil
	}
	return headers
}
