package export_test

import (
	"bytes"
	"encoding/json"
	"os"
	"os/exec"
	"regexp"
	"strings"
	"testing"

	"github.com/yore/yore/internal/testenv"
)

func tool(t *testing.T, variable, what string) string {
	t.Helper()
	path := os.Getenv(variable)
	if path == "" {
		testenv.Missing(t, what, `run eval "$(scripts/consumers.sh)", which sets `+variable)
	}
	return path
}

func readWith(t *testing.T, cmd *exec.Cmd, data []byte) parsed {
	t.Helper()
	cmd.Stdin, cmd.Stderr = bytes.NewReader(data), t.Output()
	out, err := cmd.Output()
	must(t, err)
	var doc struct {
		Names []string
		Edges []map[string]string
	}
	must(t, json.Unmarshal(out, &doc))
	return parsed{doc.Names, doc.Edges}
}

func readInPython(format string) func(*testing.T, []byte) parsed {
	return func(t *testing.T, data []byte) parsed {
		python := tool(t, "YORE_TEST_PYTHON", "Python with NetworkX and rdflib")
		return readWith(t, exec.CommandContext(t.Context(), python, "testdata/read_graph.py", format), data)
	}
}

func readMermaid(t *testing.T, data []byte) parsed {
	script, err := os.ReadFile("testdata/read_mermaid.mjs")
	must(t, err)
	node := exec.CommandContext(t.Context(), "node", "--input-type=module", "--eval", string(script))
	node.Dir = tool(t, "YORE_TEST_MERMAID", "Mermaid") // where the script's imports are found
	return readWith(t, node, data)
}

// readCypher checks that, strings aside, each line is one of the statements that we mean to write.
func readCypher(t *testing.T, data []byte) (p parsed) {
	const str = `"(?:[^"\\]|\\.)*"`
	const field = `(\w+): (?:datetime\((` + str + `)\)|(` + str + `)|[\d.]+)`
	entity := regexp.MustCompile(
		`^MERGE \(e:Entity {id: (` + str + `)}\) SET e.name = (` + str + `)(, e.type = ` + str + `)?;$`)
	fact := regexp.MustCompile(`^MATCH \(a:Entity {id: (` + str + `)}\), \(b:Entity {id: (` + str + `)}\) ` +
		`MERGE \(a\)-\[f:FACT {fact: ` + str + `}]->\(b\) SET f = {((?:` + field + `(?:, )?)+)};$`)
	unquote := func(quoted string) (s string) {
		if quoted != "" {
			must(t, json.Unmarshal([]byte(quoted), &s))
		}
		return s
	}
	names := map[string]string{}
	for _, line := range strings.Split(strings.TrimSpace(string(data)), "\n")[1:] {
		if m := entity.FindStringSubmatch(line); m != nil {
			names[m[1]], p.names = unquote(m[2]), append(p.names, unquote(m[2]))
			continue
		}
		m := fact.FindStringSubmatch(line)
		if m == nil {
			t.Fatalf("unexpected statement %s", line)
		}
		e := map[string]string{"from": names[m[1]], "to": names[m[2]]}
		for _, f := range regexp.MustCompile(field).FindAllStringSubmatch(m[3], -1) {
			e[f[1]] = unquote(f[2] + f[3])
		}
		p.edges = append(p.edges, e)
	}
	return p
}
