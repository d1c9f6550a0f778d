package capture

import (
	"errors"
	"path"
	"strings"
	"time"

	"github.com/yore/yore/extract/redact"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/statedir"
	"github.com/yore/yore/internal/text"
)

const maxFaultBytes = 300

// Activity is what a host's hooks last did. A zero time means never.
type Activity struct {
	LastCapture time.Time `json:"last_capture,omitzero"`
	LastRecall  time.Time `json:"last_recall,omitzero"` // when memory was last injected
	LastFault   time.Time `json:"last_fault,omitzero"`
	Fault       string    `json:"fault,omitempty"` // what went wrong then
}

// An occurrence is the last of its kind for a host. Each has a file to itself, so hooks need no lock to note one.
type occurrence struct {
	Host string    `json:"host"`
	Kind string    `json:"kind"`
	At   time.Time `json:"at"`
	Note string    `json:"note,omitempty"`
}

const activityGroup, captured, faulted = "activity", "capture", "fault"

func (r *Recorder) note(host, kind, note string) error {
	name := path.Join(activityGroup, statedir.Key(host, kind))
	return r.state.WriteUnsynced(name, occurrence{host, kind, time.Now(), note})
}

// NoteFault records why a host's hook failed, in place of its last fault.
func (r *Recorder) NoteFault(host string, fault error) error {
	return r.note(host, faulted, text.OneLine(withoutQuotes(redact.Error(fault).Error()), maxFaultBytes))
}

// withoutQuotes empties what an error quotes, which may be remembered text.
func withoutQuotes(message string) string {
	parts := strings.Split(strings.NewReplacer(`\\`, `\\`, `\"`, "").Replace(message), `"`)
	for i := 1; i < len(parts); i += 2 {
		parts[i] = "…"
	}
	return strings.Join(parts, `"`)
}

// HostActivity returns the activity of each host whose hooks have done anything.
func (r *Recorder) HostActivity() (map[string]Activity, error) {
	occurrences, occurrencesErr := readGroup[occurrence](r, activityGroup)
	injections, injectionsErr := readGroup[ops.Injection](r, injectionGroup)
	hosts := map[string]Activity{}
	for _, o := range occurrences {
		a := hosts[o.Host]
		if o.Kind == captured {
			a.LastCapture = o.At
		} else {
			a.LastFault, a.Fault = o.At, o.Note
		}
		hosts[o.Host] = a
	}
	for _, i := range injections {
		a := hosts[i.Host]
		a.LastRecall = i.At
		hosts[i.Host] = a
	}
	return hosts, errors.Join(occurrencesErr, injectionsErr)
}

// readGroup returns those of a group's values that can be read.
func readGroup[T any](r *Recorder, group string) (values []T, _ error) {
	names, err := r.state.List(group)
	for _, name := range names {
		var value T
		if readErr := r.state.Read(name, &value); readErr != nil {
			err = errors.Join(err, readErr)
		} else {
			values = append(values, value)
		}
	}
	return values, err
}
