package project

import (
	"syscall"
	"time"
)

func inodeOf(path string) inode {
	var s syscall.Stat_t
	if syscall.Lstat(path, &s) != nil {
		return inode{}
	}
	return inode{idOf(s.Ino, s.Birthtimespec.Nano()), time.Unix(s.Ctimespec.Unix())}
}
