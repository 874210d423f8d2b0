"""A class folder: an ordinary nbgrader course, read through its own configuration."""

import contextlib
import difflib
import fnmatch
import glob
import hmac
import os
import re
import secrets
import shutil
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo, ZoneInfoNotFoundError

from filelock import FileLock, Timeout
from nbgrader.api import Gradebook
from nbgrader.coursedir import CourseDirectory
from sqlalchemy.exc import DBAPIError
from traitlets import Integer, List, TraitError, Unicode
from traitlets.config import Config, Configurable
from tzlocal import get_localzone_name

from autograde.classroom.adapter import settings
from autograde.errors import Refusal
from autograde.files import write as write

SECRET, SQLITE, STAGING = ".class-secret", "sqlite:///", ".staging-"


class Busy(Refusal):
    """The same request may well work later."""


class BayesCourse(Configurable):
    """Our settings, as in `c.BayesCourse.memory_mb = 4096`."""

    timezone = Unicode("", help="The class's time zone. By default, this machine's.").tag(
        config=True
    )
    memory_mb = Integer(2048, min=1, help="Memory for one submission.").tag(config=True)
    project_timeout = Integer(
        300, min=1, help="Seconds for one cell, where all code is marked by hand."
    ).tag(config=True)
    order = List(Unicode(), help="Assignments, as students are to see them.").tag(config=True)


def zone(name: str) -> ZoneInfo:
    try:
        return ZoneInfo(name or get_localzone_name() or "UTC")
    except (ZoneInfoNotFoundError, ValueError):
        raise Refusal(f"{name!r} is not a time zone. Use a name like Europe/Helsinki.") from None


def require_usable(root: Path) -> None:
    """nbgrader puts the path into file patterns and a database URL without escaping it."""
    if found := re.search(r"[][*?%]", str(root)):
        raise Refusal(f"nbgrader cannot work in {root}, because its path has a {found[0]} in it.")


class ClassFolder:
    def __init__(self, config: Config) -> None:
        self.config = config
        self.coursedir = CourseDirectory(config=config)
        self.coursedir.root = str(Path(self.coursedir.root).absolute())
        self.settings: BayesCourse = self.configured(BayesCourse)
        self.root = Path(self.coursedir.root)

    @classmethod
    def here(cls) -> "ClassFolder":
        try:
            folder = cls(settings.load())
        except Exception as error:  # the configuration is Python, so anything can go wrong in it
            raise Refusal(
                f"The configuration has an error: {type(error).__name__}: {error}"
            ) from None
        has_database = (
            "db_url" in folder.config.CourseDirectory or (folder.root / "gradebook.db").exists()
        )
        if not (has_database or Path("nbgrader_config.py").exists()):
            raise Refusal(
                f"{folder.root} is not a class folder. Change to one, or make one with "
                "`bayes-course init DIR`."
            )
        require_usable(folder.root)
        return folder

    def configured(self, kind: Any) -> Any:
        """An instance with the class's settings. traitlets would only log a misspelt one."""
        for name in self.config.get(kind.__name__, {}).keys() - kind.class_trait_names():
            raise Refusal(f"c.{kind.__name__}.{name} in the configuration is not a setting.")
        try:
            return kind(config=self.config)
        except TraitError as error:
            raise Refusal(f"The configuration has an error: {error}") from None

    @property
    def timezone(self) -> ZoneInfo:
        return zone(self.settings.timezone)

    def path(self, step: str, assignment: str, student: str = ".") -> Path:
        """A folder of nbgrader's: `step` is source, release, submitted, autograded or feedback."""
        directory = getattr(self.coursedir, f"{step}_directory")
        return Path(self.coursedir.format_path(directory, student, assignment))

    def _find(self, pattern: Path) -> list[str]:
        """What stands for the NUL in each folder that matches."""
        before, _, after = str(pattern).partition("\0")
        paths = glob.glob(f"{glob.escape(before)}*{glob.escape(after)}{os.sep}")  # noqa: PTH207
        return sorted(path[len(before) : -len(after) - 1] for path in paths)

    def assignments(self, step: str) -> list[str]:
        return self._find(self.path(step, "\0"))

    @property
    def has_our_hooks(self) -> bool:
        """Then nbgrader's Generate is our release. In a plain course it leaves no snapshot."""
        return "autograde" in str(self.config.GenerateAssignment.get("exporter_class"))

    def attempts(self, assignment: str, student: str) -> Path:
        """Where attempts that no longer count are kept."""
        return self.root / "attempts" / student / assignment

    def students(self, assignment: str) -> list[str]:
        """Those who have handed something in."""
        excluded = self.coursedir.student_id_exclude.split(",")
        return [
            s for s in self._find(self.path("submitted", assignment, "\0")) if s not in excluded
        ]

    def no_such(self, assignment: str) -> Refusal:
        known = self.assignments("source")
        near = [name for name in known if name.startswith(assignment.lower())]
        near = near or difflib.get_close_matches(assignment, known, n=1)
        advice = f"Did you mean {' or '.join(near)}?" if near else f"There are: {', '.join(known)}."
        return Refusal(f"There is no assignment called {assignment!r}. {advice}")

    def files_in(self, top: Path) -> Iterator[tuple[str, Path]]:
        """Each file or link with its name under `top`, leaving out what nbgrader ignores."""
        for parent, folders, files in os.walk(top):
            for names in (folders, files):
                names[:] = sorted(
                    name
                    for name in names
                    if not any(fnmatch.fnmatch(name, p) for p in self.coursedir.ignore)
                )
            links = [name for name in folders if Path(parent, name).is_symlink()]
            for name in files + links:
                yield Path(parent, name).relative_to(top).as_posix(), Path(parent, name)

    def files(self, step: str, assignment: str, student: str = ".") -> dict[str, Path]:
        found = self.files_in(self.path(step, assignment, student))
        return {name: path for name, path in found if path.is_file()}

    def seed(self, assignment: str, exercise: str) -> int:
        """The same for every student and every regrading, and unknown to all of them."""
        file = self.root / SECRET
        if not file.exists() or not file.stat().st_size:
            file.touch(mode=0o600)
            file.write_text(secrets.token_hex())
        name = f"{assignment}/{exercise}".encode()
        return int.from_bytes(hmac.digest(file.read_bytes().strip(), name, "sha256")[:7])

    @property
    def is_writable(self) -> bool:
        return os.access(self.root, os.W_OK)

    @contextlib.contextmanager
    def gradebook(self) -> Iterator[Gradebook]:
        """Of a folder that cannot be written, this is a copy, which may be brought up to date."""
        url = self.coursedir.db_url
        with contextlib.ExitStack() as stack:
            if not self.is_writable and url.startswith(SQLITE):
                scratch = Path(stack.enter_context(tempfile.TemporaryDirectory()), "gradebook.db")
                url = f"{SQLITE}{shutil.copyfile(url.removeprefix(SQLITE), scratch)}"
            try:
                yield stack.enter_context(Gradebook(url, self.coursedir.course_id))
            except DBAPIError as error:
                raise Busy(f"The gradebook could not be used: {error.orig}.") from None

    @property
    def exchange(self) -> Path | None:
        """This class's part of nbgrader's exchange, if one is configured."""
        root, course = self.config.Exchange.get("root"), self.coursedir.course_id
        return Path(root, course) if root and course else None

    @contextlib.contextmanager
    def locked(self, only_reading: bool = False) -> Iterator[None]:
        """One command at a time works on a class."""
        if not self.is_writable:
            if only_reading:  # then nothing of this account's can be changing it either
                yield
                return
            raise Refusal(f"The class folder {self.root} is not writable.")
        try:
            lock = FileLock(self.root / ".bayes-course.lock").acquire(blocking=False)
        except Timeout:
            raise Refusal(
                "Another bayes-course command is working on this class. Let it finish."
            ) from None
        with lock:
            for left in self.root.glob(f"{STAGING}*"):  # by a command that was killed
                shutil.rmtree(left, ignore_errors=True)
            yield

    def staging(self) -> tempfile.TemporaryDirectory[str]:
        """A temporary folder from which finished work can be moved into place."""
        return tempfile.TemporaryDirectory(prefix=STAGING, dir=self.root)


def simplify(text: str) -> str:
    """Letters and digits only, for comparing names."""
    return re.sub(r"[\W_]", "", text.casefold())
