package yore

import (
	"context"
	"fmt"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/postgres"
)

type (
	// A Grant says what one person or agent may read and write in a team's database.
	Grant = graph.Grant
	// A Token is a [Grant] that was issued.
	Token = graph.Token
)

func (m *Memory) database() (*postgres.Store, error) {
	if database, ok := m.store.(*postgres.Store); ok {
		return database, nil
	} else if m.server != nil {
		return nil, needsStore("managing tokens", m.name)
	}
	return nil, fmt.Errorf("%w: tokens are kept in a team's database, and %s is none: give its postgres:// URL with --db",
		ErrInvalid, m.name)
}

// IsDatabase reports whether m's store is in PostgreSQL.
func (m *Memory) IsDatabase() bool { return m.graph.IsShared() }

// IsTeam reports whether a token was ever issued for m's store. From then on, a server must ask for one.
func (m *Memory) IsTeam(ctx context.Context) (bool, error) {
	if database, ok := m.store.(*postgres.Store); ok {
		return database.Guarded(ctx)
	}
	return false, nil
}

// IssueToken makes a token. Its secret is not stored, and cannot be had again.
func (m *Memory) IssueToken(ctx context.Context, grant Grant) (_ Token, secret string, _ error) {
	database, err := m.database()
	if err != nil {
		return Token{}, "", err
	}
	return database.Issue(ctx, grant, m.opts.Author)
}

// Tokens lists every token that was issued, oldest first.
func (m *Memory) Tokens(ctx context.Context) ([]Token, error) {
	database, err := m.database()
	if err != nil {
		return nil, err
	}
	return database.Tokens(ctx)
}

// RevokeTokens ends the token with the given id, or all those of a holder, and returns them.
func (m *Memory) RevokeTokens(ctx context.Context, idOrHolder string) ([]Token, error) {
	database, err := m.database()
	if err != nil {
		return nil, err
	}
	return database.Revoke(ctx, idOrHolder, m.opts.Author)
}

// As returns m as the holder of a token sees it, or [ErrUnauthorized]. Scopes that they may not read are empty, [User]
// is their own, and they are the author of what they write. It is cheap, and meant for one request, since it does not
// notice a later revocation. It needs no Close.
func (m *Memory) As(ctx context.Context, secret string) (*Memory, Token, error) {
	database, err := m.database()
	if err != nil {
		return nil, Token{}, ErrUnauthorized
	}
	token, err := database.Authenticate(ctx, secret)
	if err != nil {
		return nil, Token{}, err
	}
	opts := m.opts
	opts.Author, opts.Scope = token.Holder, token.Home()
	return open(location{store: database.As(token.Grant), name: "the team's database"}, opts), token, nil
}

// examineDatabase has nothing to say of a file.
func (m *Memory) examineDatabase(ctx context.Context) []Finding {
	const part = "pgvector"
	database, ok := m.store.(*postgres.Store)
	if !ok {
		return nil
	}
	switch available, err := database.VectorSearch(ctx); {
	case err != nil:
		return []Finding{{part, Broken, err.Error(), ""}}
	case !available:
		return []Finding{{
			part, Limited, "missing: all works but search by meaning",
			"Install pgvector, and have an administrator run CREATE EXTENSION vector in the database.",
		}}
	}
	return []Finding{{part, Healthy, "search by meaning has its index", ""}}
}
