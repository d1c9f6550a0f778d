package ingest

import (
	"bytes"
	"encoding/json"

	"github.com/yore/yore/extract/redact"
	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/derive"
)

// A Scrubber redacts the records of a log, which an older version or another program may have written with secrets in
// them. It takes them in order, and keeps those about an episode pointing at it. A clean record stays as it is.
type Scrubber struct {
	Policy   redact.Policy
	Tally    redact.Tally
	Episodes []graph.Purged // that it changed

	secrets map[derive.EpisodeName][]string
	renamed map[string]string // the ids and digests that changed
}

// Entry returns e, or what is left of it.
func (s *Scrubber) Entry(e *derive.Entry) (*derive.Entry, error) {
	var body any
	switch {
	case e.Tombstone != nil:
		return e, nil
	case e.Episode != nil:
		body = s.episode(e)
	default:
		body = s.other(e)
	}
	if body == nil {
		return e, nil
	}
	record := e.Record
	var err error
	if record.Body, err = graph.CompactJSON(body); err != nil {
		return nil, err
	}
	clean, err := derive.Decode(record)
	if err == nil && e.Episode != nil {
		s.renamed[string(e.Revision())] = string(clean.Revision())
	}
	return clean, err
}

// episode returns nil for one that is clean.
func (s *Scrubber) episode(e *derive.Entry) any {
	episode := *e.Episode
	tally := s.Policy.Episode(&episode)
	if tally == (redact.Tally{}) && episode.ID == e.Episode.ID && episode.After == e.Episode.After {
		return nil
	}
	if s.secrets == nil {
		s.secrets, s.renamed = map[derive.EpisodeName][]string{}, map[string]string{}
	}
	if _, again := s.secrets[e.Name()]; !again {
		s.Episodes = append(s.Episodes, graph.Purged{Scope: e.Scope, ID: episode.ID})
	}
	s.Tally.Add(tally)
	s.secrets[e.Name()] = append(s.secrets[e.Name()], redact.SecretsIn(e.Episode)...)
	s.renamed[e.Episode.ID], episode.Scope = episode.ID, ""
	return episode
}

// other goes through the strings of any record, be it of a later version. It returns nil for one that is clean.
func (s *Scrubber) other(e *derive.Entry) any {
	var secrets []string
	for _, id := range e.EpisodeIDs() {
		secrets = append(secrets, s.secrets[derive.EpisodeName{Scope: e.Scope, ID: id}]...)
	}
	var body any
	decoder := json.NewDecoder(bytes.NewReader(e.Body))
	if decoder.UseNumber(); decoder.Decode(&body) != nil {
		return nil
	}
	changed := false
	body = mapStrings(body, func(text string) string {
		clean, known := s.renamed[text]
		if !known {
			clean = s.Policy.Counting(redact.Without(text, secrets), &s.Tally)
		}
		changed = changed || clean != text
		return clean
	})
	if !changed {
		return nil
	}
	return body
}

func mapStrings(value any, change func(string) string) any {
	switch v := value.(type) {
	case string:
		return change(v)
	case []any:
		for i := range v {
			v[i] = mapStrings(v[i], change)
		}
	case map[string]any:
		for key := range v {
			v[key] = mapStrings(v[key], change)
		}
	}
	return value
}

// record is [Scrubber.Entry] in place.
func (s *Scrubber) record(record *graph.Record) error {
	e, err := derive.Decode(*record)
	if err == nil {
		e, err = s.Entry(e)
	}
	if err == nil {
		*record = e.Record
	}
	return err
}
