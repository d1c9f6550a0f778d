package source

import (
	"encoding/json"
	"fmt"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"
)

// The records here are made up, in the shapes that Claude Code 2.1.358 and Codex 0.177.3 write.

func quoted(text string) string {
	data, _ := json.Marshal(text)
	return string(data)
}

func dialogue(content string) string {
	var told []string
	for _, item := range readAll("f", content) {
		_, turns, _ := strings.Cut(retell([]Item{item})[0], "|")
		told = append(told, turns)
	}
	return strings.Join(told, "||")
}

func claudeCall(tool, output, inBlock, extra string) string {
	return claudeSays("user", "1", `"Go."`, "") +
		claudeSays("assistant", "2", `[{"type":"tool_use","id":"t","name":"`+tool+`","input":{}}]`, "") +
		claudeSays("user", "3", `[{"type":"tool_result","tool_use_id":"t","content":`+output+inBlock+`}]`, extra)
}

func claudePrompt(text string) string { return claudeSays("user", "1", quoted(text), "") }

func codexPrompt(text string) string {
	return codexSays("event_msg", `{"type":"user_message","message":`+quoted(text)+`}`)
}

var codexStart = codexSays("session_meta", `{"id":"s","cwd":"/src/kiosk"}`) + codexPrompt("Go.")

func codexScript(script, items string, output ...string) string {
	blocks, _ := json.Marshal(output)
	return codexStart +
		codexSays("response_item", `{"type":"custom_tool_call","name":"exec","call_id":"c","input":`+quoted(script)+`}`) +
		items + codexSays("response_item", `{"type":"custom_tool_call_output","call_id":"c","output":`+string(blocks)+`}`)
}

func codexRan(command string, exit int) string {
	return codexSays("event_msg", fmt.Sprintf(`{"type":"item_completed","item":{"type":"CommandExecution",`+
		`"id":"exec-1","command":["/bin/sh","-lc",%q],"aggregated_output":"red","exit_code":%d}}`, command, exit))
}

func TestNothingOfASessionIsLost(t *testing.T) {
	const (
		refused = "user> Go.|tool> Bash (failed: refused by the user)|user> Archive it."
		found   = "assistant> " + reportLead + "No index."
		notice  = "<task-notification>\n<summary>NOISE</summary>\n<result>No index.</result>\n</task-notification>"
	)
	image := strings.Repeat("iVBORw0K", 17<<17)
	for name, c := range map[string][2]string{
		"answers": {
			claudeCall("Ask", `"NOISE"`, "", `,"toolUseResult":{"questions":[{"question":"Who?"},{"question":"How?"}],`+
				`"answers":{"How?":"Fast","Who?":"Ada"},"annotations":{"How?":{"notes":"or not"}}}`),
			"user> Go.|tool> Ask|assistant> Who?|user> Ada|assistant> How?|user> Fast\n\nor not",
		},
		"refusal": {claudeCall("Bash", `"NOISE"`, `,"is_error":true`, `,"userFeedback":"Archive it."`), refused},
		"older refusal": {claudeCall("Bash", `"The user doesn't want to proceed. To tell you how to proceed, `+
			`the user said:\nArchive it."`, `,"is_error":true`, `,"toolUseResult":"Error"`), refused},
		"output that quotes a refusal": {
			claudeCall("Bash", `"grep: To tell you how to proceed, the user said:\nNo."`, `,"is_error":true`, ""),
			"user> Go.|tool> Bash (failed: grep: To tell you how to proceed, the user said:)",
		},
		"words beside a result": {
			claudeCall("Bash", `"NOISE"`, `},{"type":"text","text":"Keep logs."`, ""), "user> Go.|tool> Bash|user> Keep logs.",
		},
		"slash command": {claudePrompt("<command-message>fix</command-message>\n<command-name>/fix</command-name>\n" +
			"<command-args>the till</command-args>"), "user> /fix the till"},
		"setting": {claudePrompt("<command-name>/model</command-name><command-args>big</command-args>"), ""},
		"subagent": {
			claudeCall("Agent", `["No index.","agentId: NOISE"]`, "", "") + claudeSays("assistant", "4", `"Fixed."`, ""),
			"user> Go.|tool> Agent|" + found + "|assistant> Fixed.",
		},
		"subagent in the background": {
			claudeCall("Agent", `"Async agent launched. NOISE"`, "", "") +
				claudeSays("user", "4", quoted(notice), `,"origin":{"kind":"task-notification"}`),
			"user> Go.|tool> Agent||" + found,
		},
		"fork after a recap": {
			strings.Replace(claudeSays("user", "1", `"NOISE"`, `,"isCompactSummary":true`), "09:00", "09:30", 1) +
				claudeSays("assistant", "2", `"NOISE"`, "") + claudeSays("user", "3", `"Go."`, ""), "user> Go.",
		},
		"paste": {
			claudePrompt("See:<pasted_content id=\"1\">\nI moved. ```\n</pasted_content id=\"1\">"),
			"user> See:\n````\nI moved. ```\n````",
		},
		"paste alone": {claudePrompt("<pasted_content id=\"1\">\nI moved.\n</pasted_content id=\"1\">"), "user> I moved."},
		"wrapping": {claudePrompt("<system_instruction>NOISE</system_instruction>\nSender (untrusted metadata):\n" +
			"```json\n{}\n```\n\n[Mon 2025-03-10 09:00 UTC] Go."), "user> Go."},
		"large image": {claudeSays("user", "1", `[{"type":"image","source":{"data":"`+image+`"}},`+
			`{"type":"text","text":"Why?"}]`, ""), "user> Why?"},
		"large image in Codex": {codexStart + codexSays("event_msg",
			`{"type":"user_message","images":["data:image/png;base64,`+image+`"],"message":"Why?"}`), "user> Go.||user> Why?"},
		"script": {
			codexScript(`await tools.exec_command({cmd: "make \"a\""}); await tools.exec_command({cmd})`,
				codexRan(`make "a"`, 2)+codexRan("ls", 0)+codexRan("pwd", 0), "Script completed"),
			`user> Go.|tool> exec_command: make "a" (failed: red)|tool> exec_command: ls|tool> exec_command: pwd`,
		},
		"script without items": {
			codexScript("text(await tools.exec_command({'cmd':`make`}))", "", "Script completed",
				`{"exit_code":2,"output":"red"}`), "user> Go.|tool> exec_command: make (failed: red)",
		},
		"script that throws": {
			codexScript(`tools.apply_patch("*** Begin Patch\n*** Add File: a\n+NOISE")`, "", "Script failed",
				"Script error:\nError: no"), "user> Go.|tool> apply_patch: Add File: a|tool> exec (failed: Error: no)",
		},
		"answers in Codex": {
			codexStart + codexSays("response_item", `{"type":"function_call","name":"request_user_input","call_id":"c",`+
				`"arguments":`+quoted(`{"questions":[{"id":"a","question":"Who?"}]}`)+`}`) +
				codexSays("response_item", `{"type":"function_call_output","call_id":"c","output":`+
					quoted(`{"answers":{"a":{"answers":["Ada"]}}}`)+`}`) +
				codexPrompt(`<send_user_message_question_reply>[{"question":"How?","answer":"Fast"}]`+
					`</send_user_message_question_reply>`),
			"user> Go.|tool> request_user_input|assistant> Who?|user> Ada||assistant> How?|user> Fast",
		},
		"subagent in Codex": {codexStart + codexSays("response_item", `{"type":"agent_message","content":`+
			quoted("Message Type: FINAL_ANSWER\nSender: NOISE\nPayload:\nNo index.")+`}`), "user> Go.|" + found},
		"fork in Codex": {
			codexSays("session_meta", `{"id":"00000000-0005-7000","forked_from_id":"p"}`) +
				codexSays("event_msg", `{"type":"task_started","turn_id":"00000000-0004-7fff"}`) + codexPrompt("NOISE") +
				codexSays("event_msg", `{"type":"task_started","turn_id":"00000000-0006-7000"}`) + codexPrompt("Go."),
			"user> Go.",
		},
	} {
		if got := dialogue(c[0]); got != c[1] {
			t.Errorf("%s:\n got %.300q\nwant %q", name, got, c[1])
		}
	}
}

// claudeTree writes exchanges given as "b<a": the prompt b follows the reply to a.
func claudeTree(exchanges string) (content string) {
	for exchange := range strings.FieldsSeq(exchanges) {
		id, parent, _ := strings.Cut(exchange, "<")
		content += fmt.Sprintf(`{"type":"system","uuid":"before %s","parentUuid":"reply %s"}`+"\n", id, parent) +
			claudeSays("user", id, quoted(id), `,"parentUuid":"before `+id+`"`) +
			claudeSays("assistant", "reply "+id, `"Done."`, `,"parentUuid":`+quoted(id))
	}
	return content
}

func TestRewinds(t *testing.T) {
	rollBack := func(n int) string {
		return codexSays("event_msg", fmt.Sprintf(`{"type":"thread_rolled_back","num_turns":%d}`, n))
	}
	gemini := func(id string) string { return fmt.Sprintf(`{"id":%q,"type":"user","content":%q}`+"\n", id, id) }
	for content, want := range map[string]string{
		claudeTree("a b<a c<b"):             "",
		claudeTree("a b<a c<b d<a e<d"):     "bc",
		claudeTree("a b<a c<a d<a"):         "bc",
		claudeTree("a b<a c<a d<b e<c f<d"): "", // two windows
		codexStart + codexPrompt("b") + codexPrompt("c") + rollBack(1) + codexPrompt("d") + rollBack(2):              "bcd",
		`{"sessionId":"s","projectHash":"p"}` + "\n" + gemini("a") + gemini("b") + gemini("c") + `{"$rewindTo":"b"}`: "bc",
	} {
		whole, got := readAll("f", content), ""
		for _, item := range whole {
			if item.Episode.Rewound && !item.Episode.Readable() {
				got += item.Episode.Turns[0].Text
			}
		}
		if got != want {
			t.Errorf("%q are rewound, not %q, in\n%s", got, want, content)
		}
		path, followed, cursor, written := filepath.Join(t.TempDir(), "f"), map[string]bool{}, Cursor{}, ""
		for line := range strings.Lines(content) {
			var items []Item
			written += line
			items, cursor = followText(t, path, written, cursor, "")
			for _, item := range items {
				followed[item.Episode.ID] = item.Episode.Rewound
			}
		}
		if slices.ContainsFunc(whole, func(item Item) bool { return followed[item.Episode.ID] != item.Episode.Rewound }) {
			t.Errorf("following gives %v for\n%s", followed, content)
		}
	}
}

func TestEachExchangeHasItsOwnPlace(t *testing.T) {
	in := func(dir, record string) string { return strings.Replace(record, "/src/kiosk", dir, 1) }
	claude := claudeSays("user", "1", `"Go."`, `,"gitBranch":"main"`) + in("/b", claudeSays("assistant", "2", `"A."`, "")) +
		in("/b", claudeSays("user", "3", `"On."`, `,"gitBranch":"spike"`))
	codex := codexSays("session_meta", `{"id":"s","cwd":"/a","git":{"repository_url":"https://u:p@example.com/a.git"}}`) +
		codexPrompt("Go.") + codexSays("turn_context", `{"cwd":"/b"}`) + codexPrompt("On.")
	for content, want := range map[string][]Place{
		claude: {
			{Dir: "/src/kiosk", Start: "/src/kiosk", Visited: []string{"/b"}, Branch: "main"},
			{Dir: "/b", Start: "/src/kiosk", Branch: "spike"},
		},
		codex: {{Dir: "/a", Start: "/a", Remote: "example.com/a"}, {Dir: "/b", Start: "/a", Remote: "example.com/a"}},
	} {
		path := filepath.Join(t.TempDir(), "f")
		items, cursor := followText(t, path, content, Cursor{}, "")
		again, _ := followText(t, path, content, cursor, "")
		for i := range want {
			want[i].ByAgent = true
		}
		if got := []Place{items[0].Place, items[1].Place, again[0].Place}; !reflect.DeepEqual(got, append(want, want[1])) {
			t.Errorf("got %+v, want %+v", got, want)
		}
	}
}
