package project

import (
	"cmp"
	"os"
	"path/filepath"
	"strings"
)

// remote returns the normalised address of origin, else of the first remote that has one, else "".
func (r *repository) remote() string {
	config, err := os.ReadFile(filepath.Join(r.common, "config"))
	if err != nil {
		return ""
	}
	return remoteIn(string(config))
}

func remoteIn(config string) string {
	var remote, origin, first string
	for line := range strings.Lines(config) {
		line = strings.TrimSpace(line)
		if header, ok := strings.CutPrefix(line, "["); ok {
			header, line, _ = strings.Cut(header, "]")
			section, name, _ := strings.Cut(header, " ")
			if remote = ""; strings.EqualFold(section, "remote") {
				remote = strings.Trim(name, `" `)
			}
		}
		key, value, _ := strings.Cut(line, "=")
		if remote == "" || !strings.EqualFold(strings.TrimSpace(key), "url") {
			continue
		}
		address := Normalise(unquote(value))
		if first = cmp.Or(first, address); remote == "origin" {
			origin = cmp.Or(origin, address)
		}
	}
	return cmp.Or(origin, first)
}

// unquote returns a value of git's configuration without its quotes or its comment.
func unquote(value string) string {
	value = strings.TrimSpace(value)
	if quoted, ok := strings.CutPrefix(value, `"`); ok {
		value, _, _ = strings.Cut(quoted, `"`)
	} else if comment := strings.IndexAny(value, "#;"); comment >= 0 {
		value = value[:comment]
	}
	return strings.TrimSpace(value)
}

// Normalise turns every spelling of a remote into host/path, with no credentials, port or ".git". It returns "" for a
// local path, which means nothing on another machine.
func Normalise(address string) string {
	address = strings.ToLower(address)
	var host, path string
	if scheme, rest, isURL := strings.Cut(address, "://"); isURL {
		if scheme == "file" {
			return ""
		}
		rest, _, _ = strings.Cut(rest, "?")
		host, path, _ = strings.Cut(withoutUser(rest), "/")
		if colon := strings.LastIndex(host, ":"); colon > strings.LastIndex(host, "]") {
			host = host[:colon]
		}
	} else if host, path, _ = strings.Cut(withoutUser(address), ":"); len(host) < 2 || strings.ContainsAny(host, `/\`) {
		return "" // not host:path, but a path, perhaps with a drive letter
	}
	path = strings.TrimSuffix(strings.Trim(path, "/"), ".git")
	if host == "" || path == "" {
		return ""
	}
	return strings.Join(strings.Fields(host+"/"+path), "-")
}

// withoutUser cuts at the last "@", since a password may hold any character.
func withoutUser(address string) string { return address[strings.LastIndex(address, "@")+1:] }
