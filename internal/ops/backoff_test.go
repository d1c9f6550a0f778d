package ops

import (
	"testing"
	"time"
)

func TestBackoff(t *testing.T) {
	for _, c := range []struct {
		pause, want time.Duration
		done        int
		failed      bool
	}{
		{0, time.Minute, 0, true},
		{time.Minute, 2 * time.Minute, 0, true},
		{time.Hour, time.Hour, 0, true},
		{time.Hour, time.Minute, 1, true},
		{time.Hour, 0, 0, false},
	} {
		if got := (Backoff{Pause: c.pause}).After(c.done, c.failed, time.Now()); got.Pause != c.want {
			t.Errorf("%+v: got %s", c, got.Pause)
		}
	}
}
