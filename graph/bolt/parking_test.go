package bolt

import (
	"bytes"
	"os"
	"testing"
	"testing/synctest"
	"time"

	"github.com/yore/yore/graph"
)

// appendPages adds records of about a page each to the log, and returns how many it then has.
func appendPages(t *testing.T, s *Store, n int) (total uint64) {
	t.Helper()
	ok(t, s.Update(t.Context(), func(w graph.Writer) error {
		head, _ := w.Head()
		records := make([]graph.Record, n)
		for i := range records {
			head.Seq++
			records[i] = graph.Record{Seq: head.Seq, Body: bytes.Repeat([]byte{'x'}, pageSize)}
		}
		total = head.Seq
		ok(t, w.PutHead(head))
		return w.Append(records)
	}))
	return total
}

// The clock stands still in a bubble, so a parked file stays parked.
func TestABulkWriteSeesWhatHappensBetweenItsCommits(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		bulk := newStore(t)
		other := New(bulk.path)
		expect := func(got, want uint64) {
			t.Helper()
			if got != want {
				t.Errorf("the log has %d records, want %d", got, want)
			}
		}
		appendPages(t, bulk, parkPages)
		backup, err := os.ReadFile(bulk.path)
		ok(t, err)
		expect(appendPages(t, bulk, parkPages), 2*parkPages)
		ok(t, other.View(t.Context(), readEpisode))
		expect(appendPages(t, other, 1), 2*parkPages+1)
		expect(appendPages(t, bulk, parkPages), 3*parkPages+1)
		ok(t, other.Verify(t.Context()))

		ok(t, os.WriteFile(bulk.path+".restored", backup, 0o600))
		ok(t, os.Rename(bulk.path+".restored", bulk.path))
		expect(appendPages(t, bulk, parkPages), 2*parkPages)
		expect(appendPages(t, other, 1), 2*parkPages+1)

		time.Sleep(2 * parkTime)
		if bulk.parking.swap(nil) != nil {
			t.Error("the file is still open")
		}
	})
}
