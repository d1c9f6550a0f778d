package source

import (
	"bytes"
	"encoding/json"
	"iter"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
)

// isLog knows an exported log by its first key. In a JSON Lines file a later line will do, as the first may be broken.
func isLog(in *input) bool {
	if kindOf(in.name) == jsonLinesFile && bytes.Contains(in.head, []byte("\n"+`{"yore":`)) {
		return true
	}
	dec := json.NewDecoder(bytes.NewReader(in.head))
	open, _ := dec.Token() // nil after an error
	key, _ := dec.Token()
	return open == json.Delim('{') && key == "yore" && dec.Decode(new(int)) == nil
}

func readLog(in *input) iter.Seq[Item] {
	return func(yield func(Item) bool) {
		for rec := range records(in) {
			item := Item{Line: rec.line, Err: rec.err}
			if rec.err == nil {
				var parsed graph.Record
				if parsed, item.Err = derive.ParseRecord(rec.data); item.Err == nil {
					item.Record = &parsed
				}
			}
			if !yield(item) {
				return
			}
		}
	}
}
