//go:build !linux

package cayley

import "os"

func executable() (string, error) { return os.Executable() }

// capAddressSpace does nothing here: the periodic check is the only guard on memory.
func capAddressSpace(int64) {}
