package setup

import (
	"errors"
	"fmt"
	"maps"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/BurntSushi/toml"
)

const serverHeader = "[mcp_servers." + name + "]"

var errTOMLForm = errors.New("mcp_servers is written in a form that setup cannot edit: use " + serverHeader + " tables")

// tomlServer is the part that puts settings into the table of yore's MCP server, and keeps any others there.
func tomlServer(path string, settings map[string]any) part {
	return part{
		path: path, what: "the MCP server", shared: true,
		add:    func(text string, _ *fileRecord) (string, error) { return editServer(text, settings) },
		remove: func(text string, _ *fileRecord) (string, error) { return editServer(text, nil) },
	}
}

// editServer updates the server's table, or drops it if settings is nil. No library edits TOML in place, so this goes
// by lines, and then decodes the result to be sure that nothing else changed.
func editServer(text string, settings map[string]any) (string, error) {
	others, server, err := decodeServer(text)
	if err != nil {
		return "", err
	}
	if settings != nil {
		merged := map[string]any{}
		maps.Copy(merged, server)
		maps.Copy(merged, settings)
		settings = merged
	}
	if reflect.DeepEqual(server, settings) {
		return text, nil
	}
	if regexp.MustCompile(`(?m)^\s*["']?mcp_servers["']?\s*=`).MatchString(text) {
		return "", errTOMLForm // our decoder lets an inline table be extended, but TOML does not
	}
	edited := dropServer(text)
	if settings != nil {
		if edited, err = appendServer(edited, settings); err != nil {
			return "", err
		}
	}
	othersNow, serverNow, err := decodeServer(edited)
	if err != nil || others != othersNow || !reflect.DeepEqual(serverNow, settings) {
		return "", errTOMLForm
	}
	return edited, nil
}

// decodeServer returns the server's settings, and a rendering of all others.
func decodeServer(text string) (others string, server map[string]any, err error) {
	all := map[string]any{}
	if _, err := toml.Decode(text, &all); err != nil {
		return "", nil, err
	}
	if servers, ok := all["mcp_servers"].(map[string]any); ok {
		server, _ = servers[name].(map[string]any)
		if delete(servers, name); len(servers) == 0 {
			delete(all, "mcp_servers")
		}
	}
	return fmt.Sprint(all), server, nil
}

func appendServer(text string, settings map[string]any) (string, error) {
	// The encoder would give mcp_servers a header, which the text may have already.
	var table strings.Builder
	encoder := toml.NewEncoder(&table)
	encoder.Indent = ""
	if err := encoder.Encode(map[string]any{"mcp_servers": map[string]any{name: settings}}); err != nil {
		return "", err
	}
	added := strings.TrimPrefix(table.String(), "[mcp_servers]\n")
	if text != "" {
		added = "\n" + added
	}
	if strings.Contains(text, "\r\n") {
		added = strings.ReplaceAll(added, "\n", "\r\n")
	}
	return text + added, nil
}

// dropServer takes out the server's tables with the line break before each. Comments after a table's last setting
// belong to what follows, and stay.
func dropServer(text string) string {
	header := regexp.MustCompile(`(?m)^[ \t]*\[.*\][ \t]*(#.*)?\r?$`)
	ours := regexp.MustCompile(`^\s*\[\s*mcp_servers\s*\.\s*["']?` + name + `["']?\s*[.\]]`)
	end := len(text)
	for _, at := range slices.Backward(header.FindAllStringIndex(text, -1)) {
		start := at[0]
		if table := text[start:end]; ours.MatchString(table) {
			before, after := text[:start], text[start+settingsLength(table):]
			if after == "" || strings.HasSuffix(before, "\n\n") || strings.HasSuffix(before, "\n\r\n") {
				before = strings.TrimSuffix(strings.TrimSuffix(before, "\n"), "\r")
			}
			text, start = before+after, len(before)
		}
		end = start
	}
	return text
}

// settingsLength returns where the last line of table that is neither blank nor a comment ends.
func settingsLength(table string) (length int) {
	at := 0
	for line := range strings.Lines(table) {
		at += len(line)
		if line = strings.TrimSpace(line); line != "" && line[0] != '#' {
			length = at
		}
	}
	return length
}
