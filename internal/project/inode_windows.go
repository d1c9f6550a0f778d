package project

import (
	"os"
	"syscall"
)

func inodeOf(path string) inode {
	f, err := os.Open(path)
	if err != nil {
		return inode{}
	}
	defer f.Close()
	var s syscall.ByHandleFileInformation
	if syscall.GetFileInformationByHandle(syscall.Handle(f.Fd()), &s) != nil {
		return inode{}
	}
	return inode{id: idOf(uint64(s.FileIndexLow), s.CreationTime.Nanoseconds())}
}
