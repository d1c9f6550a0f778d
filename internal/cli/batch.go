package cli

import (
	"bufio"
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/yore/yore"
)

const maxQuestionLine = 1 << 20

type answer struct {
	Results []yore.Result `json:"results"`
	Error   string        `json:"error,omitempty"`
}

// recallBatch answers each line as it arrives. A bad line gets an answer too, so that the two streams stay in step.
func (a *app) recallBatch(ctx context.Context, r read, req yore.Request) error {
	var outcome error
	lines := bufio.NewScanner(interruptible(ctx, a.stdin))
	lines.Buffer(nil, maxQuestionLine)
	n := 1
	for ; lines.Scan(); n++ {
		line := bytes.TrimSpace(bytes.TrimPrefix(lines.Bytes(), []byte("\uFEFF")))
		if len(line) == 0 {
			continue
		}
		var reply answer
		view, err := parseQuestion(line, r.view, &req)
		if err != nil {
			reply.Error, outcome = err.Error(), errReported
			a.log.problem(yellow, "warning:", fmt.Errorf("standard input, line %d: %w", n, err))
		} else if reply.Results, err = r.Recall(ctx, view, req); err != nil {
			return err
		}
		reply.Results = orEmpty(reply.Results)
		if err := cmp.Or(a.out.jsonLine(reply), a.out.Flush()); err != nil {
			return err
		}
	}
	if errors.Is(lines.Err(), bufio.ErrTooLong) {
		return fmt.Errorf("standard input, line %d: the line is over the limit of %d MiB", n, maxQuestionLine>>20)
	}
	return cmp.Or(lines.Err(), outcome)
}

// parseQuestion puts a line's question into req, and returns view with the line's scope and times in place of its own.
func parseQuestion(line []byte, view yore.View, req *yore.Request) (yore.View, error) {
	var q struct {
		Question *string `json:"question"`
		Scope    string  `json:"scope"`
		AsOf     string  `json:"as_of"`
		KnownAt  string  `json:"known_at"`
	}
	if err := json.Unmarshal(line, &q); err != nil {
		return view, fmt.Errorf(`want a line such as {"question": "who owns billing?"}: %w`, err)
	}
	if q.Question == nil {
		return view, errors.New(`the line has no "question"`)
	}
	req.Query = *q.Question
	var scopes []string
	if q.Scope != "" {
		scopes = []string{q.Scope}
	}
	own, err := yore.ParseView(scopes, q.AsOf, q.KnownAt)
	if len(own.Scopes) > 0 {
		view.Scopes = own.Scopes
	}
	view.AsOf, view.KnownAt = cmp.Or(own.AsOf, view.AsOf), cmp.Or(own.KnownAt, view.KnownAt)
	return view, err
}
