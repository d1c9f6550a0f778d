package postgres

import (
	"context"
	"crypto/rand"
	"crypto/sha256"
	"fmt"
	"strings"

	"github.com/yore/yore/graph"
)

const (
	secretPrefix = "yore_" // by which redaction and secret scanners know it
	idLength     = 10
)

const tokenColumns = "id, holder, reads, writes, read_only, issued, issuer, revoked, revoker"

// hashOf needs no salt or stretching, since a secret is 260 random bits.
func hashOf(secret string) []byte { return new(sha256.Sum256([]byte(secret)))[:] }

// asText replaces what a column of text refuses.
func asText(s string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(s, "\uFFFD"), "\x00", "\uFFFD")
}

// Issue makes a token, and returns its secret for the only time.
func (s *Store) Issue(ctx context.Context, grant graph.Grant, issuer string) (_ graph.Token, secret string, _ error) {
	if err := grant.Validate(); err != nil {
		return graph.Token{}, "", err
	}
	id, secret := strings.ToLower(rand.Text()[:idLength]), secretPrefix+strings.ToLower(rand.Text()+rand.Text())
	issued, err := s.administer(ctx, s.change, `insert into tokens (id, hash, holder, reads, writes, read_only, issuer)
		values ($1, $2, $3, $4, $5, $6, $7) returning `+tokenColumns, id, hashOf(secret), grant.Holder,
		append([]string{}, grant.Read...), append([]string{}, grant.Write...), grant.ReadOnly, asText(issuer))
	if err != nil {
		return graph.Token{}, "", err
	}
	return issued[0], secret, nil
}

// Tokens lists all tokens, the revoked ones too, oldest first.
func (s *Store) Tokens(ctx context.Context) ([]graph.Token, error) {
	return s.administer(ctx, s.view, "select "+tokenColumns+" from tokens order by issued, id")
}

// Revoke ends the token with the given id, or all of a holder's, and returns them. It holds from the next request on.
func (s *Store) Revoke(ctx context.Context, idOrHolder, revoker string) ([]graph.Token, error) {
	revoked, err := s.administer(ctx, s.change, `update tokens set revoked = now(), revoker = $2
		where $1 in (id, holder) and revoked is null returning `+tokenColumns, asText(idOrHolder), asText(revoker))
	if err == nil && len(revoked) == 0 {
		err = fmt.Errorf("%w: no token in force has the id or holder %.20q: yore token list shows them",
			graph.ErrNotFound, idOrHolder)
	}
	return revoked, err
}

// Guarded reports whether a token was ever issued, after which a server must ask for one.
func (s *Store) Guarded(ctx context.Context) (bool, error) {
	first, err := s.administer(ctx, s.view, "select "+tokenColumns+" from tokens limit 1")
	return len(first) > 0, err
}

// Authenticate returns the token in force that has this secret, or [graph.ErrUnauthorized].
func (s *Store) Authenticate(ctx context.Context, secret string) (graph.Token, error) {
	found, err := s.administer(ctx, s.glance,
		"select "+tokenColumns+" from tokens where hash = $1 and revoked is null", hashOf(secret))
	if err != nil {
		return graph.Token{}, err
	} else if len(found) == 0 {
		return graph.Token{}, graph.ErrUnauthorized
	}
	return found[0], nil
}

// administer runs a statement that yields tokens.
func (s *Store) administer(
	ctx context.Context, transact func(context.Context, func(*tx) error) error, sql string, args ...any,
) ([]graph.Token, error) {
	if err := s.operatorOnly("manage tokens"); err != nil {
		return nil, err
	}
	tokens := []graph.Token{}
	err := transact(ctx, func(t *tx) error {
		var k graph.Token
		return t.query([]any{
			&k.ID, &k.Holder, &k.Read, &k.Write, &k.ReadOnly, &k.Issued, &k.Issuer, &k.Revoked, &k.Revoker,
		},
			func() { tokens = append(tokens, k) }, sql, args...)
	})
	return tokens, err
}
