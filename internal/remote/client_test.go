package remote

import (
	"bufio"
	"context"
	"errors"
	"fmt"
	"io"
	"net"
	"net/http"
	"net/http/httptest"
	"runtime"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/ops"
)

func serve(t *testing.T, handler http.HandlerFunc) *Client {
	server := httptest.NewServer(handler)
	t.Cleanup(server.Close)
	return New(server.URL+"/", ops.NewSettings(ops.Options{Token: "secret"}, true))
}

func TestStatusesMapBack(t *testing.T) {
	for status, want := range map[int]error{
		400: graph.ErrInvalid, 401: graph.ErrUnauthorized, 403: graph.ErrForbidden, 404: graph.ErrNotFound,
		429: graph.ErrBusy, 502: graph.ErrUnreachable, 503: graph.ErrUnreachable,
	} {
		c := serve(t, func(w http.ResponseWriter, _ *http.Request) {
			w.Header().Set("Retry-After", "3600")
			http.Error(w, `{"error": {"message": "no"}}`, status)
		})
		if _, err := ops.Stats.Call(t.Context(), c, ops.View{}, ops.Nothing{}); !errors.Is(err, want) {
			t.Errorf("status %d gives %v, want %v", status, err, want)
		}
	}
}

func TestAnotherSitesPageIsNoMissingFact(t *testing.T) {
	_, err := ops.Stats.Call(t.Context(), serve(t, http.NotFound), ops.View{}, ops.Nothing{})
	if err == nil || errors.Is(err, graph.ErrNotFound) {
		t.Errorf("the error is %v", err)
	}
}

func TestNoRedirectIsFollowed(t *testing.T) {
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		if r.URL.Path == "/elsewhere" {
			t.Error("the redirect was followed")
		}
		http.Redirect(w, r, "/elsewhere", http.StatusTemporaryRedirect)
	})
	if _, err := ops.Stats.Call(t.Context(), c, ops.View{}, ops.Nothing{}); err == nil || !strings.Contains(err.Error(), "redirects") {
		t.Errorf("the error is %v", err)
	}
}

func TestSilenceAndACutAnswerAreUnreachable(t *testing.T) {
	ctx, cancel := context.WithTimeout(t.Context(), 20*time.Millisecond)
	defer cancel()
	silent := serve(t, func(_ http.ResponseWriter, r *http.Request) { <-r.Context().Done() })
	_, err := ops.Facts.Call(ctx, silent, ops.View{}, graph.Filter{Entity: "Priya"})
	if !errors.Is(err, graph.ErrUnreachable) || strings.Contains(err.Error(), "Priya") {
		t.Errorf("silence gives %v", err)
	}
	cut := serve(t, func(w http.ResponseWriter, _ *http.Request) { w.Header().Set("Content-Length", "9") })
	err = ops.Export.Copy(t.Context(), cut, ops.View{}, ops.ExportIn{}, io.Discard)
	if !errors.Is(err, graph.ErrUnreachable) {
		t.Errorf("a cut answer gives %v", err)
	}
}

func TestPagesUnderARateLimit(t *testing.T) {
	var asked []string
	c := serve(t, func(w http.ResponseWriter, r *http.Request) {
		switch asked = append(asked, r.URL.RawQuery); len(asked) {
		case 1:
			fmt.Fprint(w, `{"pins": [{"name": "1"}, {"name": "2"}], "next": "c"}`)
		case 2:
			w.Header().Set("Retry-After", "1")
			w.WriteHeader(http.StatusTooManyRequests)
		default:
			fmt.Fprint(w, `{"pins": [{"name": "3"}]}`)
		}
	})
	items, err := ops.Pins.Call(t.Context(), c, ops.View{Scopes: []graph.Scope{"a", "b"}}, ops.Nothing{})
	if err != nil || len(items) != 3 || items[2].Name != "3" || asked[2] != "cursor=c&limit=10000&scope=a&scope=b" {
		t.Errorf("got %v, %v, after %q", items, err, asked)
	}
}

func TestCheck(t *testing.T) {
	for base, usable := range map[string]bool{
		"https://yore.invalid": true, "http://localhost:1": true, "http://[::1]:1": true,
		"http://yore.invalid": false, "https://ada:pw@yore.invalid": false, "https://yore.invalid?t=1": false,
		"https://": false,
	} {
		if err := check(base, "", false); (err == nil) != usable {
			t.Errorf("%s gives %v", base, err)
		}
	}
	if err := check("http://yore.invalid", "", true); err != nil {
		t.Error(err)
	}
}

func TestAPurgeMayTakeAsLongAsTheServerAllows(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c := New("http://localhost", ops.NewSettings(ops.Options{Token: ""}, true))
		for _, client := range []*http.Client{c.http, c.lengthy} {
			client.Transport.(*http.Transport).DialContext = func(context.Context, string, string) (net.Conn, error) {
				near, far := net.Pipe()
				go func() {
					defer far.Close()
					_, _ = http.ReadRequest(bufio.NewReader(far))
					time.Sleep(time.Hour)
					fmt.Fprint(far, "HTTP/1.0 200 OK\r\n\r\n{}")
				}()
				return near, nil
			}
		}
		if _, err := ops.Stats.Call(t.Context(), c, ops.View{}, ops.Nothing{}); !errors.Is(err, graph.ErrUnreachable) {
			t.Errorf("stats gives %v", err)
		}
		for _, op := range []*ops.Spec{ops.Export.Spec, ops.Purge.Spec, ops.MoveScope.Spec} {
			if err := c.send(t.Context(), op, args{}, func(io.Reader) error { return nil }); err != nil {
				t.Errorf("%s gives %v", op.Name, err)
			}
		}
	})
}

func TestAnUnknownCertificateNamesTheWayOut(t *testing.T) {
	server := httptest.NewTLSServer(http.NotFoundHandler())
	defer server.Close()
	_, err := ops.Stats.Call(t.Context(), New(server.URL, ops.NewSettings(ops.Options{Token: ""}, true)), ops.View{}, ops.Nothing{})
	if !errors.Is(err, graph.ErrUnreachable) || runtime.GOOS == "linux" && !strings.Contains(err.Error(), "trusts") {
		t.Errorf("the error is %v", err)
	}
}
