// Package eval scores a memory against a labelled set. docs/measurements.md gives the formats and the method.
package eval

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/query"
)

// The files of a set.
const (
	casesFile     = "cases.jsonl"
	episodesFile  = "episodes.jsonl"
	questionsFile = "questions.jsonl"
	goldFile      = "gold.jsonl"
)

// A Memory is what is measured. It starts empty.
type Memory interface {
	// Ingest saves episodes, given as JSON lines, and reads facts out of them.
	Ingest(ctx context.Context, episodes io.Reader) (Intake, error)
	// Facts lists the facts of one scope, whatever their status.
	Facts(ctx context.Context, scope graph.Scope) ([]graph.Fact, error)
	// Recall answers a request in the scope and at the times of a question.
	Recall(ctx context.Context, at Setting, req query.Request) ([]query.Result, error)
}

// An Intake is what a [Memory] made of some episodes.
type Intake struct {
	Extractor string
	Episodes  int
	Unread    int // saved, but no extractor read them
	Refused   int
}

// A Report has one part for each measure that the set has labels for.
type Report struct {
	Scenarios *Scenarios `json:"scenarios,omitempty"`
	Triples   *Triples   `json:"triples,omitempty"`
	Retrieval *Retrieval `json:"retrieval,omitempty"`
}

// Options choose what is measured.
type Options struct {
	Limit   int           // score only so many items of each file of labels; 0 for all
	Request query.Request // how each question is asked; its Limit is the k of recall@k
	Ablate  bool          // ask again with each channel off in turn
}

// Run measures memory on each file of labels in set.
func Run(ctx context.Context, memory Memory, set fs.FS, opts Options) (Report, error) {
	var report Report
	r := run{memory: memory, set: set, limit: opts.Limit}
	measures := []struct {
		labels  string
		measure func() error
	}{
		{casesFile, func() (err error) { report.Scenarios, err = r.scenarios(ctx); return err }},
		{goldFile, func() (err error) { report.Triples, err = r.triples(ctx); return err }},
		{questionsFile, func() (err error) { report.Retrieval, err = r.retrieval(ctx, opts); return err }},
	}
	for _, m := range measures {
		if _, err := fs.Stat(set, m.labels); errors.Is(err, fs.ErrNotExist) {
			continue
		}
		if err := m.measure(); err != nil {
			return Report{}, err
		}
	}
	if report == (Report{}) {
		return report, fmt.Errorf("nothing to score: give a folder with %s, or with %s and either %s or %s",
			casesFile, episodesFile, questionsFile, goldFile)
	}
	return report, nil
}

type run struct {
	memory Memory
	set    fs.FS
	limit  int
}

// A Reading says how the episodes of one measure were read.
type Reading struct {
	Extractor         string  `json:"extractor,omitempty"`
	Episodes          int     `json:"episodes"`
	Unread            int     `json:"unread"`
	SecondsPerEpisode float64 `json:"seconds_per_episode"`
}

// An episode is left as JSON, so that the memory alone decides what the format allows.
type episode map[string]any

// itemScope is a scope for one item alone, so that items cannot disturb each other.
func itemScope(measure string, item int) graph.Scope {
	return graph.Scope(fmt.Sprintf("project:%s-%d", measure, item))
}

// ingest gives the memory the episodes of each item, in order and in the item's scope.
func (r run) ingest(ctx context.Context, measure string, items [][]episode) (Reading, error) {
	var lines bytes.Buffer
	encoder := json.NewEncoder(&lines)
	for i, episodes := range items {
		for n, e := range episodes {
			if len(e) == 0 {
				return Reading{}, fmt.Errorf("%s %d has an empty episode: give it text or turns", measure, i+1)
			}
			e["id"], e["scope"] = fmt.Sprintf("%s-%d/%d", measure, i+1, n+1), itemScope(measure, i)
			if err := encoder.Encode(e); err != nil {
				return Reading{}, err
			}
		}
	}
	return r.read(ctx, &lines)
}

// read gives the memory episodes as JSON lines, and fails unless it takes them all.
func (r run) read(ctx context.Context, lines io.Reader) (Reading, error) {
	began := time.Now()
	intake, err := r.memory.Ingest(ctx, lines)
	if err != nil {
		return Reading{}, err
	}
	total := intake.Episodes + intake.Refused
	if intake.Refused > 0 {
		return Reading{}, fmt.Errorf("%d of %d episodes are not valid: mend them, or the score would mislead",
			intake.Refused, total)
	}
	return Reading{intake.Extractor, total, intake.Unread, time.Since(began).Seconds() / float64(max(total, 1))}, nil
}

// A Ratio is a count of successes out of a count of chances.
type Ratio struct{ Hits, Of int }

func (r *Ratio) add(hits, of int) { r.Hits, r.Of = r.Hits+hits, r.Of+of }

// String gives the share and both counts.
func (r Ratio) String() string {
	if r.Of == 0 {
		return "none to count"
	}
	return fmt.Sprintf("%.1f%% (%d of %d)", 100*float64(r.Hits)/float64(r.Of), r.Hits, r.Of)
}

// MarshalJSON adds the share, which is null when there was nothing to count.
func (r Ratio) MarshalJSON() ([]byte, error) {
	var share *float64
	if r.Of > 0 {
		share = new(float64(r.Hits) / float64(r.Of))
	}
	return json.Marshal(map[string]any{"hits": r.Hits, "of": r.Of, "share": share})
}
