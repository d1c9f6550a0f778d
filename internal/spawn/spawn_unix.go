//go:build unix

package spawn

import "syscall"

// detachments gives the child a session of its own, so that signals to the host's group miss it.
func detachments() []*syscall.SysProcAttr { return []*syscall.SysProcAttr{{Setsid: true}} }
