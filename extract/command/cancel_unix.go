//go:build unix

package command

import (
	"os/exec"
	"syscall"
)

// cancelChildrenToo gives cmd a process group of its own, which ends as a whole.
func cancelChildrenToo(cmd *exec.Cmd) {
	cmd.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	cmd.Cancel = func() error { return syscall.Kill(-cmd.Process.Pid, syscall.SIGKILL) }
}
