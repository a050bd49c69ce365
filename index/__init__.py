"""Words, the Whoosh index, ranking and snippets, and the memory matcher."""
