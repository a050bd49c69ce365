"""Alembic migrations. Loaded only when a library's schema is behind."""
