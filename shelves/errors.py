"""The one error that every interface shows to its user."""


class BookwheelError(Exception):
    """Something the user can act on: what went wrong, and what to do next."""

    def __init__(self, cause: str, next_step: str) -> None:
        super().__init__(cause, next_step)
        self.cause = cause
        self.next_step = next_step

    def __str__(self) -> str:
        return f"{self.cause} {self.next_step}"


def explain(error: BaseException) -> BookwheelError:
    """Any failure as a cause and a next step, so that no interface shows a traceback."""
    if isinstance(error, BookwheelError):
        return error
    if isinstance(error, OSError):
        where = f" ({error.filename})" if error.filename else ""
        return BookwheelError(
            f"{error.strerror or error}{where}.", "Check the path, its permissions and the free space, then try again."
        )
    return BookwheelError(
        f"Unexpected {type(error).__name__}: {error}.", "Run `bookwheel doctor`, and report this if it finds nothing."
    )
