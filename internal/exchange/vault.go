package exchange

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"time"

	"filippo.io/age"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/write"
	"github.com/yore/yore/internal/statedir"
)

// The names of a vault's state beside the store. The key outlasts the link, as nothing else opens the folder.
const (
	linkName = "sync/all"
	keyName  = "sync-key"
)

// RivalAdvice is for a folder in which two machines have each made a key.
const RivalAdvice = "The folder also holds memory under another key, which this machine cannot read. If that is yours, " +
	"give all machines one key with yore sync DIR --all --key-file, and delete the other " + sealedPrefix + "… folder."

// ErrNoKey says that a folder is encrypted, and this machine was not given its key.
var ErrNoKey = graph.Invalidf("the folder is encrypted, and this machine lacks its key: on the machine that set it up, " +
	"run yore sync --show-key, and give that here with --key-file FILE, or --key-file - for standard input")

// A Vault is a store's standing link to one encrypted folder, which has all of its scopes. The zero value has none.
type Vault struct {
	Graph *write.Graph
	State statedir.Folder
}

// A Status says how a vault is doing.
type Status struct {
	Dir     string    `json:"dir"` // empty if there is no link
	Synced  time.Time `json:"synced,omitzero"`
	Fault   string    `json:"fault,omitempty"`   // of the last attempt
	Skipped int       `json:"skipped,omitempty"` // the files that it could not read
}

// A link is what a store remembers of its vault.
type link struct {
	Status
	Sealed string `json:"sealed"` // the key's folder in Dir
	ledger
}

func (v Vault) link() (l link, err error) {
	err = v.State.Read(linkName, &l)
	return l, err
}

// Status returns the zero value if there is no link.
func (v Vault) Status() (Status, error) {
	l, err := v.link()
	return l.Status, err
}

// KeyFile returns where the key is kept, if there is one.
func (v Vault) KeyFile() string { return v.State.Path(keyName + ".json") }

// Key returns the key, for the user to carry to another machine.
func (v Vault) Key() (key string, _ error) {
	err := v.State.Read(keyName, &key)
	if err == nil && key == "" {
		err = graph.NotFoundf("this machine has no key: yore sync DIR --all makes one")
	}
	return key, err
}

// HasNews reports whether the folder has changed since the last attempt. It opens none of its files.
func (v Vault) HasNews() bool {
	l, _ := v.link() // status reports a fault
	if l.Dir == "" {
		return false
	}
	infos, _, err := readDir(l.Sealed, isSealed)
	if err != nil {
		return l.Fault == "" // which the worker is to note
	}
	return len(infos) != len(l.Files) || slices.ContainsFunc(infos, l.isNew)
}

// Lags reports whether the folder lacks something that the store has.
func (v Vault) Lags(ctx context.Context) bool {
	l, _ := v.link() // status reports a fault
	if l.Dir == "" {
		return false
	}
	end, err := v.Graph.End(ctx)
	return err == nil && end != l.Mark
}

// HasRival reports whether the folder also has files under another key.
func (v Vault) HasRival() bool {
	l, _ := v.link() // status reports a fault
	return slices.ContainsFunc(sealedDirs(l.Dir), func(dir string) bool { return dir != l.Sealed })
}

// Stop ends the link, and returns the folder that it was to.
func (v Vault) Stop(ctx context.Context) (dir string, _ error) {
	if l, err := v.link(); err == nil && l.Dir == "" {
		return "", nil
	}
	lock, err := v.State.Lock(ctx, linkName)
	if err != nil {
		return "", err
	}
	defer lock.Release()
	l, _ := v.link() // a damaged link ends too
	return l.Dir, v.State.Remove(linkName)
}

// Check fails if the folder dir cannot be opened with the given key, or else with this machine's. It reports whether
// the folder is new to the store. No dir means the present one.
func (v Vault) Check(dir, key string) (first bool, _ error) {
	l, err := v.link()
	if dir = cmp.Or(dir, l.Dir); err != nil || dir == "" {
		return false, cmp.Or(err, graph.Invalidf("name the folder to sync with"))
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return false, err
	}
	_, _, err = v.open(dir, key)
	return dir != l.Dir, err
}

// open finds the key for root: the given one, else this machine's, else a new one if root has none in use.
func (v Vault) open(root, given string) (_ sealed, made bool, err error) {
	if v.Graph == nil || v.Graph.IsShared() {
		return sealed{}, false, graph.Invalidf("--all is for a store in a file: machines can share a database or a server as it is")
	}
	s, inUse, text := sealed{root: root}, sealedDirs(root), given
	if given == "" {
		if err := v.State.Read(keyName, &text); err != nil {
			return s, false, err
		}
	}
	if made = text == ""; made {
		s.key, err = age.GenerateHybridIdentity()
	} else {
		s.key, err = parseKey(text)
	}
	switch {
	case err != nil || len(inUse) == 0 || slices.Contains(inUse, s.dir()):
		return s, made, err
	case given == "":
		return s, false, ErrNoKey
	}
	return s, false, graph.Invalidf("that is not the key of %s: run yore sync --show-key on the machine that set the folder up", root)
}

// Keep syncs with the folder, if there is a link. It does not make a folder that is gone, which may be on a disk that
// is away.
func (v Vault) Keep(ctx context.Context) error {
	l, err := v.link()
	if l.Dir == "" {
		return err
	}
	_, err = v.sync(ctx, "", Options{})
	return err
}

// sync takes no dir to mean that of the link, which may have ended since the caller looked.
func (v Vault) sync(ctx context.Context, dir string, opts Options) (Result, error) {
	if !opts.DryRun {
		lock, err := v.State.Lock(ctx, linkName)
		if err != nil {
			return Result{}, err
		}
		defer lock.Release()
	}
	l, err := v.link()
	if dir = cmp.Or(dir, l.Dir); err != nil || dir == "" {
		return Result{}, err
	}
	result := Result{First: dir != l.Dir, DryRun: opts.DryRun, All: true}
	folder, made, err := v.open(dir, opts.Key)
	if result.NewKey = made; err == nil && opts.All {
		err = v.join(&l, folder, opts)
	}
	if err == nil {
		r := round{Exchange{Graph: v.Graph, Dir: folder.dir(), Transcripts: true, DryRun: opts.DryRun}, folder, &l.ledger}
		result.Report, err = r.run(ctx, opts.All)
	}
	if err == nil {
		result.Scopes, err = v.Graph.Scopes(ctx)
	}
	if l.Fault, l.Skipped = "", len(result.Skipped); err != nil {
		err = fmt.Errorf("cannot sync with %s: %w", dir, err)
		l.Fault = err.Error()
	} else {
		l.Synced = time.Now()
	}
	if opts.DryRun || l.Dir != dir || ctx.Err() != nil {
		return result, err
	}
	return result, errors.Join(err, v.State.Write(linkName, l))
}

// join makes l a link to folder. The key is safe on disk before anything is encrypted with it.
func (v Vault) join(l *link, folder sealed, opts Options) error {
	if l.Sealed == folder.dir() && opts.Key == "" {
		return unlessDry(opts, folder.create)
	}
	notice, inUse := opts.Observer.Complete().Notice, sealedDirs(folder.root)
	if opts.Key != "" && len(inUse) == 0 {
		notice("The folder has no other machine's memory yet. If it is the right one, that comes in once it has arrived.")
	} else if len(inUse) > 1 {
		notice(RivalAdvice)
	}
	if hasPlainFiles(folder.root) {
		notice("The folder has plain text from a sync of named scopes, which this sync neither reads nor purges. " +
			"Delete those subfolders once every machine has their records.")
	}
	if l.Dir != "" && l.Dir != folder.root {
		notice("This folder takes the place of " + l.Dir + ", which purges no longer reach.")
	}
	joined := link{Status: Status{Dir: folder.root}, Sealed: folder.dir()}
	err := unlessDry(opts, func() error {
		if err := v.State.Write(keyName, folder.key.String()); err != nil {
			return err
		}
		if err := folder.create(); err != nil {
			return err
		}
		return v.State.Write(linkName, joined)
	})
	if err == nil {
		*l = joined
	}
	return err
}

func unlessDry(opts Options, do func() error) error {
	if opts.DryRun {
		return nil
	}
	return do()
}
