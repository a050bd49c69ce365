"""An EPUB's picture as a PNG."""

import io

from bookwheel.shelves.errors import BookwheelError

MOST_PIXELS = 50_000_000

_FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
_ELSEWHERE = "Open the book in an EPUB reader."


def as_png(data: bytes, longest_side: int) -> bytes:
    """Upright, on white, and never enlarged. Pillow loads only for a picture."""
    from PIL import Image, ImageOps

    try:
        with Image.open(io.BytesIO(data), formats=_FORMATS) as image:
            if image.width * image.height > MOST_PIXELS:
                raise Image.DecompressionBombError
            image.draft("RGB", (longest_side, longest_side))
            picture = ImageOps.exif_transpose(image).convert("RGBA")
    except Image.DecompressionBombError:
        raise BookwheelError(f"The picture is too large: the limit is {MOST_PIXELS:,} pixels.", _ELSEWHERE) from None
    except (OSError, SyntaxError, ValueError):
        cause = "is an SVG drawing, which Bookwheel cannot draw" if b"<svg" in data else "is missing or damaged"
        raise BookwheelError(f"The picture {cause}.", _ELSEWHERE) from None
    picture.thumbnail((longest_side, longest_side))
    paper = Image.new("RGB", picture.size, "white")
    paper.paste(picture, mask=picture)
    paper.save(png := io.BytesIO(), "PNG")
    return png.getvalue()
