"""Files as documents, named relative to one folder so that a checkout can move."""

import os
import re
import stat
import warnings
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Final
from unicodedata import normalize

from pathspec import PathSpec, Pattern

from statekeel.inputs import InputError, read_text
from statekeel.store import InvalidValue
from statekeel.store.interface import check_name

MAX_DOCUMENT_MIB: Final = 16
_GONE: Final = (FileNotFoundError, NotADirectoryError, IsADirectoryError)


class DocumentFolder:
    def __init__(self, root: str, include: Sequence[str]) -> None:
        self.root = os.path.realpath(root)
        self._include = _compiled(include)
        self._spellings: dict[str, str] = {}

    def name_of(self, path: str) -> str:
        """The one name that a file has, however its path is spelled."""
        return self._name(self._relative(path))

    def path_of(self, name: str) -> str:
        path = os.path.normpath(os.path.join(self.root, self._spellings.get(name, name)))
        if name.isascii() or name in self._spellings or os.path.exists(path):
            return path
        decomposed = os.path.normpath(os.path.join(self.root, normalize("NFD", name)))
        return decomposed if os.path.exists(decomposed) else path

    def find(self, paths: Sequence[str], known: Iterable[str]) -> list[str]:
        """The documents at or below `paths`, with those of `known` that have been deleted."""
        found: set[str] = set()
        for path in paths:
            if os.path.isdir(path):
                found.update(self._walk(os.path.realpath(path), self._relative(path)))
            elif os.path.isfile(path):
                found.add(self.name_of(path))
            elif os.path.exists(path):
                raise InputError(f"{path}: not a file or a folder")
        below = self.below(paths, (name for name in known if name not in found))
        return sorted(found.union(n for n in below if not os.path.isfile(self.path_of(n))))

    def is_deleted(self, name: str) -> bool:
        """Whether the file is surely gone, and not merely out of reach."""
        try:
            return stat.S_ISDIR(os.stat(self.path_of(name)).st_mode)
        except _GONE:
            return True
        except (OSError, ValueError):
            return False

    def deleted(self, paths: Sequence[str], known: Sequence[str], *, may_be_all: bool) -> list[str]:
        """Those of `known` whose files are gone: at or below `paths`, or anywhere if it is empty.

        With no path, it raises `InputError` if all of several are gone, unless `may_be_all`. More
        likely the config has moved or the checkout is partial, and lost grades cost money.
        """
        deleted = list(filter(self.is_deleted, self.below(paths, known) if paths else known))
        if not (paths or may_be_all) and len(deleted) == len(known) > 1:
            raise InputError(
                f"none of the {len(known)} graded documents is under {self.root}; "
                "to forget them all, name that folder"
            )
        return deleted

    def below(self, paths: Sequence[str], names: Iterable[str]) -> list[str]:
        """As `within`, but each path must exist, or have held one of `names`."""
        chosen = self.within(paths, names)
        held = {place for name in chosen for place in _lineage(self._place(name))}
        for path in paths:
            if not os.path.exists(path) and self._place_of(path) not in held:
                raise InputError(f"{path}: no such file or folder")
        return chosen

    def within(self, paths: Sequence[str], names: Iterable[str]) -> list[str]:
        """Those of `names` at or below `paths`."""
        places = set(map(self._place_of, paths))
        return [name for name in names if not places.isdisjoint(_lineage(self._place(name)))]

    def _place_of(self, path: str) -> str:
        return self._place(normalize("NFC", self._relative(path)))

    def _place(self, name: str) -> str:
        return os.path.normpath(os.path.join(self.root, name))

    def _relative(self, path: str) -> str:
        if not path:
            raise InputError("a path can't be empty")
        relative = os.path.relpath(os.path.realpath(path), self.root)
        if relative.split(os.sep)[0] != os.pardir:
            return relative
        # A link that leads outside is named for where it stands, which moves with the checkout.
        spelled = os.path.abspath(path)
        for parent in _lineage(spelled):
            if os.path.realpath(parent) == self.root:
                inside = os.path.relpath(spelled, parent)
                same = os.path.realpath(self._place(inside)) == os.path.realpath(path)
                return inside if same else relative
        return relative

    def _name(self, relative: str) -> str:
        if relative.isascii() and len(relative) < 256:
            return relative
        try:
            check_name(relative, "a document's name")
        except InvalidValue as error:
            raise InputError(str(error)) from None
        # A checkout made on macOS may have its accents decomposed.
        name = normalize("NFC", relative)
        if not os.path.exists(self._place(relative)):  # It may be there in the other spelling.
            return name
        other = self._spellings.setdefault(name, relative)
        if other != relative and not os.path.samefile(self._place(other), self._place(relative)):
            raise InputError(f"{name}: two files have this name, with their accents encoded apart")
        return name

    def _walk(self, folder: str, relative: str) -> Iterator[str]:
        pending = [(folder, relative)]
        while pending:
            folder, relative = pending.pop()
            prefix = "" if folder == self.root else f"{relative}/"
            try:
                entries = list(os.scandir(folder))
            except OSError as error:
                raise InputError(f"{folder}: {error.strerror}") from error
            for entry in entries:
                name = prefix + entry.name
                if entry.is_dir(follow_symlinks=False):
                    if not entry.name.startswith("."):
                        pending.append((entry.path, name))
                elif self._include.match_file(_fold(name)) and entry.is_file():
                    yield (
                        self.name_of(self._place(name)) if entry.is_symlink() else self._name(name)
                    )


class Files(Mapping[str, str]):
    """Each file's text, read anew whenever it is asked for."""

    def __init__(
        self, folder: DocumentFolder, names: Sequence[str], *, required: bool = False
    ) -> None:
        self._folder, self._names, self._required = folder, names, required

    def __getitem__(self, name: str) -> str:
        if "\0" in name:  # A stream that a library host named, and no file can be.
            raise KeyError(name)
        try:
            # Only the hash is wanted, so bytes that aren't UTF-8 are carried through as they are.
            return read_text(self._folder.path_of(name), MAX_DOCUMENT_MIB, "surrogateescape")
        except InputError as error:
            gone = isinstance(error.__cause__, _GONE)
            if gone and not self._required:
                raise KeyError(name) from None
            raise

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def _compiled(patterns: Sequence[str]) -> "PathSpec[Pattern]":
    """Raises `ValueError` for a pattern that isn't valid."""
    with warnings.catch_warnings(action="ignore", category=FutureWarning):  # Of sets like "[[a]".
        for pattern in patterns:
            try:
                PathSpec.from_lines("gitignore", [_fold(pattern)])
            except re.error as error:
                raise ValueError(f"{pattern!r} is not a valid pattern: {error.msg}") from None
        return PathSpec.from_lines("gitignore", map(_fold, patterns))


def _lineage(path: str) -> Iterator[str]:
    yield path
    while (parent := os.path.dirname(path)) != path:
        yield (path := parent)


def _fold(name: str) -> str:
    return normalize("NFC", name).lower()
