"""A student's copy of one assignment, kept in step with the version that is on offer.

The course folder holds each file as it was given, which tells their changes from the author's.
"""

import contextlib
import itertools
from datetime import date
from pathlib import Path

from autograde.assignment.cells import Unreadable, is_notebook
from autograde.files import read_all, write
from autograde.student import carrying


class Copy:
    def __init__(self, source: Path, folder: Path, originals: Path, earlier: Path) -> None:
        """Files that are replaced go to `earlier`, if there may be work in them."""
        self.folder, self.originals, self.earlier = folder, originals, earlier
        self.new, self.given = read_all(source), read_all(originals)

    def add_missing(self, begun: list[Path]) -> bool:
        """`begun` are folders in which they may already have worked on the same notebooks."""
        missing = [name for name in self.new if not (self.folder / name).exists()]
        for name in missing:
            content = self.new[name]
            others = [f / name for f in begun if name not in self.given and (f / name).is_file()]
            if others and _has_work(name, mine := others[0].read_bytes(), None, content):
                content = _carried_over(name, mine, None, content)
            write(self.folder / name, content)
            self._note(name)
        return bool(missing)

    def outdated(self) -> dict[str, bool]:
        """The files that a new version changes or drops, and whether each has been worked on."""
        found = {}
        for name in sorted(self.new.keys() | self.given.keys()):
            given, new = self.given.get(name), self.new.get(name)
            if given != new:
                file = self.folder / name
                if not file.is_file() or _is_current(name, file.read_bytes(), given, new):
                    self._note(name)
                else:
                    found[name] = _has_work(name, file.read_bytes(), given, new)
        return found

    def update(self) -> None:
        for name, is_worked in self.outdated().items():
            file, given, new = self.folder / name, self.given.get(name), self.new.get(name)
            mine = file.read_bytes()
            if is_worked or given is None:
                self._keep(name, mine)
            if new is None:
                if is_worked and given:
                    self._pass_on(mine, given)
                file.unlink()
            else:
                write(file, _carried_over(name, mine, given, new) if is_worked else new)
            self._note(name)

    def _pass_on(self, mine: bytes, given: bytes) -> None:
        """A notebook is dropped. Its work goes to any untouched one that asks its questions."""
        for name in filter(is_notebook, self.new):
            file, new = self.folder / name, self.new[name]
            with contextlib.suppress(Unreadable):
                is_untouched = not carrying.has_work(file.read_bytes(), new, new)
                if is_untouched and carrying.shares_questions(given, new):
                    write(file, carrying.carried_over(mine, given, new))

    def _note(self, name: str) -> None:
        """That their file now comes from the version on offer."""
        if name in self.new:
            self.given[name] = self.new[name]
            write(self.originals / name, self.new[name])
        else:
            del self.given[name]
            (self.originals / name).unlink()

    def _keep(self, name: str, content: bytes) -> None:
        file = self.earlier / name
        stems = (f"{file.stem}-{date.today()}-{number}" for number in itertools.count(1))
        write(next(path for path in map(file.with_stem, stems) if not path.exists()), content)


def _is_current(name: str, mine: bytes, given: bytes | None, new: bytes | None) -> bool:
    if not name.endswith(".ipynb") or new is None or mine == new:
        return mine == new
    try:
        wanted, theirs = carrying.version(new), carrying.version(mine)
        if given is None:
            return set(wanted) <= set(theirs)
        return wanted in (theirs, carrying.version(given))
    except Unreadable:
        return False


def _has_work(name: str, mine: bytes, given: bytes | None, new: bytes | None) -> bool:
    if not name.endswith(".ipynb") or new is None:
        return mine != given
    try:
        return carrying.has_work(mine, given, new)
    except Unreadable:
        return True


def _carried_over(name: str, mine: bytes, given: bytes | None, new: bytes) -> bytes:
    try:
        return carrying.carried_over(mine, given, new) if name.endswith(".ipynb") else new
    except Unreadable:
        return new
