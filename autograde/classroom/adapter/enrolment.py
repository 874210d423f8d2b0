"""A student's side of nbgrader's exchange: what is released to them, handing in, and feedback."""

import copy
import logging
from dataclasses import dataclass
from datetime import UTC
from pathlib import Path
from typing import Any

from jupyter_core.paths import jupyter_config_path
from traitlets.config import Application, Config

from autograde.classroom.intake import schedule
from autograde.errors import Refusal
from autograde.student.panel import HandIn
from autograde.student.workspace import Handout, notebooks_in
from course.files import shipped

QUIET = logging.Logger("enrolment", logging.CRITICAL)


def enrolment(folder: Path) -> "Enrolment | None":
    """None unless nbgrader's configuration, as seen from this course folder, names an exchange."""
    app = Application(raise_config_file_errors=True)
    try:
        app.load_config_file(
            "jupyter_config", [*jupyter_config_path(), str(shipped("lessons").parent)]
        )
        app.load_config_file("nbgrader_config", [str(folder), *jupyter_config_path()])
    except Exception as error:  # the configuration is Python, so anything can go wrong in it
        raise Refusal(f"The configuration has an error: {type(error).__name__}: {error}") from None
    return Enrolment(folder, app.config) if "root" in app.config.Exchange else None


@dataclass
class Enrolment:
    folder: Path
    config: Config

    def released(self) -> tuple[list[Handout], list[str]]:
        """What their classes have released, and the names of classes that they could join.

        They are in each class that has a folder here, and in the only class if there is one.
        """
        names: dict[str, list[str]] = {}  # of the releases, by class
        for one in self._run("List"):
            names.setdefault(one["course_id"], []).append(one["assignment_id"])
        handouts, could_join = [], []
        for group in names:
            if len(names) > 1 and not (self.folder / group).is_dir():
                could_join.append(group)
                continue
            for name, due in schedule.read(self._exchange / group, names[group]).items():
                handout = self._handout(group, name, due)
                if handout.notebooks:  # or else it is being replaced
                    handouts.append(handout)
        return handouts, could_join

    def hand_in(self, handout: Handout) -> None:
        self._run("Submit", handout.group, handout.name)

    def hand_ins(self) -> dict[str, HandIn]:
        """The last of each, by its place. Any feedback on them is fetched."""
        from nbgrader.utils import parse_utc

        found = {}
        for one in self._run("List", cached=True):
            group, name, attempts = one["course_id"], one["assignment_id"], one["submissions"]
            place = self._handout(group, name).place
            if (self.folder / place).is_dir() and any(map(_has_new_feedback, attempts)):
                self._run("FetchFeedback", group, name)
            returned = sorted((self.folder / place).glob("feedback/*/"))
            pages = sorted(returned[-1].glob("*.html")) if returned else []
            time = parse_utc(attempts[-1]["timestamp"]).replace(tzinfo=UTC).isoformat()
            found[place] = HandIn(time, Path(attempts[-1]["path"]), pages)
        return found

    @property
    def _exchange(self) -> Path:
        return Path(self.folder, self.config.Exchange.root)

    def _handout(self, group: str, name: str, due: str = "") -> Handout:
        """Its place is where nbgrader would fetch it to."""
        source = self._exchange / group / "outbound" / name
        top = Path(self.config.Exchange.get("assignment_dir", ""))
        if self.config.Exchange.path_includes_course:
            top /= group
        return Handout(name, str(source), (top / name).as_posix(), notebooks_in(source), group, due)

    def _run(self, action: str, group: str = "", name: str = "", **options: Any) -> Any:
        from nbgrader.auth import Authenticator  # slow, so only for those who are in a class
        from nbgrader.coursedir import CourseDirectory
        from nbgrader.exchange import ExchangeError, ExchangeFactory

        config = copy.deepcopy(self.config)
        config.Exchange.root = str(self._exchange)
        config.Exchange.assignment_dir = str(
            self.folder / config.Exchange.get("assignment_dir", "")
        )
        if group:
            config.CourseDirectory.update(course_id=group, assignment_id=name)
        command = getattr(ExchangeFactory(config=config), action)(
            coursedir=CourseDirectory(config=config),
            authenticator=Authenticator(config=config),
            config=config,
            log=QUIET,
            **options,
        )
        try:
            return command.start()
        except (ExchangeError, RuntimeError, OSError) as error:
            raise Refusal(f"The class's exchange could not be used. {error}") from None


def _has_new_feedback(attempt: dict[str, Any]) -> bool:
    is_new = attempt["feedback_updated"] or not attempt["has_local_feedback"]
    return bool(attempt["has_exchange_feedback"] and is_new)
