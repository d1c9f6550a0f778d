//go:build (!linux || android) && !darwin

package bolt

import "os"

// Here the file is never parked: Windows could not replace it, and bbolt has other kinds of lock on other systems.

func unlockFile(*os.File) bool { return false }

func relockFile(*os.File) bool { return false }
