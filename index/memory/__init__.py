"""Matching prompts to an agent's memory files. Standard library only, for the hooks."""
