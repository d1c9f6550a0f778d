package cayley

import (
	"fmt"
	"os"
	"syscall"
)

// executable names the running program, even if an upgrade has replaced its file since it started.
func executable() (string, error) {
	const self = "/proc/self/exe"
	if _, err := os.Stat(self); err != nil {
		return os.Executable()
	}
	return self, nil
}

// capAddressSpace has the kernel refuse a single huge allocation, which could otherwise be filled between two checks
// of the memory in use. Where it cannot, those checks remain.
func capAddressSpace(allowance int64) {
	const slack = 1 << 30 // for what is reserved but not used: thread stacks, arenas, a fragmented heap
	statm, err := os.ReadFile("/proc/self/statm")
	if err != nil {
		return
	}
	var pages int64
	if _, err := fmt.Sscan(string(statm), &pages); err != nil {
		return
	}
	limit := uint64(pages*int64(os.Getpagesize()) + 2*allowance + slack)
	_ = syscall.Setrlimit(syscall.RLIMIT_AS, &syscall.Rlimit{Cur: limit, Max: limit})
}
