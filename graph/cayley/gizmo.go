package cayley

import (
	"bufio"
	"bytes"
	"context"
	"encoding/gob"
	"encoding/json"
	"fmt"
	"io"
	"iter"
	"os"
	"os/exec"
	"strings"
	"time"

	"github.com/yore/yore/graph"
)

// grace is how long past its timeout a child may take to stop by itself. It also covers the statements that are
// still in the pipe when the parent's clock starts.
const grace = 2 * time.Second

// A request opens the child's standard input, in gob. Statements follow, until the end of the stream.
type request struct {
	Script string
	Limits Limits
}

// A reply is the last line of the child's standard output, in JSON. Other packages' inits may have printed before.
type reply struct {
	Results []json.RawMessage
	Fault   fault
	Detail  string
}

// Gizmo runs a script in Cayley's query language on facts, in a child process. It returns what the script emits, or
// if that is nothing, the value of its last expression. A script can reach no file, network or environment.
func Gizmo(
	ctx context.Context, facts iter.Seq2[graph.Fact, error], script string, limits Limits,
) ([]json.RawMessage, error) {
	limits, err := limits.withDefaults()
	if err != nil {
		return nil, err
	}
	if len(script) > MaxScriptBytes {
		return nil, fmt.Errorf("%w: it is longer than %s; split it", ErrLimit, formatBytes(MaxScriptBytes))
	}
	c, err := startChild(ctx)
	if err != nil {
		return nil, fmt.Errorf("start a process for the gizmo script: %w", err)
	}
	if err := c.send(request{script, limits}, facts); err != nil {
		c.kill()
		_ = c.cmd.Wait() // it was killed; err says why
		return nil, err
	}
	r := c.await(limits.Timeout)
	if err := ctx.Err(); err != nil {
		return nil, err
	}
	if r.Fault != noFault {
		return nil, limits.explain(r.Fault, r.Detail)
	}
	return r.Results, nil
}

type child struct {
	cmd            *exec.Cmd
	stdin          io.WriteCloser
	stdout, stderr bytes.Buffer
}

func startChild(ctx context.Context) (*child, error) {
	self, err := executable()
	if err != nil {
		return nil, err
	}
	c := &child{cmd: exec.CommandContext(ctx, self)}
	// Two threads: one for the script, one to watch its memory.
	c.cmd.Env = append(os.Environ(), childVariable+"=1", "GOTRACEBACK=none", "GOMAXPROCS=2")
	c.cmd.Stdout, c.cmd.Stderr = &c.stdout, &c.stderr
	if c.stdin, err = c.cmd.StdinPipe(); err != nil {
		return nil, err
	}
	return c, c.cmd.Start()
}

// send streams the request and the facts, and returns only an error in reading them. A failed write means that the
// child has died, which await explains better.
func (c *child) send(req request, facts iter.Seq2[graph.Fact, error]) error {
	defer c.stdin.Close()
	pipe := bufio.NewWriter(c.stdin)
	encoder := gob.NewEncoder(pipe)
	_ = encoder.Encode(req)
	for f, err := range facts {
		if err != nil {
			return err
		}
		if encoder.Encode(statementOf(f)) != nil {
			break
		}
	}
	_ = pipe.Flush()
	return nil
}

func (c *child) kill() { _ = c.cmd.Process.Kill() } // fails only if it has ended

func (c *child) await(timeout time.Duration) reply {
	timer := time.AfterFunc(max(timeout, timeout+grace), c.kill) // the sum may overflow
	err := c.cmd.Wait()
	if killed := !timer.Stop(); killed && err != nil {
		return reply{Fault: overTime}
	}
	if err != nil {
		return autopsy(c.stderr.String(), err)
	}
	output := bytes.TrimSpace(c.stdout.Bytes())
	var r reply
	if err := json.Unmarshal(output[bytes.LastIndexByte(output, '\n')+1:], &r); err != nil {
		return reply{Fault: badScript, Detail: "its process gave no answer: " + err.Error()}
	}
	return r
}

// autopsy finds the cause of a child's death in the last words of the Go runtime.
func autopsy(stderr string, exit error) reply {
	for line := range strings.Lines(stderr) {
		if cause, ok := strings.CutPrefix(line, "panic: "); ok {
			cause, _, _ = strings.Cut(strings.TrimSpace(cause), " [recovered")
			return scriptFault(fmt.Errorf("it crashed the interpreter (%s); check the arguments of each call", cause))
		}
		for _, sign := range []string{"out of memory", "cannot allocate memory", "stack overflow"} {
			if strings.Contains(line, sign) {
				return reply{Fault: overMemory}
			}
		}
	}
	return scriptFault(fmt.Errorf("its process ended early (%w); the machine may be short of memory", exit))
}

// scriptFault reports err, cut short because a script can throw a string of any length.
func scriptFault(err error) reply { return reply{Fault: badScript, Detail: fmt.Sprintf("%.500s", err)} }
