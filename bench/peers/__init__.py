"""Runs yore and other memory systems on the same turns and questions. See docs/peers.md."""
