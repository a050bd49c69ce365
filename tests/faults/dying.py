"""`python dying.py N ARGUMENTS...` runs bookwheel, and kills it just before its Nth commit, rename or removal."""

import itertools
import os
import signal
import sys

from sqlalchemy import Engine, event

from bookwheel.app.main import main

if __name__ == "__main__":
    writes, fatal = itertools.count(1), int(sys.argv.pop(1))

    def write(*details):
        if next(writes) == fatal:
            os.kill(os.getpid(), signal.SIGKILL)

    def audit(name, arguments):
        if name in ("os.rename", "os.remove") and "__pycache__" not in str(arguments[0]):
            write()

    event.listen(Engine, "commit", lambda connection: connection.connection.total_changes and write())
    sys.addaudithook(audit)
    main()
