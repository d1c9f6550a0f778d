package exchange

import (
	"bytes"
	"context"
	"errors"
	"io/fs"
	"math/bits"
	"os"
	"path/filepath"
	"slices"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/read"
	"github.com/yore/yore/graph/write"
)

// A store joins its small files once it has so many of one size, so that the folder stays quick to list.
const (
	smallFileBytes = fullFileBytes / joinedFiles
	joinedFiles    = 32
)

// A ledger says how far a store and its vault are known to agree.
type ledger struct {
	Mark  read.Mark            `json:"mark"`  // the folder has the log up to here
	Files map[string]fileState `json:"files"` // by name
}

type fileState struct {
	Size    int64 `json:"size"`
	Changed int64 `json:"changed"`
	Own     bool  `json:"own,omitempty"`    // this store wrote it, and makes good its loss
	Unread  bool  `json:"unread,omitempty"` // it was skipped
}

func (l ledger) isNew(info fs.FileInfo) bool {
	was := l.Files[info.Name()]
	return was.Size != info.Size() || was.Changed != info.ModTime().UnixNano()
}

// A round is one exchange with a vault. It brings the ledger up to date.
type round struct {
	Exchange
	folder sealed
	*ledger
}

func (r round) run(ctx context.Context, mayLackFolder bool) (Report, error) {
	infos, drafts, err := readDir(r.Dir, isSealed)
	if errors.Is(err, fs.ErrNotExist) && !mayLackFolder {
		return Report{}, errors.New("the encrypted folder is not there: bring it back, " +
			"make it anew with yore sync --all, or stop with yore sync --off")
	} else if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return Report{}, err
	}
	start, err := r.Graph.End(ctx)
	if err != nil {
		return Report{}, err
	}
	files := r.files(infos, func(info fs.FileInfo) bool { return r.isNew(info) || r.Files[info.Name()].Unread })
	if enough, err := r.newsIsEnough(ctx, infos, files); err != nil {
		return Report{}, err
	} else if r.after = r.Mark; !enough {
		r.after, files = read.Mark{}, r.files(infos, func(fs.FileInfo) bool { return true })
	}
	p := &plan{}
	defer p.close()
	if err := r.plan(ctx, p, files); err != nil || r.DryRun {
		return p.Report, err
	}
	if err := sweep(drafts, p.carriesPurge()); err != nil {
		return Report{}, err
	}
	if err := r.receive(ctx, p, files); err != nil {
		return Report{}, err
	}
	mark, err := r.catchUp(ctx, p, start)
	if err != nil {
		return Report{}, err
	}
	left, err := r.write(ctx, p, r.folder)
	if err != nil {
		return Report{}, err
	}
	r.note(infos, p, left[len(p.kept):])
	if r.Mark = mark; !r.partial() {
		if err := r.followMoves(ctx); err != nil {
			r.Mark = read.Mark{}
			return Report{}, err
		}
	}
	return p.Report, r.joinSmallFiles()
}

func (r round) files(infos []fs.FileInfo, wanted func(fs.FileInfo) bool) (files []file) {
	for _, info := range infos {
		if wanted(info) {
			files = append(files, r.file(info.Name(), info.Size()))
		}
	}
	return files
}

func (r round) file(name string, size int64) file {
	return file{format: r.folder, path: filepath.Join(r.Dir, name), size: size}
}

// newsIsEnough reports whether the exchange may leave out what the ledger has. It may not once the log was rewritten,
// a file of this store's is lost, or the news has a purge, a move or something that was purged.
func (r round) newsIsEnough(ctx context.Context, infos []fs.FileInfo, news []file) (bool, error) {
	if stands, err := r.Graph.Stands(ctx, r.Mark); err != nil || !stands || r.Mark == (read.Mark{}) {
		return false, err
	}
	lost := 0
	for _, state := range r.Files {
		if state.Own {
			lost++
		}
	}
	for _, info := range infos {
		if r.Files[info.Name()].Own {
			lost--
		}
	}
	if lost > 0 {
		return false, nil
	}
	for record, err := range r.Graph.LogAfter(ctx, nil, r.Mark) {
		if err != nil || write.Rewrites(record) {
			return false, err
		}
	}
	moves, err := r.Graph.Moves(ctx)
	if err != nil {
		return false, err
	}
	for _, f := range news {
		records, err := f.read()
		if err != nil && r.Files[filepath.Base(f.path)].Own {
			return false, nil
		}
		if unsettling, err := r.Graph.Unsettling(ctx, records, moves); err != nil || unsettling {
			return false, err
		}
	}
	return true, nil
}

// catchUp adds to p what was written while it was made and received, and returns the place up to which the folder
// will have the log. That is nowhere if the log was rewritten meanwhile, so that the next round compares everything.
func (r round) catchUp(ctx context.Context, p *plan, start read.Mark) (read.Mark, error) {
	end, err := r.Graph.End(ctx)
	if err != nil {
		return read.Mark{}, err
	}
	if stands, err := r.Graph.Stands(ctx, start); err != nil || !stands {
		return read.Mark{}, err
	}
	for record, err := range r.Graph.LogAfter(ctx, nil, start) {
		if err == nil && record.Seq <= end.Seq && p.sides[stampOf(record)] == 0 {
			if write.Rewrites(record) {
				return read.Mark{}, nil
			}
			err = r.offer(p, record, oneShelf)
		}
		if err != nil {
			return read.Mark{}, err
		}
	}
	return end, nil
}

// note puts in the ledger the files as they were listed, less those that a purge took, and the ones just written.
func (r round) note(infos []fs.FileInfo, p *plan, written []file) {
	was := r.Files
	r.Files = make(map[string]fileState, len(infos))
	for _, info := range infos {
		r.Files[info.Name()] = fileState{Size: info.Size(), Changed: info.ModTime().UnixNano(), Own: was[info.Name()].Own}
	}
	for _, skipped := range p.Skipped {
		state := r.Files[filepath.Base(skipped.File)]
		state.Own, state.Unread = false, true // if it was this store's, its records have just been sent again
		r.Files[filepath.Base(skipped.File)] = state
	}
	for _, f := range p.rewrite {
		delete(r.Files, filepath.Base(f.path))
	}
	for _, f := range written {
		r.own(f)
	}
}

func (r round) own(f file) {
	state := fileState{Size: f.size, Own: true}
	if info, err := os.Stat(f.path); err == nil { // else the next round finds it lost
		state.Changed = info.ModTime().UnixNano()
	}
	r.Files[filepath.Base(f.path)] = state
}

// followMoves makes the moves that the user made on other machines. Only they can write to a vault.
func (r round) followMoves(ctx context.Context) error {
	var moves []graph.Record
	for record, err := range r.Graph.LogAfter(ctx, nil, read.Mark{}) {
		if err != nil {
			return err
		} else if record.Type == graph.TypeMove {
			moves = append(moves, record)
		}
	}
	slices.SortFunc(moves, func(a, b graph.Record) int { return a.Stamp.Compare(b.Stamp) })
	for _, move := range moves {
		if err := r.Graph.Follow(ctx, move); err != nil {
			return err
		}
	}
	return nil
}

// joinSmallFiles joins only files of like size, so that no record is copied more than a few times.
func (r round) joinSmallFiles() error {
	bySize := map[int][]file{}
	for name, state := range r.Files {
		if class := bits.Len64(uint64(state.Size)) / 4; state.Own && state.Size < smallFileBytes {
			bySize[class] = append(bySize[class], r.file(name, state.Size))
		}
	}
	for _, files := range bySize {
		if len(files) >= joinedFiles {
			if err := r.join(files); err != nil {
				return err
			}
		}
	}
	return nil
}

func (r round) join(files []file) error {
	var all bytes.Buffer
	for _, f := range files {
		lines, err := f.content()
		if err != nil {
			r.Mark = read.Mark{} // the next round sends what it held
			return nil
		}
		all.Write(lines)
	}
	joined, err := r.folder.save(shelf{}, all.Bytes())
	if err != nil {
		return err
	}
	r.own(joined)
	for _, f := range files {
		if _, err := f.void(f); err != nil {
			return err
		}
		delete(r.Files, filepath.Base(f.path))
	}
	return nil
}
