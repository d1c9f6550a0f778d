"""A load test of two yore servers on one PostgreSQL database."""
