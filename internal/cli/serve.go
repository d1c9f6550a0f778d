package cli

import (
	"fmt"
	"net"
	"os/exec"
	"runtime"

	"github.com/spf13/cobra"

	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/server"
)

func (a *app) serve() *cobra.Command {
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Open the viewer, and serve memory over HTTP",
		Long: `Serve the viewer, a JSON API and MCP over HTTP, until interrupted. The first line printed is the URL.
An address that other machines can reach needs a secret in YORE_TOKEN.`,
		Example: "  yore serve\n  yore serve --addr 127.0.0.1:0 --no-open",
		Args:    between(0, 0),
		RunE:    a.serveHTTP,
	}
	cmd.Flags().String("addr", "127.0.0.1:9673", "the `host:port` to listen on; port 0 is any that is free")
	cmd.Flags().Bool("no-open", false, "do not open a browser")
	return cmd
}

func (a *app) serveHTTP(cmd *cobra.Command, _ []string) error {
	view, err := a.view()
	if err != nil {
		return err
	}
	memory, err := a.open()
	if err != nil {
		return err
	}
	opts := server.Options{Options: a.toolOptions(memory, view, "."), Token: config.Token(), Warn: a.warnOnce()}
	team, _ := memory.IsTeam(cmd.Context())
	listener, err := server.Listen(cmd.Context(), a.flag("addr"), team || opts.Token != "")
	if err != nil {
		return err
	}
	url := urlOf(listener.Addr())
	a.out.print(url + "\n")
	a.hint("The viewer is there, and /openapi.json describes the API. Ctrl-C stops the server.")
	if a.attended() && a.flag("no-open") != "true" {
		if err := browse(url); err != nil {
			opts.Warn(fmt.Errorf("no browser was opened: %w", err))
		}
	}
	return server.Serve(cmd.Context(), listener, memory, opts)
}

// urlOf returns the URL by which this machine reaches addr.
func urlOf(addr net.Addr) string {
	if tcp, ok := addr.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return fmt.Sprintf("http://127.0.0.1:%d", tcp.Port)
	}
	return "http://" + addr.String()
}

func browse(url string) error {
	cmd := exec.Command("xdg-open", url)
	switch runtime.GOOS {
	case "darwin":
		cmd = exec.Command("open", url)
	case "windows":
		cmd = exec.Command("rundll32", "url.dll,FileProtocolHandler", url)
	}
	err := cmd.Start()
	if err == nil {
		go func() { _ = cmd.Wait() }() // it may last as long as the browser
	}
	return err
}
