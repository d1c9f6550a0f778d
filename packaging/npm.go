package main

import (
	"archive/tar"
	"bytes"
	"compress/gzip"
	_ "embed"
	"encoding/json"
	"errors"
	"maps"
)

//go:embed yore.mjs
var launcher []byte

func (p platform) npmName() string { return packageName + "-" + p.os + "-" + p.cpu }

// npmBinary is the package that npm installs on this platform alone.
func (b build) npmBinary() (file, error) {
	return b.npmPackage(b.npmName(), map[string]any{
		"os":              []string{b.os},
		"cpu":             []string{b.cpu},
		"preferUnplugged": true, // or Yarn keeps it zipped, where it cannot run
	}, b.binary)
}

// npmLauncher is the package that people name. It has no install script, and so downloads nothing by itself.
func (b build) npmLauncher() (file, error) {
	binaries := map[string]string{}
	for _, p := range platforms {
		binaries[p.npmName()] = b.version
	}
	return b.npmPackage(packageName, map[string]any{
		"bin":                  map[string]string{"yore": "yore.mjs"},
		"engines":              map[string]string{"node": ">=20"},
		"optionalDependencies": binaries,
	}, file{"yore.mjs", 0o755, launcher})
}

func (b build) npmPackage(name string, fields map[string]any, program file) (file, error) {
	maps.Copy(fields, map[string]any{
		"name": name, "version": b.version, "description": summary, "license": "MIT",
		"homepage": homepage, "repository": map[string]string{"type": "git", "url": "git+" + homepage + ".git"},
	})
	manifest, err := json.MarshalIndent(fields, "", "  ")
	if err != nil {
		return file{}, err
	}
	members := []file{document("package.json", manifest), document("README.md", readme), program}
	data, err := tarred("package", append(members, b.licences...))
	return document(name+"-"+b.version+".tgz", data), err
}

func tarred(folder string, members []file) ([]byte, error) {
	var out bytes.Buffer
	compressed := gzip.NewWriter(&out)
	archive := tar.NewWriter(compressed)
	for _, m := range members {
		header := &tar.Header{Name: m.in(folder).name, Mode: int64(m.mode), Size: int64(len(m.data)), ModTime: packed}
		if err := archive.WriteHeader(header); err != nil {
			return nil, err
		}
		if _, err := archive.Write(m.data); err != nil {
			return nil, err
		}
	}
	err := errors.Join(archive.Close(), compressed.Close())
	return out.Bytes(), err
}
