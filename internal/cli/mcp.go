package cli

import (
	"cmp"
	"io"
	"os"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/spf13/cobra"

	"github.com/yore/yore"
	"github.com/yore/yore/internal/mcp"
)

func (a *app) mcp() *cobra.Command {
	return &cobra.Command{
		Use:   "mcp",
		Short: "Serve memory to an agent as MCP tools",
		Long: `Serve memory to an agent by the Model Context Protocol, on standard input and output.
The project is that of CLAUDE_PROJECT_DIR, else of the working directory.`,
		Example: "  yore mcp\n  yore mcp --scope agent:reviewer --scope org",
		Args:    between(0, 0),
		RunE:    a.serveMCP,
	}
}

func (a *app) serveMCP(cmd *cobra.Command, _ []string) error {
	view, err := a.view()
	if err != nil {
		return err
	}
	dir := cmp.Or(os.Getenv("CLAUDE_PROJECT_DIR"), ".")
	memory, err := a.openIn(dir)
	if err != nil {
		return err
	}
	server := mcp.NewServer(memory, a.toolOptions(memory, view, dir))
	ctx := cmd.Context()
	err = server.Run(ctx, &sdk.IOTransport{
		Reader: io.NopCloser(interruptible(ctx, a.stdin)), Writer: leftOpen{cmd.OutOrStdout()},
	})
	if ctx.Err() != nil {
		return nil // a signal is how some hosts stop a server
	}
	return err
}

func (a *app) toolOptions(memory *yore.Memory, view yore.View, dir string) mcp.Options {
	return mcp.Options{
		Version: version(), Scopes: view.Scopes, Dir: dir,
		StartWorker: func() error {
			if memory.Working() || memory.IsRemote() {
				return nil
			}
			return a.startWorker()
		},
	}
}

type leftOpen struct{ io.Writer }

func (leftOpen) Close() error { return nil }
