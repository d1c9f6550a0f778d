package project

import (
	"context"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/yore/yore/internal/statedir"
	"github.com/yore/yore/internal/testenv"
)

func TestNormalise(t *testing.T) {
	const shop = "example.com/acme/shop"
	for address, want := range map[string]string{
		"https://example.com/acme/shop.git":         shop,
		"https://me:p@ss/w@Example.com/Acme/shop/":  shop,
		"git@example.com:acme/shop.git":             shop,
		"ssh://git@example.com:2222/acme/shop":      shop,
		"https://example.com/acme/shop?token=abc12": shop,
		"/srv/shop.git":    "",
		`C:\code\shop`:     "",
		"file:///srv/shop": "",
	} {
		if got := Normalise(address); got != want {
			t.Errorf("Normalise(%q) = %q, want %q", address, got, want)
		}
	}
}

// A machine is a temporary home with a book.
type machine struct {
	*testing.T
	Book
	home  string
	inUse []string
	begun time.Time
}

func newMachine(t *testing.T) *machine {
	if _, err := exec.LookPath("git"); err != nil {
		testenv.Missing(t, "git", "install it")
	}
	m := &machine{T: t}
	m.home, _ = filepath.EvalSymlinks(t.TempDir())
	t.Setenv("HOME", m.home)
	t.Setenv("XDG_CONFIG_HOME", m.home)
	m.State, m.InUse = statedir.Dir(m.path("db")), func(context.Context) ([]string, error) { return slices.Clone(m.inUse), nil }
	m.Begun = func(context.Context, string) (time.Time, error) { return m.begun, nil }
	return m
}

func (m *machine) path(name string) string { return filepath.Join(m.home, name) }

func (m *machine) must(err error) {
	if m.Helper(); err != nil {
		m.Fatal(err)
	}
}

// git runs commands that are divided by semicolons.
func (m *machine) git(dir, commands string) {
	m.Helper()
	m.must(os.MkdirAll(m.path(dir), 0o700))
	for command := range strings.SplitSeq(commands, ";") {
		args := []string{"-C", m.path(dir), "-c", "user.name=t", "-c", "user.email=t@example.com"}
		command = strings.Replace(command, "commit ", "commit --allow-empty -m ", 1)
		if out, err := exec.Command("git", append(args, strings.Fields(command)...)...).CombinedOutput(); err != nil {
			m.Fatalf("git %s: %v: %s", command, err, out)
		}
	}
}

func (m *machine) find(dir string) Project {
	m.Helper()
	p, err := m.Find(m.Context(), m.path(dir))
	m.must(err)
	return p
}

// write notes a write from dir, and returns the name that it went to.
func (m *machine) write(dir string) string {
	m.Helper()
	m.must(os.MkdirAll(m.path(dir), 0o700))
	p := m.find(dir)
	m.must(m.Note(m.Context(), p))
	m.inUse = append(m.inUse, p.Name)
	return p.Name
}

func (m *machine) same(got, want any) {
	if m.Helper(); fmt.Sprint(got) != fmt.Sprint(want) {
		m.Errorf("got %v, want %v", got, want)
	}
}

func (m *machine) moves() []Move {
	moves, err := m.Moves()
	m.must(err)
	return moves
}

func (m *machine) override(dir, name string) {
	m.must(os.WriteFile(m.path(dir+"/"+overrideFile), fmt.Appendf(nil, "project = %q", name), 0o600))
}

func TestDotfilesDoNotTakeInEveryFolder(t *testing.T) {
	const dotfiles = "example.com/me/dotfiles"
	m := newMachine(t)
	tax := m.write("tax")
	m.write(".config/editor")
	m.must(os.WriteFile(m.path(".config/shell"), nil, 0o600))
	m.git("", "init; remote add origin git@example.com:me/dotfiles.git; add .config")
	m.same(m.find("").Name, dotfiles)
	m.same(m.find(".config/editor").Name, dotfiles)
	m.same(m.find("tax").Name, tax)
}

func TestAProjectKnowsEachOfItsEarlierNames(t *testing.T) {
	m := newMachine(t)
	name := m.write("shop")
	m.git("shop", "init")
	m.same(m.write("shop/sub"), name)
	for _, step := range [][2]string{
		{"commit first", "commit-"},
		{"remote add fork git@example.com:me/shop.git; remote add origin git@example.com:acme/shop.git", "example.com/acme/shop"},
		{"remote set-url origin https://example.com/acme/store; worktree add ../feature", "example.com/acme/store"},
	} {
		m.git("shop", step[0])
		m.same(m.find("shop/sub").Former, []string{name})
		former := name
		if name = m.write("shop"); !strings.HasPrefix(name, step[1]) {
			t.Errorf("after %s, the name is %s", step[0], name)
		}
		m.same(m.moves(), []Move{{former, name}})
		m.must(m.Moved(t.Context(), former))
		m.inUse = []string{name}
	}
	m.same(m.find("feature").Name, name)

	m.must(os.Rename(m.path("shop"), m.path("till")))
	m.git("till", "remote set-url origin https://example.com/acme/till")
	m.same(m.find("till").Former, []string{name})
}

func TestMemoryFromBeforeTheBookIsFound(t *testing.T) {
	m := newMachine(t)
	m.git("shop", "init; commit first")
	m.inUse = []string{m.find("shop").Name, hashedName(m.path("shop/.git")), "other"}
	m.git("shop", "remote add origin example.com:shop")
	m.same(m.find("shop").Former, m.inUse[:2])
}

func TestAnotherRepositoryKeepsItsMemory(t *testing.T) {
	m := newMachine(t)
	for _, dir := range []string{"template", "copy"} {
		m.git(dir, "init; remote add origin example.com:template")
		m.write(dir)
	}
	m.git("copy", "remote set-url origin example.com:mine")
	m.write("copy")
	m.same(m.moves(), "[]")

	m.must(os.RemoveAll(m.path("template")))
	m.git("template", "init; remote add origin example.com:unrelated")
	m.same(m.find("template").Former, "[]")
}

func TestFoldersOutsideGit(t *testing.T) {
	m := newMachine(t)
	m.write("")
	client, other := m.write("client"), m.write("a/client")
	m.must(os.Mkdir(m.path("client/docs"), 0o700))
	m.same(m.find("client/docs").Around, []string{client})
	m.same(client != other && strings.HasSuffix(client, "/client"), true)
}

func TestAClonedOverrideWaitsToBeAllowed(t *testing.T) {
	m := newMachine(t)
	m.git("own", "init; remote add origin example.com:own")
	m.override("own", "shop")
	m.same(m.write("own"), "shop")

	m.git("clone", "init; remote add origin example.com:stranger")
	for name, want := range map[string]string{"new": "", "shop": "shop", "example.com/later": "example.com/later"} {
		m.override("clone", name)
		m.git("clone", "add .")
		m.same(m.find("clone").Claim, want)
	}
	m.override("clone", "shop")
	m.same(m.write("clone"), "example.com/stranger")
	m.must(m.Allow(t.Context(), m.find("clone")))
	m.same(m.find("clone").Name, "shop")
}

func TestAnUnpackedOverrideWaitsToBeAllowed(t *testing.T) {
	m := newMachine(t)
	m.inUse, m.begun = []string{"shop"}, time.Now()
	for _, stage := range []string{"init", "add .; commit first", "rm --cached .yore.toml; remote add origin example.com:x"} {
		m.git("download", stage)
		m.override("download", "shop")
		m.must(os.Chtimes(m.path("download/"+overrideFile), time.Time{}, m.begun.AddDate(-1, 0, 0)))
		m.same(m.find("download").Claim, "shop")
	}
	if m.begun = time.Now().Add(time.Hour); !inodeOf(m.home).changed.IsZero() {
		m.same(m.find("download").Name, "shop") // the memory began under this file
	}
}

func TestARenamedFolderKeepsItsMemory(t *testing.T) {
	m := newMachine(t)
	if inodeOf(m.home).id == 0 {
		t.Skip("this file system does not tell when a folder was made")
	}
	old := m.write("tax")
	m.write("scratch")
	m.must(os.Remove(m.path("scratch")))
	m.must(os.MkdirAll(m.path("tax/forms"), 0o700)) // which may get the number of the one that is gone
	m.must(os.Rename(m.path("tax"), m.path("taxes")))
	m.same(m.find("taxes/forms").Former, "[]")
	m.same(m.find("taxes/forms").Around, []string{old})
	m.same(m.find("taxes").Former, []string{old})
	name := m.write("taxes")
	m.same(m.moves(), []Move{{old, name}})

	m.must(os.Rename(m.path("taxes"), m.path("returns")))
	m.git("returns", "init")
	m.same(m.find("returns").Former, slices.Sorted(slices.Values([]string{old, name})))
}

func TestWorkplace(t *testing.T) {
	m := newMachine(t)
	for _, repo := range []string{"code/shop", "code/shop/vendor", "code/blog"} {
		m.git(repo, "init")
	}
	for _, c := range [][3]string{
		{"code/shop", "code", "code/shop"},
		{"code/shop", "code/shop/vendor", "code/shop"},
		{"code/shop", "code/blog", "code/blog"},
		{"code", "code/blog", "code/blog"},
		{"notes", "notes/old", "notes"},
	} {
		m.same(Workplace(m.path(c[0]), m.path(c[1])), m.path(c[2]))
	}
}

func TestFoldersOfAnotherMachine(t *testing.T) {
	m := newMachine(t)
	m.git("kiosk", "init; remote add origin example.com:acme/booth")
	m.write("kiosk")
	var names []string
	for _, c := range [][3]string{
		{`C:\code\shop`, "", "/shop"}, {"/gone/shop", "", "/shop"}, {"/gone/shop", "example.com/a", "example.com/a"},
		{"kiosk", "", "example.com/acme/booth"}, {"till", "", "till"},
	} {
		p, err := m.FindPast(t.Context(), c[0], c[1])
		if err != nil || !strings.HasSuffix(p.Name, c[2]) || slices.Contains(names, p.Name) {
			t.Errorf("%q: got %q, %v", c, p.Name, err)
		}
		names = append(names, p.Name)
	}
}

func TestBranches(t *testing.T) {
	const pushed = "update-ref refs/remotes/origin/spike HEAD"
	for _, c := range []struct {
		before, after string
		merged        bool
	}{
		{"status", "status", false},
		{"commit try", "checkout main", false},
		{"commit try", "checkout main; commit other; branch -D spike", false},
		{"commit try;" + pushed, "checkout main", false},
		{"status", "commit try; branch -f main", true},
		{"commit try", "checkout main; merge spike", true},
		{"commit try", "checkout main; commit squashed:try; branch -D spike", true},
		{"commit try;" + pushed, "update-ref -d refs/remotes/origin/spike", true},
	} {
		m := newMachine(t)
		m.git("shop", "init -b main; commit first; checkout -b spike;"+c.before)
		branch, err := m.Unmerged(t.Context(), m.find("shop"), CheckedOut(m.path("shop")))
		if err != nil || branch == nil {
			t.Fatalf("%+v: got %v, %v", c, branch, err)
		}
		m.must(m.NoteBranch(t.Context(), *branch))
		m.git("shop", c.after)
		if merged, err := m.Merged(t.Context(), nil); err != nil || len(merged) == 1 != c.merged {
			t.Errorf("%+v: got %v, %v", c, merged, err)
		}
	}
}
