package local

import (
	"context"
	"fmt"

	"github.com/yore/yore/graph"
	"github.com/yore/yore/graph/postgres"
	"github.com/yore/yore/internal/statedir"
)

// Database returns the back end if it is PostgreSQL, and otherwise says that tokens need one.
func (s *Store) Database() (*postgres.Store, error) {
	if database, ok := s.backEnd.(*postgres.Store); ok {
		return database, nil
	}
	return nil, fmt.Errorf("%w: tokens are kept in a team's database, and %s is none: give its postgres:// URL with --db",
		graph.ErrInvalid, s.name)
}

// IsTeam reports whether a token was ever issued for the store. From then on, a server must ask for one.
func (s *Store) IsTeam(ctx context.Context) (bool, error) {
	if database, ok := s.backEnd.(*postgres.Store); ok {
		return database.Guarded(ctx)
	}
	return false, nil
}

// IssueToken makes a token. Its secret is not stored, and cannot be had again.
func (s *Store) IssueToken(ctx context.Context, grant graph.Grant) (_ graph.Token, secret string, _ error) {
	database, err := s.Database()
	if err != nil {
		return graph.Token{}, "", err
	}
	return database.Issue(ctx, grant, s.Author)
}

// Tokens lists every token that was issued, oldest first.
func (s *Store) Tokens(ctx context.Context) ([]graph.Token, error) {
	database, err := s.Database()
	if err != nil {
		return nil, err
	}
	return database.Tokens(ctx)
}

// RevokeTokens ends the token with the given id, or all those of a holder, and returns them.
func (s *Store) RevokeTokens(ctx context.Context, idOrHolder string) ([]graph.Token, error) {
	database, err := s.Database()
	if err != nil {
		return nil, err
	}
	return database.Revoke(ctx, idOrHolder, s.Author)
}

// As returns the store as the holder of a token sees it, or [graph.ErrUnauthorized]. Scopes that they may not read are
// empty, the scope user is their own, and they are the author of what they write. It is cheap, and meant for one
// request, since it does not notice a later revocation. It needs no Close.
func (s *Store) As(ctx context.Context, secret string) (*Store, graph.Token, error) {
	database, err := s.Database()
	if err != nil {
		return nil, graph.Token{}, graph.ErrUnauthorized
	}
	token, err := database.Authenticate(ctx, secret)
	if err != nil {
		return nil, graph.Token{}, err
	}
	settings := s.Settings
	settings.Author, settings.Scope = token.Holder, token.Home()
	theirs := New(database.As(token.Grant), "the team's database", statedir.Nowhere, settings)
	theirs.token = &token
	return theirs, token, nil
}
