package testenv

import (
	"os"
	"testing"
)

// Hosts returns the folder that has the commands of the real agent hosts.
func Hosts(t testing.TB) string {
	t.Helper()
	dir := os.Getenv("YORE_TEST_HOSTS")
	if dir == "" {
		Missing(t, "the folder of agent hosts", `run eval "$(scripts/hosts.sh)"`)
	}
	return dir
}
