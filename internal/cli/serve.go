package cli

import (
	"cmp"
	"context"
	"crypto/tls"
	"errors"
	"fmt"
	"html"
	"net"
	"os/exec"
	"runtime"
	"runtime/debug"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/internal/atomicfile"
	"github.com/yore/yore/internal/config"
	"github.com/yore/yore/internal/mcp"
	"github.com/yore/yore/internal/memory"
	"github.com/yore/yore/internal/server"
)

// teamGCPercent suits a server that keeps little, and makes some megabytes of garbage with each recall.
const teamGCPercent = 300

func (a *app) serve() *cobra.Command {
	var opts server.Options
	cmd := &cobra.Command{
		Use:   "serve",
		Short: "Open the viewer, and serve memory over HTTP",
		Long: `Serve the viewer, a JSON API and MCP over HTTP, until interrupted. The first line printed is the URL.
It needs a token: YORE_TOKEN, else one that it keeps in a file for you alone, and prints in the viewer's address.
An address that other machines can reach needs a secret in YORE_TOKEN, or a database with tokens.`,
		Example: "  yore serve\n  yore serve --addr 127.0.0.1:0 --no-open\n" +
			"  yore serve --db postgres://yore@db/yore --addr :9673",
		Args: between(0, 0),
		RunE: func(cmd *cobra.Command, _ []string) error { return a.serveHTTP(cmd, opts) },
	}
	flags := cmd.Flags()
	flags.String("addr", "127.0.0.1:9673", "the `host:port` to listen on; port 0 is any that is free")
	flags.Bool("no-open", false, "do not open a browser")
	flags.String("tls-cert", "", "serve HTTPS with the certificates in this PEM `file`")
	flags.String("tls-key", "", "the PEM `file` of its private key")
	flags.String("metrics-addr", "", "also serve /metrics at this `host:port`, with no token")
	flags.Bool("log", false, "log each request as JSON on standard error (default for a database)")
	flags.Float64Var(&opts.Rate, "rate-limit", 100, "the `requests` a second for each token; 0 is no limit")
	flags.DurationVar(&opts.Drain, "drain", 0, "once told to stop, go on for this `time` while /readyz fails")
	return cmd
}

func (a *app) serveHTTP(cmd *cobra.Command, opts server.Options) (err error) {
	if !(opts.Rate >= 0 && opts.Rate <= 1e9) {
		return usageError{fmt.Errorf("--rate-limit is %v: give the requests a second, or 0 for no limit", opts.Rate)}
	}
	if opts.TLS, err = loadCertificate(a.flag("tls-cert"), a.flag("tls-key")); err != nil {
		return usageError{err}
	}
	memory, logging, err := a.openToServe(&opts)
	if err != nil {
		return err
	}
	defer func() { err = errors.Join(err, memory.Close()) }()
	listener, err := a.listen(cmd.Context(), memory, &opts)
	if err != nil {
		return err
	}
	tokenFile, err := ownToken(cmd.Context(), memory, listener, &opts)
	if err != nil {
		return errors.Join(err, listener.Close())
	}
	url := urlOf(listener.Addr(), opts.TLS != nil)
	if tokenFile == "" || !a.attended() { // a person needs only the viewer's address
		a.out.print(url + "\n")
	}
	if opts.Metrics != nil {
		a.out.print(urlOf(opts.Metrics.Addr(), false) + "/metrics\n")
	}
	if tokenFile != "" {
		url += "/#token=" + opts.Token
		a.out.print(url + "\n")
	}
	_ = a.out.Flush() // a failure is kept, and reported on exit
	if !logging {
		a.hint("The viewer is there, and /openapi.json describes the API. Ctrl-C stops the server.")
	}
	if !logging && tokenFile != "" {
		a.hint("Programs send the token as \"Authorization: Bearer TOKEN\". It is kept in " + tokenFile + ".")
	}
	if a.attended() && a.flag("no-open") != "true" && !memory.IsDatabase() {
		if err := openInBrowser(url, tokenFile); err != nil {
			opts.Monitor.Warn(fmt.Errorf("no browser was opened: %w", err))
		}
	}
	return server.Serve(cmd.Context(), listener, memory, opts)
}

// ownToken guards a server that has no other token against this machine's other users, and returns the token's file.
func ownToken(ctx context.Context, memory *memory.Memory, listener net.Listener, opts *server.Options) (file string, err error) {
	if opts.Token != "" || !config.IsLoopback(listener.Addr().String()) {
		return "", nil
	}
	if team, _ := memory.IsTeam(ctx); !team { // a database that is away may turn out to have no tokens
		opts.Token, file, err = config.OwnToken()
	}
	return file, err
}

// openToServe opens the memory, and completes opts to suit it. A database's server takes nothing from its folder.
func (a *app) openToServe(opts *server.Options) (_ *memory.Memory, logging bool, _ error) {
	view, err := a.view()
	if err != nil {
		return nil, false, err
	}
	settings, store, err := a.settings()
	if err != nil {
		return nil, false, err
	}
	chosen, err := options(settings)
	if err != nil {
		return nil, false, err
	}
	database := memory.Open(store, chosen).IsDatabase()
	if logging = database; a.command.Flags().Changed("log") {
		logging = a.flag("log") == "true"
	}
	if opts.Monitor = server.NewMonitor(nil, a.warnOnce()); logging {
		opts.Monitor = server.NewMonitor(a.command.ErrOrStderr(), nil)
	}
	opts.Token, chosen.Warn = config.Token(), opts.Monitor.Warn
	if database {
		debug.SetGCPercent(teamGCPercent)
		chosen.Stateless = true
		opts.Options = mcp.Options{Version: version(), Scopes: view.Scopes}
		return memory.Open(store, chosen), logging, nil
	}
	memory := memory.Open(store, chosen)
	if len(view.Scopes) == 0 {
		if memory, err = memory.In(a.command.Context(), "."); err != nil {
			return nil, false, err
		}
	}
	opts.Options = a.toolOptions(memory, view, ".")
	return memory, logging, err
}

// listen opens the server's address, and that of opts' metrics.
func (a *app) listen(ctx context.Context, memory *memory.Memory, opts *server.Options) (net.Listener, error) {
	guarded, unknown := opts.Token != "", error(nil)
	if !guarded {
		guarded, unknown = memory.IsTeam(ctx)
	}
	listener, err := server.Listen(ctx, a.flag("addr"), guarded)
	if errors.Is(err, graph.ErrInvalid) && unknown != nil {
		return nil, unknown // the database may well have tokens
	} else if err != nil || a.flag("metrics-addr") == "" {
		return listener, err
	}
	if opts.Metrics, err = server.Listen(ctx, a.flag("metrics-addr"), true); err != nil {
		return nil, errors.Join(err, listener.Close())
	}
	return listener, nil
}

func loadCertificate(cert, key string) (*tls.Config, error) {
	if cert == "" && key == "" {
		return nil, nil
	}
	pair, err := tls.LoadX509KeyPair(cert, key)
	if err != nil {
		return nil, fmt.Errorf("%w: give --tls-cert and --tls-key, each a PEM file", err)
	}
	return &tls.Config{Certificates: []tls.Certificate{pair}, MinVersion: tls.VersionTLS12}, nil
}

// urlOf returns the URL by which this machine reaches addr.
func urlOf(addr net.Addr, secure bool) string {
	scheme := "http://"
	if secure {
		scheme = "https://"
	}
	if tcp, ok := addr.(*net.TCPAddr); ok && tcp.IP.IsUnspecified() {
		return fmt.Sprintf("%s127.0.0.1:%d", scheme, tcp.Port)
	}
	return scheme + addr.String()
}

// openInBrowser opens url. If that holds a token, it goes by way of a private page, since all can read a command's arguments.
func openInBrowser(url, tokenFile string) error {
	if tokenFile != "" {
		page := `<!doctype html><meta http-equiv="refresh" content="0; url=` + html.EscapeString(url) + `">`
		url = tokenFile + ".html"
		if err := atomicfile.Write(url, atomicfile.Bytes([]byte(page))); err != nil {
			return err
		}
	}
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

func (a *app) token() *cobra.Command {
	cmd := &cobra.Command{
		Use:     "token",
		Short:   "List, create and revoke the tokens of a team's database",
		Long:    "List, create and revoke the tokens by which people and agents reach a team's server. It needs the database's URL.",
		Example: "  yore token\n  yore token create priya --write 'project:*' --read org\n  yore token revoke priya",
		Aliases: []string{"tokens"},
		Args:    cobra.NoArgs,
		RunE:    a.listTokens,
	}
	list := &cobra.Command{
		Use: "list", Short: "List the tokens", Example: "  yore token list", Args: between(0, 0), RunE: a.listTokens,
	}
	revoke := &cobra.Command{
		Use:     "revoke ID|HOLDER",
		Short:   "End one token, or all of a holder's",
		Example: "  yore token revoke priya",
		Args:    between(1, 1),
		RunE:    a.revokeTokens,
	}
	cmd.AddCommand(a.createToken(), list, revoke)
	return cmd
}

func (a *app) createToken() *cobra.Command {
	var grant graph.Grant
	cmd := &cobra.Command{
		Use:   "create HOLDER",
		Short: "Make a token for a person, or for agent:NAME, and print its secret",
		Long: `Make a token for a person, or for agent:NAME, and print its secret. A person always has their own user scope, and
an agent its agent scope. Grant others by name, or by their start and a star.`,
		Example: `  yore token create priya --write 'project:*' --read org
  yore token create agent:reviewer --read project:example.com/acme/shop --read-only`,
		Args: between(1, 1),
	}
	cmd.Flags().StringArrayVar(&grant.Read, "read", nil, "may read the scopes that match this `pattern` (repeatable)")
	cmd.Flags().StringArrayVar(&grant.Write, "write", nil, "may read, write, correct and purge in this `pattern` (repeatable)")
	cmd.Flags().BoolVar(&grant.ReadOnly, "read-only", false, "may not write even to its own scope")
	cmd.RunE = func(cmd *cobra.Command, args []string) error {
		if len(a.scopes) > 0 {
			return usagef("--scope grants nothing: use --read or --write")
		}
		store, err := a.openStore("managing tokens")
		if err != nil {
			return err
		}
		grant.Holder = args[0]
		token, secret, err := store.IssueToken(cmd.Context(), grant)
		if err != nil {
			return err
		} else if a.json {
			return a.out.json(map[string]any{"token": token, "secret": secret})
		}
		a.out.print(secret + "\n")
		a.hint("Token " + token.ID + " is for " + token.Holder + ", to set as YORE_TOKEN. It is not shown again.")
		return nil
	}
	return cmd
}

func (a *app) listTokens(cmd *cobra.Command, _ []string) error {
	store, err := a.openStore("managing tokens")
	if err != nil {
		return err
	}
	tokens, err := store.Tokens(cmd.Context())
	if err == nil && len(tokens) == 0 && !a.json {
		a.hint("There are no tokens. Make one with yore token create NAME.")
	}
	return a.printTokens(tokens, err)
}

func (a *app) revokeTokens(cmd *cobra.Command, args []string) error {
	store, err := a.openStore("managing tokens")
	if err != nil {
		return err
	}
	return a.printTokens(store.RevokeTokens(cmd.Context(), args[0]))
}

func (a *app) printTokens(tokens []graph.Token, err error) error {
	if err != nil {
		return err
	} else if a.json {
		return a.out.json(map[string]any{"tokens": tokens})
	}
	var rows [][]cell
	for _, t := range tokens {
		state := styled(dim, "issued "+t.Issued.UTC().Format(time.DateOnly)+" by "+cmp.Or(t.Issuer, "the operator"))
		if t.Revoked != nil {
			state = styled(red, "revoked "+t.Revoked.UTC().Format(time.DateOnly)+" by "+cmp.Or(t.Revoker, "the operator"))
		}
		rows = append(rows, []cell{styled(cyan, t.ID), styled(bold, t.Holder), styled(plain, describeGrant(t.Grant)), state})
	}
	a.out.table(rows)
	return nil
}

func describeGrant(g graph.Grant) string {
	own := []string{string(g.Home())}
	if g.ReadOnly {
		return "reads " + strings.Join(append(own, g.Read...), ", ")
	}
	text := "writes " + strings.Join(append(own, g.Write...), ", ")
	if len(g.Read) > 0 {
		text += "; reads " + strings.Join(g.Read, ", ")
	}
	return text
}
