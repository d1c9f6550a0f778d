package spawn

import (
	"syscall"

	"golang.org/x/sys/windows"
)

// detachments lists what to try, in order. A host's job ends its processes with it, and may not let one leave.
func detachments() []*syscall.SysProcAttr {
	const apart = windows.CREATE_NEW_PROCESS_GROUP | windows.CREATE_NO_WINDOW
	return []*syscall.SysProcAttr{{CreationFlags: apart | windows.CREATE_BREAKAWAY_FROM_JOB}, {CreationFlags: apart}}
}
