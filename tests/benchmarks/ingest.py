"""From a folder to searchable: time, memory and disk."""

import shutil

import pypdfium2

from bookwheel.ingest.folders import books_in
from tests.benchmarks import adding, peers
from tests.benchmarks.bench import SIZES
from tests.benchmarks.timing import compare, report, seconds, surviving, typical

_LONG_PAGES, _LEAFLETS = 3000, 2000
_COSTS = (
    ("Books", "", lambda cost: cost.books),
    ("Pages", "", lambda cost: cost.pages),
    ("Adding them", "s", lambda cost: cost.seconds),
    ("Time a page", "ms", lambda cost: cost.seconds / cost.pages),
    ("CPU time a page", "ms", lambda cost: cost.cpu_seconds / cost.pages),
    ("The runner's memory, at most", "MB", lambda cost: cost.runner_megabytes),
    ("A worker's memory, at most", "MB", lambda cost: cost.worker_megabytes),
)
_SIZES = (
    ("The originals", "MB", lambda home: _megabytes(home.originals)),
    ("The database", "MB", lambda home: _megabytes(*home.root.glob(f"{home.database.name}*"))),
    ("The index", "MB", lambda home: _megabytes(home.indexes)),
    ("The library against its originals", "times", lambda home: _growth(home)),
)


def ingest(bench):
    """The libraries have different books, so the last row adds the same ones to an empty library and to the large."""
    built = list(map(bench.built, SIZES))
    for what, unit, figure in _COSTS:
        compare(what, *(figure(each.cost) for each in built), unit)
    for what, unit, figure in _SIZES:
        compare(what, *(figure(each.owner.home) for each in built), unit)
    again = bench.copies("again", len(books_in(bench.books)))
    costs = [adding.add(user, again) for user in (bench.user(), bench.owner("large"))]
    compare("Time a page, for the same books", *(cost.seconds / cost.pages for cost in costs))


def extremes(bench):
    with surviving("Small books"):
        cost = adding.add(user := bench.user(), bench.leaflets(_LEAFLETS))
        report(f"Adding {cost.books:,} books of a page or two", cost.seconds, "s")
        report("Their library against its originals", _growth(user.home), "times")
    cost = adding.add(bench.user(), _long_book(bench))
    memory = f"runner {cost.runner_megabytes:.0f} MB, worker {cost.worker_megabytes:.0f} MB"
    report(f"Adding one book of {cost.pages:,} pages", cost.seconds, "s", memory)


def recoll(bench):
    report("Adding the small library's books", seconds(bench.user().do, "add", bench.books), "s")
    if user := peers.recoll_user(bench, bench.books):
        report("Recoll", seconds(peers.recoll_index, user), "s")
        search = ("recollq", "-c", user.folder, "-o", "-A", "-n", 5)
        report("`recollq`", typical(lambda text: user.execute(*search, text), _questions(bench)))


def calibre(bench):
    assert shutil.which("calibredb"), "calibre is not installed."
    user = bench.user()

    def calibredb(*arguments):
        user.execute("calibredb", *arguments, "--with-library", user.folder / "calibre")

    taken = seconds(calibredb, "add", "-d", *books_in(bench.books))
    taken += seconds(calibredb, "fts_index", "enable", "--wait-for-completion", "--indexing-speed", "fast")
    report("calibre, adding the small library's books", taken, "s")
    queries = [" OR ".join(peers.words(text)) for text in _questions(bench)]
    report("`calibredb fts_search`", typical(lambda query: calibredb("fts_search", query), queries))


def _questions(bench):
    return [passage.question() for passage in bench.passages("small")[:9]]


def _long_book(bench):
    joined, paths = pypdfium2.PdfDocument.new(), sorted(bench.books.rglob("*.pdf"), key=_megabytes, reverse=True)
    assert paths, "There is no PDF to make it of."
    while len(joined) < _LONG_PAGES:
        for path in paths:
            source = pypdfium2.PdfDocument(path)
            if wanted := range(min(len(source), _LONG_PAGES - len(joined))):
                joined.import_pages(source, list(wanted))
    joined.save(long_book := bench.new("long.pdf"))
    return long_book


def _growth(home):
    return _megabytes(home.root) / _megabytes(home.originals)


def _megabytes(*paths):
    return sum(each.stat().st_size for path in paths for each in (path, *path.rglob("*")) if each.is_file()) / 2**20
