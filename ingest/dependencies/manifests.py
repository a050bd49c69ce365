"""One function a kind of file. Each yields names with their ranges, the language first, and skips what is odd."""

import json
import re
import tomllib
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from packaging.requirements import InvalidRequirement, Requirement

from bookwheel.ingest.dependencies import ranges
from bookwheel.ingest.dependencies.ranges import Range

Named = Iterator[tuple[str, Range]]

_INCLUDE = re.compile(r"^[ \t]*(?:-r|--requirement)[ =]*(\S+)", re.MULTILINE)
_AFTER_THE_VERSION = re.compile(r"(?:^|\s)#|;|\s--|\\$")
_MOST_KEY_PARTS = 32
_DEEP_KEY = re.compile(rf"""(?:\.[ \t]*+(?:[\w-]++|"(?:[^"\\\n]|\\.)*+"|'[^'\n]*+')[ \t]*+){{{_MOST_KEY_PARTS}}}""")
_GO_MODULE = re.compile(r'(?:require\s+)?"?([\w.~/-]+)"?\s+(v\d\S*)')


def pyproject(text: str) -> Named:
    root = _toml(text)
    project, poetry = _table(root, "project"), _table(root, "tool", "poetry")
    python = project.get("requires-python") or _table(poetry, "dependencies").get("python")
    if python or project or poetry:
        yield "python", _range(python)
    lists = [
        project.get("dependencies"),
        *_table(project, "optional-dependencies").values(),
        *_table(root, "dependency-groups").values(),
        *_table(root, "tool", "pdm", "dev-dependencies").values(),
        _table(root, "tool", "uv").get("dev-dependencies"),
    ]
    for lines in lists:
        for line in lines if isinstance(lines, list) else ():
            yield from _requirement(line) if isinstance(line, str) else ()
    groups = (_table(group, "dependencies") for group in _table(poetry, "group").values())
    for table in (_table(poetry, "dependencies"), _table(poetry, "dev-dependencies"), *groups):
        yield from ((name, _range(wanted)) for name, wanted in table.items())


def requirements(text: str) -> Named:
    """In what pip-compile writes, a package that only other packages need is left out."""
    yield "python", Range()
    for paragraph in re.split(r"\n(?=\S)", text):
        line, *notes = paragraph.splitlines() or [""]
        via = paragraph.partition("# via")[2]
        if not via or re.search(r"-r |\.(?:toml|py|cfg|in)\b", via):
            for each in [line, *notes]:
                yield from _requirement(each)


def included_by(text: str) -> list[str]:
    """The other files that a requirements file names."""
    return _INCLUDE.findall(text)


def package_json(text: str) -> Named:
    root = json.loads(text)
    if node := _table(root, "engines").get("node"):
        yield "node", _range(node)
    for kind in ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies"):
        for name, wanted in _table(root, kind).items():
            if alias := re.fullmatch(r"npm:(@?[^@]++)@?(.*)", str(wanted)):
                name, wanted = alias.groups()
            if not str(wanted).startswith(("workspace:", "file:", "link:")):
                yield name, _range(wanted)


def cargo(text: str) -> Named:
    root = _toml(text)
    stated = (_table(root, *path).get("rust-version") for path in (["package"], ["workspace", "package"]))
    yield "rust", _range(next((each for each in stated if isinstance(each, str)), ""), bare=">=")
    for owner in (root, _table(root, "workspace"), *_table(root, "target").values()):
        for kind in ("dependencies", "dev-dependencies", "build-dependencies"):
            for name, wanted in _table(owner, kind).items():
                if "path" not in (details := _table(wanted)):
                    yield str(details.get("package", name)), _range(wanted, bare="^")


def go_mod(text: str) -> Named:
    block = ""
    for line in map(str.strip, text.splitlines()):
        if opened := re.match(r"(\w+)\s*\(", line):
            block = opened[1]
        elif line.startswith(")"):
            block = ""
        elif line.split()[:1] == ["go"] and not block:
            yield "go", _range(line[2:].partition("//")[0], bare=">=")
        elif "require" in (block, line[:7]) and "// indirect" not in line and (module := _GO_MODULE.match(line)):
            is_untagged = module[2].startswith("v0.0.0-")
            yield module[1], Range() if is_untagged else _range(module[2])


def _toml(text: str) -> dict[str, Any]:
    """tomllib takes memory that grows with the square of a key's parts."""
    if _DEEP_KEY.search(text):
        raise ValueError(f"it has a key of more than {_MOST_KEY_PARTS} parts")
    return tomllib.loads(text)


def _requirement(line: str) -> Named:
    line = _AFTER_THE_VERSION.split(line[:500].strip(), maxsplit=1)[0].strip()
    if egg := re.search(r"[#&]egg=([\w.-]+)", line):
        line = egg[1]
    with suppress(InvalidRequirement):
        parsed = Requirement(line)
        yield parsed.name, ranges.parse(str(parsed.specifier))


def _range(wanted: object, bare: str = "=") -> Range:
    """From a string, from a table with a version, or from Poetry's list of those."""
    if isinstance(wanted, list) and wanted:
        wanted = wanted[-1]
    if isinstance(wanted, dict):
        wanted = wanted.get("version")
    return ranges.parse(wanted, bare=bare) if isinstance(wanted, str) else Range()


def _table(value: object, *path: str) -> dict[str, Any]:
    for key in path:
        value = value.get(key) if isinstance(value, dict) else None
    return value if isinstance(value, dict) else {}
