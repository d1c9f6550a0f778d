"""Runs yore and other memory systems on the same turns and questions. See bench/README.md."""
