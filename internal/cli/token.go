package cli

import (
	"cmp"
	"strings"
	"time"

	"github.com/spf13/cobra"

	"github.com/yore/yore"
)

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
	var grant yore.Grant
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
		memory, err := a.open()
		if err != nil {
			return err
		}
		grant.Holder = args[0]
		token, secret, err := memory.IssueToken(cmd.Context(), grant)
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
	memory, err := a.open()
	if err != nil {
		return err
	}
	tokens, err := memory.Tokens(cmd.Context())
	if err == nil && len(tokens) == 0 && !a.json {
		a.hint("There are no tokens. Make one with yore token create NAME.")
	}
	return a.printTokens(tokens, err)
}

func (a *app) revokeTokens(cmd *cobra.Command, args []string) error {
	memory, err := a.open()
	if err != nil {
		return err
	}
	return a.printTokens(memory.RevokeTokens(cmd.Context(), args[0]))
}

func (a *app) printTokens(tokens []yore.Token, err error) error {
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

func describeGrant(g yore.Grant) string {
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
