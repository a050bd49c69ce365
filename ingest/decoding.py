"""Bytes as text."""


def decoded(data: bytes) -> str:
    """In UTF-8 or UTF-16, or else in the code page that fits best. Raises UnicodeDecodeError if they are not text."""
    import chardet  # Neither a PDF nor a well-formed EPUB needs it.

    found = chardet.detect(data, encoding_era=chardet.EncodingEra.MODERN_WEB, max_bytes=len(data) + 1)
    return data.decode(found["encoding"] or "utf-8")
