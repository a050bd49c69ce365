"""Reading and writing OPDS catalogues."""
