package server

import (
	"bytes"
	"context"
	"errors"
	"io"
	"log"
	"log/slog"
	"net/http"
	"time"
)

// A Monitor counts and logs what a server does. It never logs an error's words, which may quote what is remembered.
type Monitor struct {
	measures
	log  *slog.Logger // nil if there is none
	warn func(error)
}

// NewMonitor returns a monitor that writes lines of JSON to logs. If that is nil, faults go to warn, if that is not.
func NewMonitor(logs io.Writer, warn func(error)) *Monitor {
	m := &Monitor{measures: newMeasures(), warn: warn}
	if logs != nil {
		m.log = slog.New(slog.NewJSONHandler(logs, nil))
	}
	return m
}

func (m *Monitor) record(level slog.Level, event string, attrs ...slog.Attr) {
	if m.log != nil {
		m.log.LogAttrs(context.Background(), level, event, attrs...)
	}
}

// Warn hears of a fault that fails no request.
func (m *Monitor) Warn(err error) {
	m.faults.Inc()
	m.record(slog.LevelWarn, "background fault", causeOf(err)...)
	if m.log == nil && m.warn != nil {
		m.warn(err)
	}
}

func causeOf(err error) []slog.Attr {
	cause := []slog.Attr{slog.String("code", codeOf(err))}
	var database interface{ SQLState() string }
	if errors.As(err, &database) {
		cause = append(cause, slog.String("sqlstate", database.SQLState()))
	}
	return cause
}

// answered notes the end of a request.
func (m *Monitor) answered(s series, c *caller, took time.Duration) {
	m.observe(s, took)
	attrs := []slog.Attr{
		slog.String("route", s.route), slog.Int("status", s.status),
		slog.Float64("duration_ms", float64(took.Microseconds())/1000),
	}
	if c.token != nil {
		attrs = append(attrs, slog.String("token", c.token.ID), slog.String("holder", c.token.Holder))
	} else if c.isOperator() {
		attrs = append(attrs, slog.Bool("operator", true))
	}
	level := slog.LevelInfo
	if err := c.failure.Load(); err != nil {
		if attrs = append(attrs, causeOf(*err)...); statusOf(*err) >= http.StatusInternalServerError {
			level = slog.LevelError
		}
	} else if c.memory == nil {
		level = slog.LevelDebug // probes would drown the rest
	}
	m.record(level, "request", attrs...)
}

// errorLog stands in for that of net/http, which is not JSON, and quotes the value of a panic.
func (m *Monitor) errorLog() *log.Logger {
	if m.log == nil {
		return nil
	}
	return log.New(wordless{m}, "", 0)
}

type wordless struct{ *Monitor }

func (w wordless) Write(line []byte) (int, error) {
	if _, stack, panicked := bytes.Cut(line, []byte("\ngoroutine ")); panicked {
		w.record(slog.LevelError, "panic", slog.String("stack", string(stack)))
	} else {
		w.record(slog.LevelWarn, "connection failed")
	}
	return len(line), nil
}

// A recorder notes the status of an answer.
type recorder struct {
	http.ResponseWriter
	status int
}

func (r *recorder) WriteHeader(status int) {
	r.status = status
	r.ResponseWriter.WriteHeader(status)
}

// Unwrap is for [http.ResponseController].
func (r *recorder) Unwrap() http.ResponseWriter { return r.ResponseWriter }
