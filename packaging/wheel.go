package main

import (
	"archive/zip"
	"bytes"
	"crypto/sha256"
	"encoding/base64"
	"fmt"
	"regexp"
	"strings"
	"time"
)

// packed is the time of every member, so that equal builds give equal packages.
var packed = time.Date(2000, 1, 1, 0, 0, 0, 0, time.UTC)

// wheel holds the binary as a script, which installers put on PATH as it is: no Python starts when yore does.
func (b build) wheel() (file, error) {
	version, err := pythonVersion(b.version)
	if err != nil {
		return file{}, err
	}
	stem := strings.ReplaceAll(packageName, "-", "_") + "-" + version
	info := stem + ".dist-info"

	members := []file{b.binary.in(stem + ".data/scripts")}
	metadata := fmt.Appendf(nil, "Metadata-Version: 2.4\nName: %s\nVersion: %s\nSummary: %s\nProject-URL: Homepage, %s\n"+
		"Description-Content-Type: text/markdown\nLicense-Expression: MIT\n", packageName, version, summary, homepage)
	for _, licence := range b.licences {
		metadata = fmt.Appendf(metadata, "License-File: %s\n", licence.name)
		members = append(members, licence.in(info+"/licenses"))
	}
	format := []byte("Wheel-Version: 1.0\nGenerator: yore\nRoot-Is-Purelib: false\n")
	for tag := range strings.SplitSeq(b.wheelTags, ".") {
		format = fmt.Appendf(format, "Tag: py3-none-%s\n", tag)
	}
	members = append(members,
		document(info+"/METADATA", fmt.Appendf(metadata, "\n%s", readme)),
		document(info+"/WHEEL", format))

	data, err := zipped(append(members, record(info+"/RECORD", members)))
	return document(stem+"-py3-none-"+b.wheelTags+".whl", data), err
}

// record lists a wheel's members, and itself.
func record(name string, members []file) file {
	var lines []byte
	for _, m := range members {
		sum := sha256.Sum256(m.data)
		lines = fmt.Appendf(lines, "%s,sha256=%s,%d\n", m.name, base64.RawURLEncoding.EncodeToString(sum[:]), len(m.data))
	}
	return document(name, fmt.Appendf(lines, "%s,,\n", name))
}

func zipped(members []file) ([]byte, error) {
	var out bytes.Buffer
	archive := zip.NewWriter(&out)
	for _, m := range members {
		header := &zip.FileHeader{Name: m.name, Method: zip.Deflate, Modified: packed}
		header.SetMode(m.mode)
		w, err := archive.CreateHeader(header)
		if err != nil {
			return nil, err
		}
		if _, err := w.Write(m.data); err != nil {
			return nil, err
		}
	}
	err := archive.Close()
	return out.Bytes(), err
}

var (
	sharedVersion = regexp.MustCompile(`^\d+\.\d+\.\d+(-(alpha|beta|rc|dev)\.\d+)?$`)
	pythonStages  = strings.NewReplacer("-alpha.", "a", "-beta.", "b", "-rc.", "rc", "-dev.", ".dev")
)

// pythonVersion spells a semantic version as PEP 440 does.
func pythonVersion(version string) (string, error) {
	if !sharedVersion.MatchString(version) {
		return "", fmt.Errorf("a wheel cannot have the version %q: use 1.2.3, or add -alpha.N, -beta.N, -rc.N or -dev.N", version)
	}
	return pythonStages.Replace(version), nil
}
