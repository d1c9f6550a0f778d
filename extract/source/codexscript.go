package source

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/yore/yore/internal/lazy"
)

// scriptTool runs JavaScript, from which Codex's models call the other tools. The calls are read from the script.
// Newer files also have an item for each command that ran, which gives its failure, and the commands that were computed.
const scriptTool = "exec"

const (
	commandTool = "exec_command"
	jsString    = `("(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|\x60(?:[^\x60\\]|\\.)*\x60)`
)

var (
	scriptCall = lazy.Regexp(`\btools\.(\w+)\(`)
	jsArgument = lazy.Regexp(`\b(` + strings.Join(tellingArguments, "|") + `)["']?\s*:\s*` + jsString)
	patchedAt  = lazy.Regexp(`\*\*\* ((?:Add|Update|Delete) File: [^\n\\"]+)`)
	jsEscapes  = strings.NewReplacer(`\n`, "\n", `\t`, " ", `\\`, `\`, `\"`, `"`, `\'`, `'`, "\\`", "`")
)

// scriptBegan adds the calls that a script spells out.
func (c *conversation) scriptBegan(s stamp, id, script string) {
	calls := scriptCall().FindAllStringSubmatchIndex(script, -1)
	x := c.current(s)
	x.scripted = nil
	for i, m := range calls {
		tool, arguments := script[m[2]:m[3]], script[m[1]:]
		if i+1 < len(calls) {
			arguments = script[m[1]:calls[i+1][0]]
		}
		var about string
		if patch := patchedAt().FindStringSubmatch(script); tool == "apply_patch" && patch != nil {
			about = patch[1]
		} else if argument := jsArgument().FindStringSubmatch(arguments); argument != nil {
			about = jsEscapes.Replace(argument[2][1 : len(argument[2])-1])
		}
		input, _ := json.Marshal(about) // a string always can be
		x.scripted = append(x.scripted, fmt.Sprint(id, ".", i))
		c.call(s, x.scripted[i], tool, input)
	}
}

// scriptRan notes how a script's command went. It adds one that the script did not spell out.
func (c *conversation) scriptRan(s stamp, item *codexItem) {
	if !strings.HasPrefix(item.ID, scriptTool+"-") {
		return // called directly, and read from its own records
	}
	x, input := c.current(s), fmt.Appendf(nil, `{"command":%s}`, item.Command)
	id, digest := item.ID, digestCall(commandTool, input)
	isSpelt := func(id string) bool {
		call, pending := x.calls[id]
		return pending && (x.turns[call.turn].Text == digest || x.turns[call.turn].Text == commandTool)
	}
	if i := slices.IndexFunc(x.scripted, isSpelt); i >= 0 {
		id = x.scripted[i]
		x.turns[x.calls[id].turn].Text = digest
	} else {
		c.call(s, id, commandTool, input)
	}
	if item.ExitCode != 0 {
		c.callFailed(id, item.Output)
	}
	delete(x.calls, id)
}

// scriptEnded notes the failures that a script's output shows and no item has: the nth result is of the nth command.
func (c *conversation) scriptEnded(s stamp, id string, output content) {
	x := c.current(s)
	commands := slices.DeleteFunc(slices.Clone(x.scripted), func(id string) bool { return x.calls[id].tool != commandTool })
	allPending := len(commands) == len(x.scripted)
	for i := 1; i < len(output) && i <= len(commands) && allPending; i++ {
		if cause, failed := codexFailure(output[i].Text); failed {
			c.callFailed(commands[i-1], cause)
		}
	}
	if _, cause, failed := strings.Cut(output.text(), "Script error:"); failed {
		c.call(s, id, scriptTool, nil)
		c.callFailed(id, cause)
	}
}
