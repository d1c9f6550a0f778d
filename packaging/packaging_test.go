package main

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestPythonVersion(t *testing.T) {
	for version, want := range map[string]string{
		"1.2.3": "1.2.3", "1.2.3-rc.1": "1.2.3rc1", "0.1.0-alpha.2": "0.1.0a2", "0.1.0-beta.10": "0.1.0b10",
		"0.0.1-dev.7": "0.0.1.dev7", "1.2": "", "1.2.3-nightly": "", "1.2.3+local": "",
	} {
		if got, err := pythonVersion(version); got != want || (err != nil) != (want == "") {
			t.Errorf("pythonVersion(%q) = %q, %v; want %q", version, got, err, want)
		}
	}
}

func TestPlatformsAreTheTargetsOfTheRelease(t *testing.T) {
	config, err := os.ReadFile("../.goreleaser.yaml")
	if err != nil {
		t.Fatal(err)
	}
	var targets, known []string
	for _, list := range regexp.MustCompile(`targets: \[(.*)\]`).FindAllStringSubmatch(string(config), -1) {
		targets = append(targets, strings.Split(list[1], ", ")...)
	}
	for _, p := range platforms {
		known = append(known, p.goos+"_"+p.goarch)
	}
	if !slices.Equal(targets, known) {
		t.Errorf("GoReleaser builds %q, and the platforms are %q", targets, known)
	}
}

func TestNotices(t *testing.T) {
	text, err := notices()
	if err != nil {
		t.Fatal(err)
	}
	for heading, want := range map[string]bool{
		`Go \(LICENSE\)`:                     true,
		`go.etcd.io/bbolt v\S+ \(LICENSE\)`:  true,
		`go.yaml.in/yaml/v3 v\S+ \(NOTICE\)`: true,
		`d3 \(LICENSE\)`:                     true,  // embedded
		`\S+/goja v\S+ \(ftoa/\S+\)`:         true,  // a part with a licence of its own
		`\S+/mousetrap v\S+ \(LICENSE\)`:     true,  // linked on Windows alone
		`\S+/go-cmp v\S+ \(LICENSE\)`:        false, // for tests
	} {
		if got := regexp.MustCompile(`(?m)^` + heading + `$`).Match(text); got != want {
			t.Errorf("%s is listed: %v, want %v", heading, got, want)
		}
	}
}

func TestAWorkWithoutALicenceIsRefused(t *testing.T) {
	root := t.TempDir()
	if err := os.WriteFile(filepath.Join(root, "license.go"), nil, 0o644); err != nil {
		t.Fatal(err)
	}
	if text, err := (work{"example", root}).terms([]string{root}); err == nil {
		t.Errorf("its terms are %q", text)
	}
}
