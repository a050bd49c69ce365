"""The records: books, pages, shelves, listings, offers, gaps, jobs and notebook rows."""
