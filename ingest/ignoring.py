"""What git ignores, read from its files. git itself is not run: a repository's settings can name programs."""

import os
import re
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from bookwheel.shelves import limits
from bookwheel.shelves.errors import BookwheelError

_FEW_STARS = 3
_EXCLUDES_FILE = re.compile(r'(?im)^\s*excludesfile\s*=\s*"?([^"\n]*[^"\s])')


class _Pattern(NamedTuple):
    search: Callable[[str], object]
    ignores: bool
    """False if it takes back what another ignores."""


class IgnoreRules(NamedTuple):
    """The rules that hold in one folder."""

    lists: tuple[tuple[Path, list[_Pattern]], ...] = ()
    """Each with the folder that its patterns count from, the weakest first."""
    ignores_all: bool = False
    """Nothing below an ignored folder can be taken back."""

    def ignores(self, path: Path, *, is_folder: bool = False) -> bool:
        if self.ignores_all:
            return True
        for base, patterns in reversed(self.lists):
            name = path.relative_to(base).as_posix() + "/" * is_folder
            for pattern in reversed(patterns):
                if pattern.search(name):
                    return bool(pattern.ignores)
        return False

    def inside(self, folder: Path) -> "IgnoreRules":
        """The rules for a folder directly below this one. A repository starts afresh."""
        if self.ignores(folder, is_folder=True):
            return IgnoreRules(ignores_all=True)
        is_root = os.path.exists(folder / ".git")
        files = [*((_users_file(), _repositorys_file(folder)) if is_root else ()), folder / ".gitignore"]
        own = tuple((folder, _patterns(text)) for text in map(_text_of, files) if text)
        return IgnoreRules(own if is_root else self.lists + own)


def rules_in(folder: Path) -> IgnoreRules:
    """With those of the folders above it in its repository. `folder` is absolute and has no links."""
    chain = [folder, *folder.parents]
    root = next((place for place, each in enumerate(chain) if os.path.exists(each / ".git")), 0)
    rules = IgnoreRules()
    for each in chain[root::-1]:
        rules = rules.inside(each)
    return rules


def _repositorys_file(root: Path) -> Path:
    """A worktree's or a submodule's .git is a file that says where the real one is."""
    git = root / (_text_of(root / ".git").removeprefix("gitdir:").strip() or ".git")
    return git / _text_of(git / "commondir").strip() / "info/exclude"


def _users_file() -> Path:
    settings = Path(os.environ.get("XDG_CONFIG_HOME") or Path.home() / ".config", "git")
    named = _EXCLUDES_FILE.findall(f"{_text_of(settings / 'config')}\n{_text_of(Path.home() / '.gitconfig')}")
    return Path(os.path.expanduser(named[-1])) if named else settings / "ignore"


def _patterns(text: str) -> list[_Pattern]:
    """As in git, a line that is no pattern matches nothing. The libraries load only for a folder that has rules."""
    import regex
    from pathspec.patterns.gitignore.spec import GitIgnoreSpecPattern

    patterns = []
    for line in text.splitlines():
        with suppress(ValueError, re.error, regex.error):
            # To git, `a/**` is what lies below `a`. pathspec would take `a` too.
            source, ignores = GitIgnoreSpecPattern.pattern_to_regex(re.sub(r"/\*\*(/?)$", r"/**/*\1", line))
            if source:
                # Nor may it match all below a folder, whose slash is its one group: `!docs/` takes back no file.
                source += r"\Z" * ("(?P<" in source)
                # With each star, `re` can take many times longer. `regex` does not, but is slower to compile.
                compiled = regex.compile(source) if line.count("*") > _FEW_STARS else re.compile(source)
                patterns.append(_Pattern(compiled.search, bool(ignores)))
    return patterns


def _text_of(path: Path) -> str:
    if not (os.path.isfile(path) and os.access(path, os.R_OK)):
        return ""
    if path.stat().st_size > limits.IGNORE_FILE_BYTES:
        raise BookwheelError(
            f"{path} is too large: the limit is {limits.IGNORE_FILE_BYTES:,} bytes.",
            "Shorten it, or name the files that you want.",
        )
    return path.read_text("utf-8-sig", "surrogateescape")
