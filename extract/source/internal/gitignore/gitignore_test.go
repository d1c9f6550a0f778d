package gitignore

import (
	"io/fs"
	"os"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"testing/fstest"
)

func kept(fsys fs.FS, dir string, r Rules) (names []string) {
	r = r.Enter(fsys, dir)
	entries, _ := fs.ReadDir(fsys, dir)
	for _, e := range entries {
		switch name := path.Join(dir, e.Name()); {
		case e.Name() == ".git" || r.Ignore(name, e.IsDir()):
		case e.IsDir():
			names = append(names, kept(fsys, name, r)...)
		default:
			names = append(names, name)
		}
	}
	slices.Sort(names)
	return names
}

func TestAsGitDoes(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil && os.Getenv("CI") == "" {
		t.Skip("git is not installed")
	}
	top, config := t.TempDir(), t.TempDir()
	t.Setenv("XDG_CONFIG_HOME", config)
	t.Setenv("GIT_CONFIG_GLOBAL", os.DevNull)
	git := func(dir string, args ...string) string {
		out, err := exec.CommandContext(t.Context(), "git", append([]string{"-C", dir}, args...)...).Output()
		if err != nil {
			t.Fatal(err)
		}
		return string(out)
	}
	git(top, "init", "--template=")
	files := fstest.MapFS{
		".gitignore": {Data: []byte("\ufeffdist/\r\n# a.md\n/top.md\n*.log  \n!keep.log\ndocs/**/draft*\n{a,b}.md\n" +
			"\\#x.md\nall/**\n!all/a.md\nmine/*\n[0-9].md\n")},
		"docs/.gitignore":   {Data: []byte("b.md\n!x.log\n/sub/top.md")},
		".git/info/exclude": {Data: []byte("secret.md")},
	}
	for _, dir := range []string{".", "dist", "docs", "docs/sub", "docs/sub/dist", "all", "all/sub", "mine"} {
		for name := range strings.FieldsSeq("a.md b.md {a,b}.md #x.md top.md x.log keep.log draft.md secret.md own.md 7.md") {
			files[path.Join(dir, name)] = &fstest.MapFile{}
		}
	}
	if err := os.CopyFS(top, files); err != nil {
		t.Fatal(err)
	}
	if err := os.CopyFS(config, fstest.MapFS{"git/ignore": {Data: []byte("own.md")}}); err != nil {
		t.Fatal(err)
	}
	for _, dir := range []string{".", "docs", "docs/sub"} {
		dir = filepath.Join(top, dir)
		want := strings.Fields(git(dir, "ls-files", "--others", "--exclude-standard"))
		if got := kept(os.DirFS(dir), ".", Around(dir)); !slices.Equal(got, want) {
			t.Errorf("in %s:\n kept %q\n git  %q", dir, got, want)
		}
	}
	for _, dir := range []string{"dist", "mine"} {
		dir = filepath.Join(top, dir)
		if got := kept(os.DirFS(dir), ".", Around(dir)); len(got) != 11 {
			t.Errorf("of a folder that is ignored but named, only %q are kept", got)
		}
	}
}

func FuzzRules(f *testing.F) {
	f.Add("a/**\n!\\ \n[", "a/b")
	f.Fuzz(func(t *testing.T, patterns, name string) {
		fsys := fstest.MapFS{"sub/.gitignore": {Data: []byte(patterns)}}
		if (Rules{}).Enter(fsys, "sub").Ignore(name, false) && !strings.HasPrefix(path.Clean(name), "sub/") {
			t.Errorf("%q reaches outside its folder, to %q", patterns, name)
		}
	})
}
