package cayley

import (
	"cmp"
	"errors"
	"fmt"
	"time"
)

// The defaults for [Limits], and the longest script.
const (
	DefaultTimeout = 10 * time.Second
	DefaultMemory  = 512 << 20
	DefaultOutput  = 16 << 20

	MaxScriptBytes = 1 << 20
)

// The errors of [Gizmo] that are the script's fault wrap one of these.
var (
	ErrScript = errors.New("gizmo script failed")
	ErrLimit  = errors.New("gizmo script stopped")
)

// Limits bound one script. Loading the facts does not count against them. A zero field means its default.
type Limits struct {
	Timeout time.Duration
	Memory  int64 // bytes
	Output  int64 // bytes of JSON, over all results
}

func (l Limits) withDefaults() (Limits, error) {
	if l.Timeout < 0 || l.Memory < 0 || l.Output < 0 {
		return l, fmt.Errorf("gizmo limits must not be negative: %+v", l)
	}
	l.Timeout = cmp.Or(l.Timeout, DefaultTimeout)
	l.Memory = cmp.Or(l.Memory, DefaultMemory)
	l.Output = cmp.Or(l.Output, DefaultOutput)
	return l, nil
}

// A fault is the reason that a script gave no results.
type fault int

const (
	noFault fault = iota
	badScript
	overTime
	overMemory
	overOutput
)

// explain turns a fault into an error that says the way out.
func (l Limits) explain(f fault, detail string) error {
	switch f {
	case badScript:
		return fmt.Errorf("%w: %s", ErrScript, detail)
	case overTime:
		return fmt.Errorf("%w: it ran for more than %v; look for an endless loop or recursion, or start from fewer nodes",
			ErrLimit, l.Timeout)
	case overMemory:
		return fmt.Errorf("%w: it needed more than %s of memory; look for endless recursion, or collect fewer values",
			ErrLimit, formatBytes(l.Memory))
	case overOutput:
		return fmt.Errorf("%w: its output is larger than %s; narrow it, or end it with .getLimit(n)",
			ErrLimit, formatBytes(l.Output))
	}
	return nil
}

func formatBytes(n int64) string {
	if n%(1<<20) == 0 {
		return fmt.Sprintf("%d MiB", n>>20)
	}
	return fmt.Sprintf("%d bytes", n)
}
