"""A file through the reader that its suffix names."""

from contextlib import closing

from bookwheel.ingest.formats import open_reader


def body_of(path):
    with closing(open_reader(path, path.suffix[1:])) as reader:
        reader.opening()
        return reader.body(lambda _share: None)
