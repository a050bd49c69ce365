"""A folder of Markdown or MDX as a manuscript."""

import re
from collections.abc import Sequence

from bookwheel.ingest.cores import map_on_cores
from bookwheel.ingest.document import Progress
from bookwheel.ingest.documentation import naming
from bookwheel.ingest.documentation.article import Article
from bookwheel.ingest.documentation.files import Files
from bookwheel.ingest.documentation.markdown import order, reading
from bookwheel.ingest.documentation.packing import Manuscript, left_out
from bookwheel.ingest.text.lines import as_lines

_SITE_NAME = re.compile(r"""(?m)^(?:site_name:|title =) *["']?(.*?)["']? *$""")


def manuscript(files: Files, pages: Sequence[str], name: str, progress: Progress, settings: str = "") -> Manuscript:
    """`name` is the title of last resort. `settings` is the text of the mkdocs.yml or book.toml that builds it."""
    texts = {page: as_lines(text) for page in pages if (text := files.text(page)) is not None}
    contents = order.contents(texts, files, settings)
    titles = {page: title for _, page, title in contents if page}

    def read(page: str) -> Article:
        return reading.read(texts[page], page, files, title=titles[page])

    articles = dict(zip(titles, map_on_cores(read, list(titles), files.sizes.__getitem__, progress), strict=True))
    home = articles.get(order.front_page("", texts) or "")
    own_title = home.title if home and home.title != reading.named_after(home.name) else ""
    title = found[1] if (found := _SITE_NAME.search(settings)) and found[1] else own_title or name
    unread = left_out([page for page in pages if page not in texts], "page", "that could not be read")
    return Manuscript(naming.imprint(title, "", files), contents, list(articles.values()), files, unread)
