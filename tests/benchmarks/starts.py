"""How long each face takes to load, beside the least that Python allows."""

import sys
import time
from statistics import median

from tests.benchmarks.timing import report, typical

_RUNS = range(7)


def starts(bench):
    user = bench.user()

    def handshake(_):
        start = time.perf_counter()
        with user.server():
            return time.perf_counter() - start

    def python(*arguments):
        return typical(lambda _: user.execute(sys.executable, *arguments), _RUNS)

    report("The MCP server's first answer", median(map(handshake, _RUNS)))
    # Timed to the end of the import, as the server is to its answer, and not to the process's exit.
    report("`import mcp`", python("-c", "import mcp, os; os._exit(0)"))
    report("`bookwheel --help`", typical(lambda _: user.do("--help"), _RUNS))
    report("A bare Python", python("-I", "-c", "pass"))
