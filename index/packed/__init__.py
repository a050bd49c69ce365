"""A Whoosh codec that keeps postings in NumPy arrays."""
