//go:build !unix

package command

import "os/exec"

// cancelChildrenToo does nothing where there are no process groups: only the program itself is ended.
func cancelChildrenToo(*exec.Cmd) {}
