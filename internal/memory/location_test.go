package memory

import (
	"strings"
	"testing"
)

func TestALocationHoldsNoPassword(t *testing.T) {
	for _, address := range []string{
		"postgres://ada:hunter@db.invalid/yore", "postgres://db.invalid/yore?password=hunter",
		"postgres://ada:hun/hunter@db.invalid/yore", "postgres://ada:12/hunter@db.invalid/yore",
		"postgres://ada:/hunter@db.invalid/yore", "postgres://ada:a@hunter#x@db.invalid/yore",
	} {
		if name := withoutSecrets(address); strings.Contains(name, "hunter") {
			t.Errorf("%s is shown as %s", address, name)
		}
	}
}
