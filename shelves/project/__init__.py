"""Per-project files. Standard library only, for the hooks."""
