"""Reading EPUBs."""
