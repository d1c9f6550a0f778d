// Package capture queues what is said in agents' sessions, and keeps this machine's state about them: bookmarks,
// pauses, and what each session was told. Text waits in an inbox, redacted, until the store or the server takes it.
package capture

import (
	"context"
	"errors"

	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/ingest"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/project"
	"github.com/yore/yore/internal/statedir"
)

// A Recorder is one machine's link between its agents and a memory. It is safe for concurrent use.
type Recorder struct {
	Book project.Book
	// Enclosed, if set, returns the pauses that came with a store that was restored from a backup.
	Enclosed func(context.Context) ([]byte, error)

	settings ops.Settings
	service  ops.Service
	newWrite func(ops.Observer) *ingest.Write
	state    statedir.Folder
	sender   string // for a server, a hash of the token
}

// New returns the recorder for a memory that service reads and newWrite saves in.
func New(
	settings ops.Settings, service ops.Service, newWrite func(ops.Observer) *ingest.Write, state statedir.Folder,
) *Recorder {
	r := &Recorder{Book: project.Book{State: state}, settings: settings, service: service, newWrite: newWrite, state: state}
	if settings.AtServer {
		r.sender = statedir.Key(settings.Token)
	}
	if settings.AtServer && state != statedir.Nowhere {
		file, _ := config.DefaultStore() // with no data folder there is none
		r.Book.Earlier = statedir.Dir(file)
	}
	return r
}

// A pass is one write into the inbox, or out of it.
type pass struct {
	*Recorder
	*ingest.Write
	adopts bool // it delivers the captures of other tokens too
}

func (r *Recorder) newPass() *pass { return &pass{Recorder: r, Write: r.newWrite(ops.Observer{})} }

var errNoState = errors.New("a capture needs a folder on this machine: set HOME, and do not open the memory as stateless")
