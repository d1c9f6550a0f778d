package project

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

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

func TestName(t *testing.T) {
	if _, err := exec.LookPath("git"); err != nil {
		testenv.Missing(t, "git", "install it")
	}
	top := t.TempDir()
	t.Setenv("HOME", top)
	t.Setenv("XDG_CONFIG_HOME", top)
	git := func(args ...string) {
		t.Helper()
		args = append([]string{"-C", top, "-c", "user.name=t", "-c", "user.email=t@example.com"}, args...)
		if out, err := exec.Command("git", args...).CombinedOutput(); err != nil {
			t.Fatalf("git %v: %v: %s", args, err, out)
		}
	}
	want := func(dir, prefix string) {
		t.Helper()
		if got, err := Name(filepath.Join(top, dir)); err != nil || !strings.HasPrefix(got, prefix) {
			t.Errorf("Name(%s) = %q, %v; want %s…", dir, got, err, prefix)
		}
	}
	git("init", "shop")
	want("shop", "folder-")
	git("-C", "shop", "commit", "--allow-empty", "-m", "first")
	want("shop", "commit-")
	git("-C", "shop", "remote", "add", "fork", "git@example.com:me/shop.git")
	git("-C", "shop", "remote", "add", "origin", "git@example.com:acme/shop.git")
	git("-C", "shop", "worktree", "add", "../feature")
	want("shop/sub/folder", "example.com/acme/shop")
	want("feature", "example.com/acme/shop")
	if err := os.WriteFile(filepath.Join(top, "shop", overrideFile), []byte(`project = "till"`), 0o600); err != nil {
		t.Fatal(err)
	}
	want("shop", "till")
}
