package server

import (
	"cmp"
	"crypto/sha256"
	"errors"
	"hash/crc32"
	"maps"
	"math"
	"net"
	"sync"
	"time"

	"golang.org/x/time/rate"

	"github.com/yore/yore/graph"
)

const (
	burstSeconds = 2 // of its rate, that a token may use at once
	maxKnown     = 100_000

	failureRate, failureBurst = 5, 50 // unknown tokens from one address
	addressGroups             = 256   // addresses share these, so that no number of them can use up memory
)

// A limiter spaces out the requests of each token, and the failed ones of each address. It needs no database.
type limiter struct {
	perSecond float64 // for each token; 0 is no limit

	mu       sync.Mutex
	known    map[[sha256.Size]byte]*account // the secrets that were good when last tried
	failures [addressGroups]*rate.Limiter
}

type account struct {
	*rate.Limiter
	token *graph.Token
}

func newLimiter(perSecond float64) *limiter {
	l := &limiter{perSecond: perSecond, known: map[[sha256.Size]byte]*account{}}
	for i := range l.failures {
		l.failures[i] = rate.NewLimiter(failureRate, failureBurst)
	}
	return l
}

// An excess is a request too many.
type excess struct {
	error
	seconds int // to wait
}

func excessOf(bucket *rate.Limiter, now time.Time, message string) excess {
	seconds := math.Ceil((1 - bucket.TokensAt(now)) / float64(bucket.Limit()))
	return excess{errors.New(message), int(seconds)}
}

// allow returns an [excess] if the request must wait. Failures from its address do not hold up a known token. The token
// is what the secret last stood for, and is only for the log.
func (l *limiter) allow(secret, address string, now time.Time) (*graph.Token, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	own, shared := l.known[sha256.Sum256([]byte(secret))], l.failuresOf(address)
	switch {
	case own == nil && shared.TokensAt(now) < 1:
		return nil, excessOf(shared, now, "too many unknown tokens came from this address: wait, and try again")
	case own == nil:
		return nil, nil
	case !own.AllowN(now, 1):
		return own.token, excessOf(own.Limiter, now, "this token has sent too many requests: wait, and try again")
	}
	return own.token, nil
}

// passed notes that a secret is good.
func (l *limiter) passed(secret string, token *graph.Token, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	key := sha256.Sum256([]byte(secret))
	if l.known[key] != nil {
		return
	}
	if len(l.known) >= maxKnown {
		maps.DeleteFunc(l.known, func([sha256.Size]byte, *account) bool { return len(l.known) > maxKnown/2 })
	}
	own := rate.NewLimiter(cmp.Or(rate.Limit(l.perSecond), rate.Inf), int(math.Ceil(burstSeconds*l.perSecond)))
	own.AllowN(now, 1)
	l.known[key] = &account{own, token}
}

// failed notes that a secret is unknown or revoked. Failures that came at once leave the address in debt.
func (l *limiter) failed(secret, address string, now time.Time) {
	l.mu.Lock()
	defer l.mu.Unlock()
	delete(l.known, sha256.Sum256([]byte(secret)))
	l.failuresOf(address).ReserveN(now, 1)
}

func (l *limiter) failuresOf(address string) *rate.Limiter {
	host, _, _ := net.SplitHostPort(address)
	return l.failures[crc32.ChecksumIEEE([]byte(host))%addressGroups]
}
