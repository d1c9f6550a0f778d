package read

import (
	"slices"
	"sync/atomic"
	"testing"
)

func TestAheadKeepsTheOrderAndLeavesNoWorkRunning(t *testing.T) {
	var begun, ended atomic.Int32
	secondEnded := make(chan struct{})
	work := func(n int) (int, error) {
		begun.Add(1)
		defer ended.Add(1)
		switch n {
		case 1:
			<-secondEnded
		case 2:
			close(secondEnded)
		}
		return n, nil
	}
	var got []int
	for n := range ahead(slices.Values([]int{1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12}), work) {
		if got = append(got, n); n == 5 {
			break
		}
	}
	if !slices.Equal(got, []int{1, 2, 3, 4, 5}) || begun.Load() != ended.Load() || begun.Load() > 5+mostAhead {
		t.Errorf("it gave %v, began %d and ended %d", got, begun.Load(), ended.Load())
	}
}

func TestAheadPanicsInItsCaller(t *testing.T) {
	defer func() {
		if cause := recover(); cause != "bug" {
			t.Errorf("the caller recovered %v", cause)
		}
	}()
	for range ahead(slices.Values([]int{1}), func(int) (int, error) { panic("bug") }) {
		t.Error("it gave a result")
	}
}
