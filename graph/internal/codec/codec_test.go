package codec

import (
	"math/rand/v2"
	"reflect"
	"strconv"
	"testing"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/temporal"
)

// Every field is filled, so a field that its layout forgets fails here.
func TestLayoutsRoundTrip(t *testing.T) {
	roundTrip(t, (*Codec).Record, func(*graph.Record) {})
	roundTrip(t, (*Codec).Head, func(*graph.Head) {})
	roundTrip(t, (*Codec).Scope, func(*graph.ScopeRow) {})
	roundTrip(t, (*Codec).Pending, func(p *graph.PendingRow) { p.Seq = 0 })
	roundTrip(t, (*Codec).Episode, func(e *graph.EpisodeRow) { e.ID = "" })
	roundTrip(t, (*Codec).Passage, func(p *graph.PassageRow) { p.Num = 0 })
	roundTrip(t, (*Codec).Fact, func(f *graph.FactRow) { f.Num = 0 })
	roundTrip(t, (*Codec).Page, func(p *graph.Page) { *p = graph.Page{Claims: p.Claims} })
}

func roundTrip[T any](t *testing.T, layout func(*Codec, *T), clearKey func(*T)) {
	t.Helper()
	random := rand.New(rand.NewPCG(1, 2))
	for range 100 {
		var want, got T
		fill(reflect.ValueOf(&want).Elem(), random)
		clearKey(&want)
		sent := want
		if Decode(Encode(&sent, layout), &got, layout); !reflect.DeepEqual(got, want) {
			t.Fatalf("got  %+v\nwant %+v", got, want)
		}
	}
}

func fill(v reflect.Value, random *rand.Rand) {
	switch {
	case v.Type() == reflect.TypeFor[temporal.Instant]():
		instants := []temporal.Instant{temporal.Dawn, temporal.Forever, 0, -1, -5e6, 17e14, 17e14 + 1}
		v.SetInt(int64(instants[random.IntN(len(instants))]))
	case v.CanInt():
		v.SetInt(random.Int64N(1000) - 1)
	case v.CanUint():
		v.SetUint(random.Uint64())
	case v.CanFloat():
		v.SetFloat(float64(random.IntN(601)) / 200)
	case v.Kind() == reflect.Bool:
		v.SetBool(random.IntN(2) == 0)
	case v.Kind() == reflect.String:
		v.SetString("é\x00" + strconv.Itoa(random.Int()))
	case v.Kind() == reflect.Slice:
		v.Set(reflect.MakeSlice(v.Type(), 2, 2))
		fill(v.Index(0), random)
	default:
		for i := range v.NumField() {
			fill(v.Field(i), random)
		}
	}
}
