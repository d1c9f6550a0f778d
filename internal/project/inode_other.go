//go:build !linux && !darwin && !windows

package project

func inodeOf(string) inode { return inode{} }
