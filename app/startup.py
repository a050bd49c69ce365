"""What every long-running entry point does before it loads a heavy library."""

import atexit
import gc
import os
import warnings


def prepare() -> None:
    # Nothing here multiplies large matrices, and the threads cost start-up time and memory.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # Otherwise a fifth of the start goes to scanning new modules for garbage, and as much again at exit.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    # Whoosh 2.7.4 has old escapes that Python 3.12 warns of when it first compiles them.
    warnings.filterwarnings("ignore", category=SyntaxWarning)
