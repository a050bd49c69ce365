"""Trees of HTML from folder to searchable, beside Recoll, and what a folder costs as a manual."""

import os
from pathlib import Path

from bookwheel.ingest.documentation.watching import Watch
from tests.benchmarks import peers
from tests.benchmarks.timing import report, seconds, typical


def documentation(bench):
    """SITES names the folders, as PATH does. Debian's postgresql-doc-15 and python3.11-doc each have one."""
    sites = [Path(site).resolve() for site in os.environ.get("SITES", "").split(os.pathsep) if site]
    if not sites:
        print("Give folders of HTML: SITES=one:another make bench ...")
    for site in sites:
        pages = list(site.rglob("*.html"))
        size = f"{len(pages):,} pages of HTML, {sum(page.stat().st_size for page in pages) / 2**20:.0f} MiB"
        report(f"Adding {size}", seconds(bench.user().do, "add", site), "s")
        if user := peers.recoll_user(bench, site):
            report("Recoll", seconds(peers.recoll_index, user), "s")
        watch = Watch(site)
        report("As a manual, the first look", seconds(watch.stamp))
        report("Each later look", typical(Watch.stamp, [watch] * 21))
