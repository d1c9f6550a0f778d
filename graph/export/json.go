package export

import (
	"bufio"
	"encoding/json"
	"fmt"
	"io"

	"github.com/yore/yore/internal/spill"
)

// jsonEncoder writes {"facts": […], "nodes": […], "mentioned_with": […]}, an element a line. The nodes wait until
// the facts are written.
type jsonEncoder struct {
	jsonArray
	nodes   jsonArray
	waiting spill.Buffer
	links   []link
}

func beginJSON(out *bufio.Writer) encoder {
	fmt.Fprint(out, `{"facts": [`)
	j := &jsonEncoder{jsonArray: jsonArray{out: out}}
	j.nodes.out = &j.waiting
	return j
}

func (j *jsonEncoder) node(n node) error { return j.nodes.value(n) }
func (j *jsonEncoder) close()            { j.waiting.Close() }

func (j *jsonEncoder) edge(e edge) error {
	fact, err := e.MarshalJSON()
	if err != nil {
		return fmt.Errorf("fact %s: %w", e.ID, err)
	}
	unclosed := fact[:len(fact)-1]
	return j.element(fmt.Appendf(unclosed, `,"subject_node":%q,"object_node":%q}`, e.from, e.to))
}

func (j *jsonEncoder) link(l link) error {
	j.links = append(j.links, l)
	return nil
}

func (j *jsonEncoder) finish() error {
	fmt.Fprint(j.out, "\n], \"nodes\": [")
	if _, err := j.waiting.WriteTo(j.out); err != nil {
		return err
	}
	fmt.Fprintf(j.out, "\n], %q: [", mentionedWith)
	links := jsonArray{out: j.out}
	for _, l := range j.links {
		if err := links.value(l); err != nil {
			return err
		}
	}
	_, err := fmt.Fprint(j.out, "\n]}\n")
	return err
}

// A jsonArray writes the elements of an array, one a line.
type jsonArray struct {
	out   io.Writer
	comma string // what goes before the next element
}

func (j *jsonArray) value(v any) error {
	encoded, err := json.Marshal(v)
	if err != nil {
		return err
	}
	return j.element(encoded)
}

func (j *jsonArray) element(encoded []byte) error {
	_, err := fmt.Fprintf(j.out, "%s\n  %s", j.comma, encoded)
	j.comma = ","
	return err
}
