"""The one error that every interface shows to its user."""


class BookwheelError(Exception):
    """Something the user can act on: what went wrong, and what to do next."""

    def __init__(self, cause: str, next_step: str) -> None:
        super().__init__(cause, next_step)
        self.cause = cause
        self.next_step = next_step

    def __str__(self) -> str:
        return f"{self.cause} {self.next_step}"


class BugError(BookwheelError):
    """A failure that nobody foresaw, which is Bookwheel's fault and never the user's or the file's."""

    trace = ""
    """Set where it was raised in another process, since a traceback does not survive the journey."""


def explain(error: BaseException) -> BookwheelError:
    """Any failure as a cause and a next step, so that no interface shows a traceback."""
    if isinstance(error, BookwheelError):
        return error
    if isinstance(error, OSError):
        path = error.filename2 or error.filename  # Of a rename's two, the first is our scratch file.
        is_elsewhere = isinstance(error, FileNotFoundError | IsADirectoryError | NotADirectoryError)
        what = "the path" if is_elsewhere else "the path, its permissions and the free space"
        return BookwheelError(
            f"{error.strerror or error}{f' ({path})' if path else ''}.", f"Check {what}, then try again."
        )
    return BugError(
        f"Bookwheel has a fault of its own ({type(error).__name__}: {error}).",
        "Please report it, with the log that `bookwheel doctor` names.",
    )
