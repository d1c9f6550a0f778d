// Packaging makes the parts of a release that GoReleaser does not: the third-party notices, and the Python wheels and
// npm packages that carry the binary. .goreleaser.yaml runs it.
package main

import (
	_ "embed"
	"fmt"
	"io/fs"
	"log"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/yore/yore/internal/atomicfile"
)

const (
	usage = `usage: packaging notices FILE
       packaging wrap BINARY OS/ARCH VERSION FOLDER LICENCE...`

	packageName = "yore-memory" // on PyPI, yore is another project's
	summary     = "Long-term memory for AI agents that knows when things were true"
	homepage    = "https://github.com/yore/yore"
)

// readme describes a package on its registry's page.
//
//go:embed description.md
var readme []byte

// A platform is a target of the release, as Go, Node and Python name it.
type platform struct {
	goos, goarch string
	os, cpu      string
	wheelTags    string
}

// A static binary suits any C library. Go 1.26 needs macOS 12.
var platforms = []platform{
	{"linux", "amd64", "linux", "x64", "manylinux_2_17_x86_64.manylinux2014_x86_64.musllinux_1_1_x86_64"},
	{"linux", "arm64", "linux", "arm64", "manylinux_2_17_aarch64.manylinux2014_aarch64.musllinux_1_1_aarch64"},
	{"darwin", "amd64", "darwin", "x64", "macosx_12_0_x86_64"},
	{"darwin", "arm64", "darwin", "arm64", "macosx_12_0_arm64"},
	{"windows", "amd64", "win32", "x64", "win_amd64"},
	{"windows", "arm64", "win32", "arm64", "win_arm64"},
}

// A file is a package, or a member of one.
type file struct {
	name string
	mode fs.FileMode
	data []byte
}

func document(name string, data []byte) file { return file{name, 0o644, data} }

func (f file) in(folder string) file { return file{folder + "/" + f.name, f.mode, f.data} }

// A build is what the packages of one platform carry.
type build struct {
	platform
	version  string
	binary   file
	licences []file
}

func main() {
	log.SetFlags(0)
	if err := run(os.Args[1:]); err != nil {
		log.Fatal(err)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 2 && args[0] == "notices":
		text, err := notices()
		if err != nil {
			return err
		}
		return save(args[1], text)
	case len(args) > 5 && args[0] == "wrap":
		b, err := load(args[1], args[2], args[3], args[5:])
		if err != nil {
			return err
		}
		return b.wrap(args[4])
	}
	return fmt.Errorf("cannot read the arguments %q\n%s", args, usage)
}

func load(binary, target, version string, licences []string) (build, error) {
	i := slices.IndexFunc(platforms, func(p platform) bool { return p.goos+"/"+p.goarch == target })
	if i < 0 {
		return build{}, fmt.Errorf("%s is not among the platforms in packaging/main.go", target)
	}
	var files []file
	for _, path := range append([]string{binary}, licences...) {
		data, err := os.ReadFile(path)
		if err != nil {
			return build{}, err
		}
		files = append(files, document(filepath.Base(path), data))
	}
	files[0].mode = 0o755
	return build{platforms[i], strings.TrimPrefix(version, "v"), files[0], files[1:]}, nil
}

// wrap writes the build's packages into a folder. Every platform's build writes the same launcher.
func (b build) wrap(folder string) error {
	for _, pack := range []func() (file, error){b.wheel, b.npmBinary, b.npmLauncher} {
		f, err := pack()
		if err != nil {
			return err
		}
		if err := save(filepath.Join(folder, f.name), f.data); err != nil {
			return err
		}
	}
	return nil
}

// save is atomic, as builds run side by side.
func save(path string, data []byte) error {
	if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
		return err
	}
	if err := atomicfile.WriteUnsynced(path, atomicfile.Bytes(data)); err != nil {
		return err
	}
	return os.Chmod(path, 0o644)
}
