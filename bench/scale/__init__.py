"""Speed, size and memory beside SQLite, on a made-up corpus. See bench/README.md."""
