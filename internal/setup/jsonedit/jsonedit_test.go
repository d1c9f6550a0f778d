package jsonedit

import (
	"strings"
	"testing"
)

var layouts = []string{
	"", " \n", "{}", "{ }\n", "{\n}", `{"z":1}`, `{"a": {}, "list": [ ]}`, `{"a": {"b": 2}, "list": [1]}`,
	"\uFEFF{\r\n\t\"z\": 1e3\r\n}\r\n", "// top\n{\n  z: 'it\\'s', // why\n  list: [1,],\n}\n",
	"{\n  \"z\": \"//\" // last\n}", "{ /* nothing */ }", "{\n  // nothing\n}", "{\"z\": 1 /* c */ }",
}

func addAndDelete(t *testing.T, text string) (restored string, err error) {
	blanks := Blanks{}
	doc := Open(text, blanks)
	doc.Set("<x>", "a", "yore", "command")
	doc.Append("item", "list")
	added, err := doc.Text()
	if err != nil {
		return "", err
	}
	doc = Open(added, blanks)
	items := doc.Keys("list")
	last := items[len(items)-1]
	if doc.Get("a", "yore", "command") != "<x>" || doc.Get("list", last) != "item" {
		t.Errorf("%q became %q", text, added)
	}
	doc.Delete("a", "yore")
	doc.Delete("list", last)
	if restored, err = doc.Text(); err != nil {
		t.Errorf("deleting from %q: %v", added, err)
	}
	return restored, nil
}

func TestDeleteUndoesAdding(t *testing.T) {
	for _, text := range layouts {
		if got, err := addAndDelete(t, text); got != text || err != nil {
			t.Errorf("%q came back as %q, %v", text, got, err)
		}
	}
}

func TestDeleteKeepsWhatFollowsAComment(t *testing.T) {
	doc := Open("{a: 1, // why\n b: 2, c: 3\n}", Blanks{})
	if doc.Delete("b"); doc.Get("c") != "3" {
		t.Error(doc.Text())
	}
}

func TestRefusals(t *testing.T) {
	for text, want := range map[string]string{
		"[]":                                "line 1: expected an object",
		"{\n\"a\": nope}":                   "line 2: expected a value",
		`{"z": 1 "b": 2}`:                   "expected a comma or }",
		`{"z": "open`:                       "expected a value",
		`{} {}`:                             "expected the end",
		`{"a": []}`:                         "a is not an object",
		`{"list": null}`:                    "list is not an array",
		`{"z":` + strings.Repeat("[", 9999): "levels of nesting",
	} {
		if _, err := addAndDelete(t, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%.20q: got %v, want %q", text, err, want)
		}
	}
}

func FuzzEdit(f *testing.F) {
	for _, text := range layouts {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		if got, err := addAndDelete(t, text); err == nil && got != text && !strings.Contains(text, "yore") {
			t.Errorf("%q came back as %q", text, got)
		}
	})
}
