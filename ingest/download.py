"""HTTP with limits on size, time and redirects. Proxies are the environment's, and certificates the system's."""

import io
import ssl
import time
from collections.abc import Callable, Mapping
from email.message import Message
from email.utils import mktime_tz, parsedate_tz
from pathlib import PureWindowsPath
from typing import NamedTuple, Self

import httpx
import truststore

from bookwheel.ingest import guard
from bookwheel.ingest.login import Login
from bookwheel.ingest.trust import Trust
from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError
from bookwheel.shelves.text import one_line

_ATTEMPTS = 3
_LONGEST_PAUSE = 30
_PASSING_FAULTS = (429, 500, 502, 503, 504)
_HEADERS = {"User-Agent": "Bookwheel (a personal library)", "Accept-Encoding": "identity"}


class Fetched(NamedTuple):
    status: int
    url: str
    headers: Mapping[str, str]

    @property
    def file_name(self) -> str:
        """What the server calls the file, without any folder, or nothing."""
        header = Message()
        header["Content-Disposition"] = self.headers.get("content-disposition", "")
        return one_line(PureWindowsPath(header.get_filename("")).name)


class Sink(NamedTuple):
    """Where a body goes. `restart` is called before each attempt."""

    write: Callable[[bytes], object]
    restart: Callable[[], object]
    most_bytes: int
    seconds: float
    progress: Callable[[float], None] = lambda _share: None


class _RetryError(Exception):
    def __init__(self, cause: str, pause: float | None = None) -> None:
        self.cause, self.pause = cause, pause


class Session:
    """Requests under one trust, which share their connections. Threads may share it."""

    def __init__(self, trust: Trust) -> None:
        self.trust = trust
        self._login = Login(*trust.login) if trust.login else None
        try:
            self._client = httpx.Client(headers=_HEADERS, verify=truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT))
        except (ValueError, httpx.InvalidURL):  # Their words may hold the proxy's password.
            raise BookwheelError(
                "The proxy settings cannot be used.", "Check HTTP_PROXY, HTTPS_PROXY, ALL_PROXY and NO_PROXY."
            ) from None

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_failure: object) -> None:
        self._client.close()

    def fetch(self, url: str, sink: Sink, headers: Mapping[str, str] | None = None) -> Fetched:
        """Stream a URL into `sink`. 304 and 404 are returned, as feeds use them. Errors name the host alone."""
        deadline = time.monotonic() + sink.seconds
        for attempt in range(1, _ATTEMPTS + 1):
            try:
                return self._attempt(url, sink, headers or {}, deadline)
            except _RetryError as fault:
                pause = attempt / 2 if fault.pause is None else fault.pause
                if attempt == _ATTEMPTS or pause > min(_LONGEST_PAUSE, deadline - time.monotonic()):
                    when = f"in {pause:,.0f} seconds, as it asks" if fault.pause else "later"
                    raise BookwheelError(f"{host_of(url)} {fault.cause}.", f"Try again {when}.") from None
                time.sleep(pause)
        raise AssertionError("the last attempt returns or raises")

    def read(
        self, url: str, most_bytes: int, seconds: float, headers: Mapping[str, str] | None = None
    ) -> tuple[Fetched, bytes]:
        """As `fetch`, into memory."""
        body = io.BytesIO()
        fetched = self.fetch(url, Sink(body.write, lambda: body.truncate(body.seek(0)), most_bytes, seconds), headers)
        return fetched, body.getvalue()

    def _attempt(self, url: str, sink: Sink, headers: Mapping[str, str], deadline: float) -> Fetched:
        sink.restart()
        target = _parse(url)
        try:
            for _redirect in range(limits.REDIRECTS + 1):
                with self._client.stream(
                    "GET",
                    target,
                    headers=headers,
                    auth=self._login if guard.is_origin(target, self.trust) else None,
                    timeout=min(30, sink.seconds),
                    extensions=guard.admit(target, self.trust),
                ) as response:
                    if not response.has_redirect_location:
                        _receive(response, sink, deadline)
                        return Fetched(response.status_code, str(target), response.headers)
                    target = _parse(str(target.join(response.headers["location"])))
        except (httpx.ConnectError, httpx.ProxyError, UnicodeError) as error:
            raise BookwheelError(
                f"{host_of(str(target))} cannot be reached: {error}.", "Check the address, the network and any proxy."
            ) from None
        except httpx.TimeoutException:
            raise _RetryError("timed out") from None
        except (httpx.HTTPError, httpx.InvalidURL):
            raise _RetryError("dropped the connection or sent something that is not HTTP") from None
        raise BookwheelError(f"{host_of(url)} redirects more than {limits.REDIRECTS} times.", "Check the link.")


def fetch(url: str, trust: Trust, sink: Sink, headers: Mapping[str, str] | None = None) -> Fetched:
    with Session(trust) as session:
        return session.fetch(url, sink, headers)


def host_of(url: str) -> str:
    """All of a URL that is safe to show: its path may hold a key."""
    return _parse(url).netloc.decode()


def _parse(url: str) -> httpx.URL:
    try:
        parsed = httpx.URL(url)
    except (httpx.InvalidURL, UnicodeError):
        parsed = httpx.URL()
    if parsed.scheme not in ("http", "https") or not parsed.host:
        raise BookwheelError("The link is not an http or https address.", "Check it, or tell the catalogue's owner.")
    return parsed


def _seconds_until(retry_after: str) -> float | None:
    if retry_after.isdecimal():
        return float(retry_after)
    try:
        return max(mktime_tz(date) - time.time(), 0) if (date := parsedate_tz(retry_after)) else None
    except (ValueError, OverflowError):
        return None


def _receive(response: httpx.Response, sink: Sink, deadline: float) -> None:
    status, host = response.status_code, host_of(str(response.url))
    if status in (304, 404):
        return
    if status in _PASSING_FAULTS:
        raise _RetryError(f"answered {status}", _seconds_until(response.headers.get("retry-after", "")))
    if status != 200:
        advice = "Give a login with `market add --user`." if status == 401 else "Check the link in a browser."
        raise BookwheelError(f"{host} answered {status} {httpx.codes.get_reason_phrase(status)}.", advice)
    announced = response.headers.get("content-length", "")
    expected, received = int(announced) if announced.isdecimal() else 0, 0
    for block in response.iter_bytes():
        received += len(block)
        if max(expected, received) > sink.most_bytes:
            raise BookwheelError(
                f"The answer from {host} is too large: the limit is {sink.most_bytes:,} bytes.", "Use a smaller one."
            )
        if time.monotonic() > deadline:
            raise BookwheelError(f"The download from {host} timed out.", "Try again later.")
        sink.write(block)
        sink.progress(min(received / expected, 1) if expected else 0)
