package bolt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/filelock"
	"github.com/yore/yore/temporal"
)

// salvageBatch is about how many records one transaction of a salvage takes, unless they fill logBatchBytes first.
const salvageBatch = 4096

// A Salvage says what [Store.Salvage] recovered.
type Salvage struct {
	Store   string `json:"store"`   // the new file
	Records int    `json:"records"` // that it holds
	Missing int    `json:"missing"` // records that the log is known to have had
	// EndKnown says that the file still shows where its log ended. If not, more may be missing, and the last records
	// may be of a write that was never acknowledged.
	EndKnown bool `json:"end_known"`
	// Unfinished counts the records that were left out, because their write was cut off and never acknowledged.
	Unfinished int `json:"unfinished"`
}

// An Importer adds records to a store as of the given time, and says how many it kept.
type Importer func(ctx context.Context, into graph.Store, records []graph.Record, now temporal.Instant) (int, error)

// Salvage makes a new store at path from the records that are intact anywhere in this one's bytes. It does not change
// this one, and holds off its writers meanwhile.
func (s *Store) Salvage(ctx context.Context, path string, save Importer) (report Salvage, _ error) {
	if _, err := os.Stat(s.path); errors.Is(err, fs.ErrNotExist) {
		return report, fmt.Errorf("there is no store at %s to salvage: %w", s.path, graph.ErrNotFound)
	}
	if _, err := s.exists(); err != nil {
		return report, err
	}
	lock, err := s.lock(ctx, filelock.Shared)
	if err != nil && !isReadOnly(err) {
		return report, err
	}
	defer lock.Release()
	file, err := os.Open(s.path)
	if err != nil {
		return report, fmt.Errorf("cannot open the store: %w", err)
	}
	defer func() { _ = file.Close() }()
	info, err := file.Stat()
	if err != nil {
		return report, err
	}
	err = writeNew(path, "salvage", func(draft string) (err error) {
		fresh := &Store{path: draft, scratch: true}
		defer fresh.parking.clear()
		if err := fresh.layOut(draft); err != nil {
			return err
		}
		report, err = wreck{file, info.Size()}.salvage(ctx, func(records []graph.Record) (int, error) {
			return save(ctx, fresh, records, timeOf(records))
		})
		if err == nil && report.Records == 0 {
			return fmt.Errorf("%s: %w, or none of its records is intact: restore a backup", s.path, graph.ErrNotAStore)
		}
		return err
	})
	report.Store = path
	return report, err
}

// timeOf returns the latest time in records. An import at that time takes even what a wrong clock stamped.
func timeOf(records []graph.Record) (latest temporal.Instant) {
	for _, r := range records {
		latest = max(latest, r.Known, r.Stamp.Clock)
	}
	return latest
}

// A survey is what a scan learns of a log.
type survey struct {
	finds    []find // by number
	end      uint64 // the number of the last record, as far as the heads tell
	endKnown bool
}

func (w wreck) survey(ctx context.Context) (s survey, err error) {
	inUse, final := w.lastCommit()
	err = w.scan(ctx, func(f find) {
		f.inUse = inUse(f.at)
		s.finds = append(s.finds, f)
	}, func(at int64, head graph.Head) {
		if final && inUse(at) {
			s.end, s.endKnown = head.Seq, true
		} else if !s.endKnown {
			s.end = max(s.end, head.Seq)
		}
	})
	slices.SortStableFunc(s.finds, func(a, b find) int { return cmp.Compare(a.seq, b.seq) })
	return s, err
}

// salvage hands the log to save in order, in batches of whole commits. save says how many records it kept.
func (w wreck) salvage(ctx context.Context, save func([]graph.Record) (int, error)) (report Salvage, _ error) {
	s, err := w.survey(ctx)
	if err != nil {
		return report, err
	}
	var (
		batch   []graph.Record
		size    int
		known   temporal.Instant
		present int
	)
	flush := func() error {
		saved, err := save(batch)
		report.Records, batch, size = report.Records+saved, nil, 0
		return err
	}
	for finds := s.finds; len(finds) > 0; {
		n := 1
		for n < len(finds) && finds[n].seq == finds[0].seq {
			n++
		}
		r, confirmed := w.best(finds[:n])
		if finds = finds[n:]; r.Seq == 0 {
			continue // the disk gave it only once
		}
		// The next write takes the numbers of one that was cut off, so what is left of that lies past the end of the
		// log, or is older than the record before it.
		if !confirmed && (s.endKnown && r.Seq > s.end || r.Known < known) {
			report.Unfinished++
			continue
		}
		if r.Known > known && (len(batch) >= salvageBatch || size > logBatchBytes) {
			if err := flush(); err != nil {
				return report, err
			}
		}
		r.Known = max(r.Known, known)
		batch, size, known = append(batch, r), size+len(r.Body), r.Known
		s.end, present = max(s.end, r.Seq), present+1
	}
	report.Missing, report.EndKnown = int(s.end)-present, s.endKnown
	err = flush()
	return report, err
}

// best returns the record among copies with one number that the last commit held, or else the one written last.
func (w wreck) best(copies []find) (best graph.Record, confirmed bool) {
	for _, f := range copies {
		switch r, size, _ := parseRecord(w.read(f.at, int64(f.size))); {
		case size == 0:
		case f.inUse:
			return r, true
		case best.Seq == 0 || r.Known > best.Known:
			best = r
		}
	}
	return best, false
}
