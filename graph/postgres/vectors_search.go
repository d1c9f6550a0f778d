package postgres

import "context"

// VectorSearch reports whether the database has pgvector, without which nothing is found by meaning.
func (s *Store) VectorSearch(ctx context.Context) (available bool, err error) {
	pool, err := s.pool()
	if err != nil {
		return false, err
	}
	err = pool.QueryRow(ctx, "select to_regtype('halfvec') is not null").Scan(&available)
	return available, explain(err)
}
