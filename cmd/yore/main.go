// Command yore is long-term memory for AI agents that knows when things were true.
package main

import (
	"os"

	"github.com/yore/yore/internal/cli"
)

func main() { os.Exit(cli.Main()) }
