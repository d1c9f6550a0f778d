package bolt

import (
	"fmt"
	"runtime"
	"strings"

	"github.com/yore/yore/graph/internal/codec"
)

// wayOut ends every report of damage.
const wayOut = "run yore salvage NEWFILE to recover what is intact, or restore a backup"

// A damage is a failed checksum or a malformed value. It travels as a panic to the end of the transaction, which is
// how bbolt reports a damaged page too.
type damage = codec.Damage

func damaged(format string, args ...any) { panic(damage(fmt.Sprintf(format, args...))) }

// isDamage reports whether the panic being recovered comes from the file, and not from a bug in the caller.
func isDamage(cause any) bool {
	switch cause.(type) {
	case damage, interface{ Addr() uintptr }:
		return true
	}
	stack := make([]uintptr, 32)
	frames := runtime.CallersFrames(stack[:runtime.Callers(3, stack)])
	for {
		frame, more := frames.Next()
		if strings.HasPrefix(frame.Function, "go.etcd.io/bbolt") {
			return true
		}
		if !more || strings.Contains(frame.Function, "/yore") {
			return false
		}
	}
}
