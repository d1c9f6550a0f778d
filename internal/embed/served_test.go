package embed

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// A fussyServer gives a text its length, unless it refuses any text of the request.
type fussyServer func(text string) bool

func (fussyServer) Name() string                { return "fussy" }
func (fussyServer) Probe(context.Context) error { return nil }

func (refuses fussyServer) Embed(_ context.Context, texts []string) (vectors [][]float32, _ error) {
	if slices.ContainsFunc(texts, refuses) {
		return nil, errors.New("status 400")
	}
	for _, text := range texts {
		vectors = append(vectors, []float32{float32(len(text))})
	}
	return vectors, nil
}

func TestARefusedTextHoldsUpNoOther(t *testing.T) {
	texts := []string{"a", strings.Repeat("é", 200), "forbidden", "bb"}
	fussy := Served{Server: fussyServer(func(text string) bool { return len(text) > 100 || text == "forbidden" })}
	got, err := fussy.Passages(t.Context(), texts)
	if want := [][]float32{{1}, {100}, {0}, {2}}; err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %v and %v, want %v", got, err, want)
	}
	broken := Served{Server: fussyServer(func(string) bool { return true })}
	if got, err := broken.Passages(t.Context(), texts); err == nil {
		t.Errorf("a server that takes nothing gives %v", got)
	}
}
