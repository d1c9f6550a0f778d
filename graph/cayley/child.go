package cayley

import (
	"bufio"
	"context"
	"encoding/gob"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"runtime/debug"
	"runtime/metrics"
	"time"
)

// childVariable marks the process that [Gizmo] starts.
const childVariable = "YORE_INTERNAL_GIZMO_CHILD"

const memoryCheckInterval = 5 * time.Millisecond

func init() {
	if os.Getenv(childVariable) == "" {
		return
	}
	fmt.Println() // the reply needs a line of its own
	if err := writeJSON(os.Stdout, serve(os.Stdin)); err != nil {
		os.Exit(1)
	}
	os.Exit(0)
}

// serve is the whole life of a child.
func serve(in io.Reader) reply {
	decoder := gob.NewDecoder(bufio.NewReader(in))
	var req request
	if err := decoder.Decode(&req); err != nil {
		return scriptFault(fmt.Errorf("read the script (%s is for yore's own use): %w", childVariable, err))
	}
	b := newBuilder()
	for {
		var st statement
		switch err := decoder.Decode(&st); {
		case errors.Is(err, io.EOF):
			return supervise(b.store, req)
		case err != nil:
			return scriptFault(fmt.Errorf("read the facts: %w", err))
		}
		b.add(st)
	}
}

// supervise runs the script and abandons it at a limit. The child keeps its own time, so it ends even if its parent
// has been killed.
func supervise(store *Store, req request) reply {
	const plenty = 1 << 50 // more than any machine has, and safe to add to
	allowance := min(req.Limits.Memory, plenty)
	ceiling := memoryInUse() + allowance
	debug.SetMemoryLimit(ceiling - allowance/4) // collect garbage before it counts against the script
	capAddressSpace(allowance)

	done := make(chan reply, 1)
	go func() { done <- evaluate(context.Background(), store, req) }()
	timeout, check := time.After(req.Limits.Timeout), time.Tick(memoryCheckInterval)
	for {
		select {
		case r := <-done:
			return r
		case <-timeout:
			return reply{Fault: overTime}
		case <-check:
			if memoryInUse() > ceiling {
				return reply{Fault: overMemory}
			}
		}
	}
}

func memoryInUse() int64 {
	samples := []metrics.Sample{
		{Name: "/memory/classes/total:bytes"},
		{Name: "/memory/classes/heap/released:bytes"},
		{Name: "/memory/classes/heap/free:bytes"},
	}
	metrics.Read(samples)
	return int64(samples[0].Value.Uint64() - samples[1].Value.Uint64() - samples[2].Value.Uint64())
}

// writeJSON writes v on one line, and leaves <, > and & readable.
func writeJSON(w io.Writer, v any) error {
	encoder := json.NewEncoder(w)
	encoder.SetEscapeHTML(false)
	return encoder.Encode(v)
}
