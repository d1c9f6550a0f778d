package project

import "time"

// An inode is what the file system knows of a file, and an archive cannot set. What it does not tell is zero.
type inode struct {
	id      int64     // stays through a rename, and differs for a file that is given the same number later
	changed time.Time // when it came here, or was last touched
}

// FolderID returns what a folder is known by after a rename, or 0.
func FolderID(dir string) int64 {
	if !isLocal(dir) {
		return 0
	}
	return inodeOf(dir).id
}

func idOf(number uint64, born int64) int64 {
	if born <= 0 {
		return 0
	}
	return int64(number<<32) ^ born
}
