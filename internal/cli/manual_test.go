package cli

import (
	"errors"
	"flag"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/ops"
	"github.com/yore/yore/internal/testenv"
)

var update = flag.Bool("update", false, "write what the manual's examples print into its pages")

const top = "../.."

// manual returns the text of every page that is written for people, by its path.
func manual(t *testing.T) map[string]string {
	pages := map[string]string{}
	for _, pattern := range []string{"*.md", "docs/*.md", "*/README.md", "integrations/*/README.md"} {
		paths, _ := filepath.Glob(filepath.Join(top, pattern))
		if len(paths) == 0 {
			t.Fatalf("no page matches %s", pattern)
		}
		for _, path := range paths {
			pages[path] = readPage(t, path)
		}
	}
	return pages
}

func readPage(t *testing.T, path string) string {
	data, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return strings.ReplaceAll(string(data), "\r\n", "\n")
}

// fenced matches the blocks of code in a language. Its group is the code.
func fenced(language string) *regexp.Regexp {
	return regexp.MustCompile("(?ms)^```" + language + "\n(.*?)^```$")
}

// TestManualExamples runs the console blocks of each page in order, and compares what they print with the page.
func TestManualExamples(t *testing.T) {
	for path, page := range manual(t) {
		if !fenced("console").MatchString(page) {
			continue
		}
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			user := newcomer(t)
			replayed := fenced("console").ReplaceAllStringFunc(page, func(block string) string {
				steps := strings.Split(strings.TrimSuffix(block, "```"), "\n$ ")
				for i := 1; i < len(steps); i++ {
					command, want, _ := strings.Cut(strings.TrimSuffix(steps[i], "\n"), "\n")
					got := user.enter(command, want)
					if got != want && !*update {
						t.Errorf("%s\nprinted\n%s\nand the page has\n%s", command, got, want)
					}
					steps[i] = strings.TrimSuffix(command+"\n"+got, "\n")
				}
				return strings.Join(steps, "\n$ ") + "\n```"
			})
			if *update && !t.Failed() {
				if err := os.WriteFile(path, []byte(replayed), 0o600); err != nil {
					t.Fatal(err)
				}
			}
		})
	}
}

// A terminal is a shell in a new clone, in a home of its own.
type terminal struct {
	t   *testing.T
	dir string
	env []string
}

func newcomer(t *testing.T) terminal {
	for _, program := range []string{"sh", "git"} {
		if _, err := exec.LookPath(program); err != nil {
			testenv.Missing(t, program, "put it on PATH")
		}
	}
	home := t.TempDir()
	user := terminal{t, home, []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + home, "TZ=UTC", "YORE_EXTRACTOR=rules", "YORE_NO_DREAM=true",
	}}
	user.enter("git init -q shop && git -C shop remote add origin https://example.com/acme/shop.git", "")
	user.dir = filepath.Join(home, "shop")
	return user
}

// These parts of what yore prints depend on the machine.
var (
	folderHash = regexp.MustCompile(`~[0-9a-f]{8}\b`)
	savedBy    = regexp.MustCompile(`saved by [^)]+`)
)

// enter returns what a command prints. A page gives a file its content by showing it with cat.
func (s terminal) enter(command, shown string) string {
	if name, ok := strings.CutPrefix(command, "cat "); ok {
		path := filepath.Join(s.dir, name)
		if _, err := os.Stat(path); errors.Is(err, fs.ErrNotExist) {
			if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(shown+"\n"), 0o600)); err != nil {
				s.t.Fatal(err)
			}
		}
	}
	cmd := exec.CommandContext(s.t.Context(), "sh", "-c", command)
	cmd.Dir, cmd.Env = s.dir, s.env
	output, err := cmd.CombinedOutput()
	if err != nil {
		s.t.Fatalf("%s: %v\n%s", command, err, output)
	}
	printed := folderHash.ReplaceAllString(strings.TrimSuffix(string(output), "\n"), "~5f1c09ab")
	return savedBy.ReplaceAllString(printed, "saved by ada")
}

// TestManualCommands covers what cannot be run, such as a line that needs a server: its command and flags must exist.
func TestManualCommands(t *testing.T) {
	mention := regexp.MustCompile(`(?m)(?:^|\| )yore ([a-z][^|#\n]*)`)
	span := regexp.MustCompile("`(yore [^`]+)`")
	for path, page := range manual(t) {
		var code string
		for _, match := range slices.Concat(fenced("sh").FindAllStringSubmatch(page, -1), span.FindAllStringSubmatch(page, -1)) {
			code += match[1] + "\n"
		}
		for _, match := range mention.FindAllStringSubmatch(code, -1) {
			words := strings.Fields(match[1])
			cmd, _, err := Command().Find(words)
			if err != nil {
				t.Errorf("%s: yore %s: %v", path, match[1], err)
			}
			for _, word := range words {
				if name, ok := strings.CutPrefix(word, "--"); ok && name != "help" && cmd.Flag(name) == nil {
					t.Errorf("%s: %s has no flag %s", path, cmd.CommandPath(), word)
				}
			}
		}
	}
}

func TestManualSettings(t *testing.T) {
	page := readPage(t, top+"/docs/settings.md")
	for _, s := range config.All() {
		if row := "| `" + s.Key + "` | " + strings.ReplaceAll("`"+s.Env+"` |", "`` ", ""); !strings.Contains(page, row) {
			t.Errorf("settings.md has no row %s", row)
		}
	}
	file := filepath.Join(t.TempDir(), "config.toml")
	t.Setenv("YORE_CONFIG", file)
	for path, page := range manual(t) {
		for _, block := range fenced("toml").FindAllStringSubmatch(page, -1) {
			err := os.WriteFile(file, []byte(block[1]), 0o600)
			if err == nil {
				_, err = config.Load(func(string) string { return "" })
			}
			if err != nil {
				t.Errorf("%s: %v", path, err)
			}
		}
	}
}

func TestManualForPrograms(t *testing.T) {
	page := readPage(t, top+"/docs/http.md")
	for _, op := range ops.All {
		if !strings.Contains(page, "`"+op.Name+"`") {
			t.Errorf("http.md does not list the route %s", op.Name)
		}
	}
	tested := strings.ReplaceAll(readPage(t, top+"/example_test.go"), "\n\t", "\n")
	if code := fenced("go").FindStringSubmatch(page); code == nil || !strings.Contains(tested, code[1]) {
		t.Error("the Go code of http.md is not that of example_test.go")
	}
}

func TestManualLinks(t *testing.T) {
	link := regexp.MustCompile(`\]\(([^):#]*)(?:#([^)]*))?\)`)
	for path, page := range manual(t) {
		for _, match := range link.FindAllStringSubmatch(page, -1) {
			target, anchor := path, match[2]
			if match[1] != "" {
				target = filepath.Join(filepath.Dir(path), match[1])
			}
			if _, err := os.Stat(target); err != nil {
				t.Errorf("%s: %v", path, err)
			} else if anchor != "" && !slices.Contains(anchors(readPage(t, target)), anchor) {
				t.Errorf("%s: %s has no heading #%s", path, target, anchor)
			}
		}
	}
}

// anchors returns those that GitHub gives a page's headings.
func anchors(page string) (all []string) {
	heading, dropped := regexp.MustCompile(`(?m)^#+ (.*)`), regexp.MustCompile(`[^\w -]`)
	for _, match := range heading.FindAllStringSubmatch(fenced(`\w*`).ReplaceAllString(page, ""), -1) {
		all = append(all, strings.ReplaceAll(dropped.ReplaceAllString(strings.ToLower(match[1]), ""), " ", "-"))
	}
	return all
}
