// Package testenv decides what a test does when a program or service that it needs is absent.
package testenv

import (
	"os"
	"testing"
)

// Missing ends a test because what is not available; how says the way to get it. The test is skipped, except when
// CI=true, where it fails, so that a green build means that every test ran.
func Missing(t testing.TB, what, how string) {
	t.Helper()
	if os.Getenv("CI") == "true" {
		t.Fatalf("%s is missing, and CI=true requires it: %s", what, how)
	}
	t.Skipf("%s is missing: %s", what, how)
}
