package main

import (
	"crypto/sha256"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/modelcontextprotocol/go-sdk/mcp"

	"github.com/yore/yore/internal/testenv"
)

// A machine is a new user's: an empty home outside the checkout, and the packages.
type machine struct {
	*testing.T
	dist, version, home string
	env                 []string
}

func newMachine(t *testing.T) *machine {
	m := &machine{T: t, dist: os.Getenv("YORE_TEST_DIST"), home: t.TempDir()}
	if m.dist == "" {
		testenv.Missing(t, "the folder of packages", `run eval "$(scripts/packages.sh)"`)
	}
	var metadata struct{ Version string }
	if err := json.Unmarshal([]byte(m.read(m.built("metadata.json"))), &metadata); err != nil {
		t.Fatal(err)
	}
	m.version = "v" + metadata.Version
	m.env = []string{
		"HOME=" + m.home, "PATH=" + os.Getenv("PATH"), "YORE_EXTRACTOR=rules", "YORE_EMBEDDER=none",
		"UV_OFFLINE=1", "npm_config_offline=true", "npm_config_update_notifier=false",
	}
	return m
}

// built returns the one package that matches a pattern.
func (m *machine) built(pattern string) string {
	m.Helper()
	paths, _ := filepath.Glob(filepath.Join(m.dist, pattern))
	if len(paths) != 1 {
		m.Fatalf("%s matches %q", pattern, paths)
	}
	return paths[0]
}

func (m *machine) read(path string) string {
	m.Helper()
	data, err := os.ReadFile(path)
	if err != nil {
		m.Fatal(err)
	}
	return string(data)
}

func (m *machine) command(words []string, more ...string) *exec.Cmd {
	cmd := exec.CommandContext(m.Context(), words[0], slices.Concat(words[1:], more)...)
	cmd.Dir, cmd.Env = m.home, m.env
	return cmd
}

func (m *machine) run(words ...string) string { m.Helper(); return m.output(m.command(words)) }

func (m *machine) output(cmd *exec.Cmd) string {
	m.Helper()
	var stderr strings.Builder
	cmd.Stderr = &stderr
	out, err := cmd.Output()
	if err != nil {
		m.Fatalf("%s: %v\n%s%s", cmd, err, out, &stderr)
	}
	return string(out)
}

func (m *machine) want(got, part string) {
	m.Helper()
	if !strings.Contains(got, part) {
		m.Errorf("%q is not in:\n%s", part, got)
	}
}

// has checks that files of these names are somewhere in the home.
func (m *machine) has(names ...string) {
	m.Helper()
	err := filepath.WalkDir(m.home, func(path string, _ fs.DirEntry, err error) error {
		names = slices.DeleteFunc(names, func(name string) bool { return strings.HasSuffix(path, "/"+name) })
		return err
	})
	if err != nil || len(names) > 0 {
		m.Errorf("not installed: %q (%v)", names, err)
	}
}

// works does the main job with a command: it remembers, and recalls both by hand and as an agent does.
func (m *machine) works(yore ...string) {
	m.want(m.output(m.command(yore, "--version")), "yore version "+m.version+"\n")
	m.output(m.command(yore, "remember", "The billing service runs on Java 21."))
	m.want(m.output(m.command(yore, "recall", "what does billing run on?")), "Java 21")
	m.serves(yore...)
}

func (m *machine) serves(yore ...string) {
	client := mcp.NewClient(&mcp.Implementation{Name: "test"}, nil)
	session, err := client.Connect(m.Context(), &mcp.CommandTransport{Command: m.command(yore, "mcp")}, nil)
	if err != nil {
		m.Fatal(err)
	}
	m.want(session.InitializeResult().ServerInfo.Version, m.version)
	result, err := session.CallTool(m.Context(), &mcp.CallToolParams{Name: "recall", Arguments: map[string]string{"query": "billing"}})
	if err = errors.Join(err, session.Close()); err != nil {
		m.Fatal(err)
	}
	m.want(result.Content[0].(*mcp.TextContent).Text, "Java 21")
}

// refusesSetup checks that a runner's temporary binary stays out of agents' settings, and that the status gets through.
func (m *machine) refusesSetup(advice string, yore ...string) {
	out, err := m.command(yore, "setup", "claude-code", "--yes").CombinedOutput()
	if err == nil {
		m.Error("setup succeeded")
	}
	m.want(string(out), advice)
}

func TestArchive(t *testing.T) {
	m := newMachine(t)
	m.run("tar", "-xf", m.built("*_linux_amd64.tar.gz"))
	m.has("LICENSE", "THIRD_PARTY_NOTICES", "man/yore-recall.1", "completions/yore.bash", "completions/yore.zsh")
	m.works(m.home + "/yore")
}

func TestDeb(t *testing.T) {
	m := newMachine(t)
	m.run("dpkg-deb", "--extract", m.built("*_amd64.deb"), m.home)
	m.has("yore/copyright", "THIRD_PARTY_NOTICES", "man1/yore-recall.1", "completions/yore", "vendor-completions/_yore")
	m.works(m.home + "/usr/bin/yore")
}

func TestRPM(t *testing.T) {
	m := newMachine(t)
	m.run("bsdtar", "-xf", m.built("*_amd64.rpm"))
	m.has("yore/LICENSE", "THIRD_PARTY_NOTICES", "man1/yore-recall.1", "completions/yore", "site-functions/_yore")
	m.works(m.home + "/usr/bin/yore")
}

func TestWheel(t *testing.T) {
	m := newMachine(t)
	tools := os.Getenv("YORE_TEST_UV")
	yore := []string{tools + "/uvx", "--python", tools + "/python", "--from", m.built("*linux*x86_64.whl"), "yore"}
	m.works(yore...)
	m.has("licenses/LICENSE", "licenses/THIRD_PARTY_NOTICES")
	m.refusesSetup("uv tool install", yore...)
}

func TestNPM(t *testing.T) {
	m := newMachine(t)
	launcher, binary := m.built("yore-memory-[0-9]*.tgz"), m.built("*-linux-x64-*.tgz")
	m.run("npm", "install", "--global", "--prefix", m.home+"/global", launcher, binary)
	m.has("yore-memory-linux-x64/LICENSE", "yore-memory-linux-x64/THIRD_PARTY_NOTICES")
	m.works(m.home + "/global/bin/yore")

	yore := []string{"npx", "--yes", "--package", launcher, "--package", binary, "yore"}
	m.serves(yore...)
	m.refusesSetup("npm install --global", yore...)
}

// The last commit is installed from a tagged copy of the repository, which stands in for its public address.
func TestGoInstall(t *testing.T) {
	m := newMachine(t)
	repository := m.home + "/yore.git"
	m.output(exec.Command("git", "clone", "--quiet", "--bare", "--single-branch", "--no-tags", "..", repository))
	m.run("git", "-C", repository, "tag", m.version)
	m.run("git", "config", "--global", "url.file://"+repository+".insteadOf", homepage)

	// Its own module cache keeps the made-up tag out of the developer's, from which it takes the dependencies.
	settings := strings.Split(m.output(exec.Command("go", "env", "GOMODCACHE", "GOPROXY", "GOFLAGS")), "\n")
	install := m.command([]string{"go", "install", program + "@" + m.version})
	install.Env = append(os.Environ(),
		"GIT_CONFIG_GLOBAL="+m.home+"/.gitconfig", "GIT_ALLOW_PROTOCOL=file", "GOBIN="+m.home,
		"GOMODCACHE="+m.home+"/modules", "GOPROXY=file://"+settings[0]+"/cache/download,"+settings[1],
		"GOPRIVATE="+strings.TrimPrefix(homepage, "https://"), "GOSUMDB=off", "GOFLAGS=-modcacherw "+settings[2])
	m.output(install)
	m.works(m.home + "/yore")
}

func TestChecksums(t *testing.T) {
	m := newMachine(t)
	sums := m.read(m.built("checksums.txt"))
	for _, pattern := range []string{"*_linux_amd64.tar.gz", "*_amd64.deb", "*_amd64.rpm", "*linux*x86_64.whl", "*-linux-x64-*.tgz"} {
		path := m.built(pattern)
		sum := fmt.Sprintf("%x", sha256.Sum256([]byte(m.read(path))))
		m.want(sums, sum+"  "+filepath.Base(path))
		if strings.HasSuffix(path, ".tar.gz") {
			m.want(m.read(m.built("homebrew/Formula/yore.rb")), sum)
		}
	}
}
