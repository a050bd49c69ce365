"""A file or URL goes in; an extracted document and a verdict come out. No database."""
