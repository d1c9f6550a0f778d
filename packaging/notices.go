package main

import (
	"bytes"
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
)

const (
	program = "github.com/yore/yore/cmd/yore"

	preface = `The yore program contains the software below, unchanged, each under its own terms.
The source code of a Go module is at https://PATH, and "go mod download PATH@VERSION" fetches it.
`
)

// A linked package is part of the program, as go list describes it.
type linked struct {
	ImportPath string
	Dir, Root  string
	Standard   bool
	EmbedFiles []string
	Module     *struct {
		Path, Version, Dir string
		Main               bool
	}
}

// A work is a module, a library kept in this one, or Go itself.
type work struct{ name, root string }

// notices returns the licences of all that is linked or embedded on any platform.
func notices() ([]byte, error) {
	folders := map[work][]string{}
	for _, p := range platforms {
		packages, err := linkedOn(p)
		if err != nil {
			return nil, err
		}
		for _, pkg := range packages {
			pkg.addTo(folders)
		}
	}
	text := []byte(preface)
	for _, w := range slices.SortedFunc(maps.Keys(folders), func(a, b work) int { return cmp.Compare(a.name, b.name) }) {
		terms, err := w.terms(folders[w])
		if err != nil {
			return nil, err
		}
		text = append(text, terms...)
	}
	return text, nil
}

func linkedOn(p platform) ([]linked, error) {
	list := exec.Command("go", "list", "-deps", "-json=ImportPath,Dir,Root,Standard,EmbedFiles,Module", program)
	list.Env = append(os.Environ(), "GOOS="+p.goos, "GOARCH="+p.goarch, "CGO_ENABLED=0")
	list.Stderr = os.Stderr
	out, err := list.Output()
	if err != nil {
		return nil, fmt.Errorf("go list: %w", err)
	}
	var packages []linked
	for stream := json.NewDecoder(bytes.NewReader(out)); stream.More(); {
		var pkg linked
		if err := stream.Decode(&pkg); err != nil {
			return nil, err
		}
		packages = append(packages, pkg)
	}
	return packages, nil
}

// addTo notes the folders that the package is made from, under the works that they belong to.
func (pkg linked) addTo(folders map[work][]string) {
	used := []string{pkg.Dir}
	for _, name := range pkg.EmbedFiles {
		used = append(used, filepath.Dir(filepath.Join(pkg.Dir, name)))
	}
	for _, folder := range used {
		var w work
		switch {
		case strings.HasPrefix(pkg.ImportPath, "vendor/"):
			continue // vendored by Go, under its licence; Root is then not where it lies
		case pkg.Standard:
			w = work{"Go", pkg.Root}
		case !pkg.Module.Main:
			w = work{pkg.Module.Path + " " + pkg.Module.Version, pkg.Module.Dir}
		case filepath.Base(filepath.Dir(folder)) == "third_party":
			w = work{filepath.Base(folder), folder}
		default:
			continue
		}
		folders[w] = append(folders[w], folder)
	}
}

var legal = regexp.MustCompile(`(?i)^(licen[cs]e|copying|notice|patents)([-_]\w+)?(\.md|\.txt)?$`)

// terms gathers the legal files from the given folders up to the work's root: a part may have a licence of its own.
func (w work) terms(folders []string) ([]byte, error) {
	var paths []string
	seen := map[string]bool{filepath.Dir(w.root): true}
	for _, folder := range folders {
		for ; !seen[folder]; folder = filepath.Dir(folder) {
			seen[folder] = true
			entries, err := os.ReadDir(folder)
			if err != nil {
				return nil, err
			}
			for _, entry := range entries {
				if !entry.IsDir() && legal.MatchString(entry.Name()) {
					paths = append(paths, filepath.Join(folder, entry.Name()))
				}
			}
		}
	}
	if len(paths) == 0 {
		return nil, fmt.Errorf("%s has no licence file in %s, so it cannot be shipped", w.name, w.root)
	}
	var text []byte
	for _, path := range slices.Sorted(slices.Values(paths)) {
		data, err := os.ReadFile(path)
		if err != nil {
			return nil, err
		}
		name := filepath.ToSlash(path[len(w.root)+1:])
		text = fmt.Appendf(text, "\n%s\n%s (%s)\n%[1]s\n\n%[4]s\n", strings.Repeat("=", 79), w.name, name, bytes.TrimSpace(data))
	}
	return text, nil
}
