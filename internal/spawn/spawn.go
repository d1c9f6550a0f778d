// Package spawn starts this program again, in the background.
package spawn

import (
	"fmt"
	"os"
	"os/exec"
)

// Detached starts this binary with args, in the same folder and environment. The child outlives this process, and holds
// none of its streams, which a host would wait on.
func Detached(args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return fmt.Errorf("find this program: %w", err)
	}
	for _, attributes := range detachments() {
		cmd := exec.Command(self, args...)
		cmd.SysProcAttr = attributes
		if err = cmd.Start(); err == nil {
			go func() { _ = cmd.Wait() }() // a parent that lives long leaves no zombie
			return nil
		}
	}
	return fmt.Errorf("start in the background: %w", err)
}
