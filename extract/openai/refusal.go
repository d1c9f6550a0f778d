package openai

import (
	"fmt"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/yore/yore/extract/llm"
)

// A refusal is an answer with a status other than 200.
type refusal struct {
	status     int
	body       string
	retryAfter time.Duration // 0 if the server names no time
}

func retryAfter(header http.Header) time.Duration {
	value := header.Get("Retry-After")
	if date, err := http.ParseTime(value); err == nil {
		return max(time.Until(date), 0)
	}
	wait, _ := time.ParseDuration(value + "s") // what cannot be read names no time
	return max(wait, 0)
}

func (r refusal) Error() string { return fmt.Sprintf("status %d: %.200q", r.status, r.body) }

func (r refusal) says(phrases ...string) bool {
	body := strings.ToLower(r.body)
	return slices.ContainsFunc(phrases, func(p string) bool { return strings.Contains(body, p) })
}

func (r refusal) isTooLong() bool {
	return r.status == http.StatusRequestEntityTooLarge || llm.SaysTooLong(r.body)
}

func (r refusal) isOutOfQuota() bool {
	return r.status == http.StatusPaymentRequired || r.says("insufficient_quota")
}

// isBusy reports whether the same request may succeed a little later.
func (r refusal) isBusy() bool {
	busy := []int{http.StatusTooManyRequests, http.StatusBadGateway, http.StatusServiceUnavailable}
	return slices.Contains(busy, r.status) && !r.isOutOfQuota()
}

func (r refusal) isFiltered() bool {
	return r.status == http.StatusBadRequest && r.says("content_filter", "content_policy", "invalid_prompt")
}
