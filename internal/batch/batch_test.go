package batch

import (
	"context"
	"errors"
	"slices"
	"testing"
	"testing/synctest"
	"time"
)

func TestBatchesKeepOrderAndSettleOnCommitTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		want := make([]int, 5000)
		for i := range want {
			want[i] = i
		}
		var got, sizes []int
		b := Batcher[int]{Weigh: func(int) int { return 1 << 10 }, Linger: LingerTime}
		err := b.Run(t.Context(), slices.Values(want), func(items []int) error {
			time.Sleep(time.Duration(len(items)) * time.Millisecond)
			got, sizes = append(got, items...), append(sizes, len(items))
			return nil
		})
		if err != nil || !slices.Equal(got, want) || slices.Max(sizes) != 200 {
			t.Errorf("got %d items in batches of %v, %v; want all, in batches that grow to 200", len(got), sizes, err)
		}
	})
}

func TestLatencyDoesNotShrinkBatchesBelowTheLeast(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		requests := 0
		b := Batcher[int]{Weigh: func(int) int { return MinRequestWeight / 100 }, Linger: LingerTime, Least: MinRequestWeight}
		err := b.Run(t.Context(), slices.Values(make([]int, 1000)), func([]int) error {
			time.Sleep(time.Second)
			requests++
			return nil
		})
		if err != nil || requests != 10 {
			t.Errorf("it took %d requests, %v; want 10", requests, err)
		}
	})
}

func TestAStalledInputIsCommittedAndCanBeCancelled(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, cancel := context.WithCancel(t.Context())
		defer cancel()
		stall := make(chan struct{})
		defer close(stall)
		b := Batcher[int]{Weigh: func(int) int { return 1 }, Linger: LingerTime}
		err := b.Run(ctx, func(yield func(int) bool) { yield(1); <-stall }, func([]int) error { cancel(); return nil })
		if !errors.Is(err, context.Canceled) {
			t.Errorf("got %v, want context.Canceled", err)
		}
	})
}
