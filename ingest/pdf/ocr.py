"""Reading a scanned page with Tesseract."""

import csv
import os
import subprocess
from array import array
from itertools import groupby
from statistics import median
from typing import Any

from bookwheel.ingest.pdf.sheets import Sheet
from bookwheel.shelves.errors import BookwheelError

_DOTS_AN_INCH = 300
_LONGEST_SIDE = 5000


def picture_of(document: Any, index: int) -> tuple[bytes, float]:
    """The page as a grey PGM picture, and its pixels to a point."""
    page = document[index]
    scale = min(_DOTS_AN_INCH / 72, _LONGEST_SIDE / max(*page.get_size(), 1))
    pixels = page.render(scale=scale, grayscale=True).to_numpy()
    picture = b"P5 %d %d 255\n%s" % (pixels.shape[1], pixels.shape[0], pixels.tobytes())
    page.close()
    return picture, scale


def recognise(picture: bytes, scale: float) -> Sheet:
    language = os.environ.get("BOOKWHEEL_OCR_LANGUAGE", "eng")
    done = subprocess.run(
        ["tesseract", "stdin", "stdout", "-l", language, "--dpi", str(round(scale * 72)), "tsv"],
        input=picture,
        capture_output=True,
        env=os.environ | {"OMP_THREAD_LIMIT": "1"},
    )
    if done.returncode:
        raise BookwheelError(
            f"The scan has no text, and Tesseract failed: {done.stderr.decode(errors='replace').strip()[-200:]}",
            "Check that its data for the language is installed.",
        )
    rows = csv.DictReader(done.stdout.decode().splitlines(), delimiter="\t", quoting=csv.QUOTE_NONE)
    sheet = Sheet([], array("f"), [])
    found = (row for row in rows if (row["text"] or "").strip())
    for _, group in groupby(found, lambda row: (row["block_num"], row["par_num"], row["line_num"])):
        line = list(group)
        size = max(int(word["height"]) for word in line) / scale
        left, bottom = int(line[0]["left"]) / scale, -median(int(w["top"]) + int(w["height"]) for w in line) / scale
        sheet.lines.append(" ".join(word["text"] for word in line))
        sheet.boxes.extend((left, bottom + size, left + size, bottom))
        sheet.sizes.append(round(size))
    return sheet
