//go:build (linux && !android) || darwin

package bolt

import (
	"os"
	"syscall"
)

// These release and take again the lock that bbolt holds on a file that it has open to write.

func unlockFile(file *os.File) bool { return syscall.Flock(int(file.Fd()), syscall.LOCK_UN) == nil }

func relockFile(file *os.File) bool {
	return syscall.Flock(int(file.Fd()), syscall.LOCK_EX|syscall.LOCK_NB) == nil
}
