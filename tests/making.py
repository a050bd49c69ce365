"""Real PDFs, EPUBs and catalogues, made by the tests themselves."""

import textwrap
import zipfile
from xml.sax.saxutils import escape, quoteattr

import pypdfium2
from reportlab.lib.utils import ImageReader
from reportlab.pdfgen.canvas import Canvas

FILLER = "The bench is swept before work starts, and every part is counted before the lid goes on."
MILLS = {
    "Sluice Gates": "The miller raises the sluice gate at high tide, and the pond fills behind the causeway.",
    "Dressing Stones": "A millstone is dressed with a steel bill. Its furrows carry the meal out to the rim.",
    "Gearing": "The pit wheel drives the wallower, whose cogs are cut from apple wood.",
}
BEES = {
    "Swarms": "A swarm clusters on a branch while its scouts look for a cavity. Catch the swarm in a skep.",
    "Winter": "Feed fondant in winter, and fit a mouse guard over the hive entrance.",
}


def line(text, size=10, font="Times-Roman", x=60, gap=0):
    return text, size, font, x, gap


def pdf(path, pages, *, title="", author="", outline=(), labels=(), head=None, foot=None, **options):
    """Each page is a list of strings or `line`s. `head` and `foot` give a page's margins from its index."""
    canvas = Canvas(str(path), pagesize=(500, 700), invariant=True, **options)
    canvas.setTitle(title)
    canvas.setAuthor(author)
    for label in labels:
        canvas.addPageLabel(*label)
    for index, page in enumerate(pages):
        height = 630
        for text, size, font, x, gap in (line(each) if isinstance(each, str) else each for each in page):
            height -= 1.25 * size + gap
            canvas.setFont(font, size)
            canvas.drawString(x, height, text)
        canvas.setFont("Times-Roman", 9)
        for margin, y in ((head, 670), (foot, 30)):
            if margin and margin(index):
                canvas.drawString(60, y, margin(index))
        for number, (name, level, target) in enumerate(outline):
            if target == index:
                canvas.bookmarkPage(str(number))
                canvas.addOutlineEntry(name, str(number), level)
        canvas.showPage()
    canvas.save()
    return path


def book(path, title="Tidal Mills", author="Ada Marsh", chapters=MILLS, **options):
    """A title page, then a chapter a page, numbered from 1 at the foot."""
    pages = [[line(title, 24), line(author, 14, gap=30)]]
    pages += [[line(name, 15), *textwrap.wrap(text, 70), FILLER] for name, text in chapters.items()]
    outline = [(name, 0, index) for index, name in enumerate(chapters, 1)]
    return pdf(path, pages, outline=outline, foot=lambda index: str(index or ""), **options)


def bees(path):
    return book(path, "Keeping Bees", "Noor Hale", BEES)


def scan(path, source):
    canvas = Canvas(str(path), pagesize=(500, 700))
    for page in pypdfium2.PdfDocument(source):
        canvas.drawImage(ImageReader(page.render(scale=3, grayscale=True).to_pil()), 0, 0, 500, 700)
        canvas.showPage()
    canvas.save()
    return path


def xhtml(body):
    return f'<html xmlns="http://www.w3.org/1999/xhtml"><head><title/></head><body>{body}</body></html>'


def epub(path, chapters, *, title="Tidal Mills", author="", nav="", extra=None, manifest="", folder=""):
    """`chapters` maps names to whole documents, and `extra` holds any other members."""
    items = "".join(
        f'<item id="c{n}" href={quoteattr(name.replace(" ", "%20"))} media-type="application/xhtml+xml"/>'
        for n, name in enumerate(chapters)
    )
    if nav:
        items += '<item id="nav" href="nav.xhtml" media-type="application/xhtml+xml" properties="nav"/>'
    spine = "".join(f'<itemref idref="c{n}"/>' for n in range(len(chapters)))
    members = {
        "META-INF/container.xml": '<container xmlns="urn:oasis:names:tc:opendocument:xmlns:container"><rootfiles>'
        '<rootfile full-path="book/package.opf" media-type="application/oebps-package+xml"/></rootfiles></container>',
        "book/package.opf": '<package xmlns="http://www.idpf.org/2007/opf" version="3.0">'
        f'<metadata xmlns:dc="http://purl.org/dc/elements/1.1/"><dc:title>{escape(title)}</dc:title>'
        f"<dc:creator>{escape(author)}</dc:creator></metadata>"
        f"<manifest>{items}{manifest}</manifest><spine>{spine}</spine></package>",
        "book/nav.xhtml": xhtml(nav.replace("<nav ", '<nav xmlns:epub="http://www.idpf.org/2007/ops" ')),
        **{f"book/{name}": content for name, content in chapters.items()},
        **(extra or {}),
    }
    with zipfile.ZipFile(path, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in members.items():
            archive.writestr(folder + name, content)
    return path


def entry(title, *hrefs, summary="", price="", rel="", kind="application/pdf", author="", inside=""):
    rel = rel or ("/buy" if price else "/open-access")
    inside += f'<opds:price currencycode="EUR">{price}</opds:price>' if price else ""
    links = "".join(
        f'<link rel="http://opds-spec.org/acquisition{rel}" type="{kind}" href={quoteattr(str(href))}>{inside}</link>'
        for href in hrefs
    )
    byline = f"<author><name>{author}</name></author>" if author else ""
    described = f"<title>{escape(title)}</title>{byline}<summary>{escape(summary)}</summary>"
    return f"<entry><id>urn:{escape(title)}</id>{described}{links}</entry>"


def feed(*parts):
    opening = '<feed xmlns="http://www.w3.org/2005/Atom" xmlns:opds="http://opds-spec.org/2010/catalog">'
    return f"{opening}<title>Corner Shop</title>{''.join(parts)}</feed>".encode()
