// Package spawn starts this program again, in the background.
package spawn

import (
	"fmt"
	"os"
	"os/exec"
)

// Detached starts this binary with args, in the same folder, and with env added to the environment. The child outlives
// this process, and holds none of its streams, which a host would wait on.
func Detached(env []string, args ...string) error {
	self, err := os.Executable()
	if err != nil {
		return fmt.Errorf("find this program: %w", err)
	}
	for _, attributes := range detachments() {
		cmd := exec.Command(self, args...)
		cmd.Env, cmd.SysProcAttr = append(os.Environ(), env...), attributes
		if err = cmd.Start(); err == nil {
			go func() { _ = cmd.Wait() }() // a parent that lives long leaves no zombie
			return nil
		}
	}
	return fmt.Errorf("start in the background: %w", err)
}
