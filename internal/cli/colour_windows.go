package cli

import (
	"os"

	"golang.org/x/sys/windows"
)

// enableColour asks the console to obey ANSI sequences, and reports whether it will.
func enableColour(console *os.File) bool {
	handle := windows.Handle(console.Fd())
	var mode uint32
	return windows.GetConsoleMode(handle, &mode) == nil &&
		windows.SetConsoleMode(handle, mode|windows.ENABLE_VIRTUAL_TERMINAL_PROCESSING) == nil
}
