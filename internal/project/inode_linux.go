package project

import (
	"time"

	"golang.org/x/sys/unix"
)

func inodeOf(path string) inode {
	var s unix.Statx_t
	if unix.Statx(unix.AT_FDCWD, path, unix.AT_SYMLINK_NOFOLLOW, unix.STATX_INO|unix.STATX_BTIME|unix.STATX_CTIME, &s) != nil {
		return inode{}
	}
	return inode{idOf(s.Ino, s.Btime.Sec*1e9+int64(s.Btime.Nsec)), time.Unix(s.Ctime.Sec, int64(s.Ctime.Nsec))}
}
