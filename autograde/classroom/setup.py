"""Making a class folder, and a new assignment in one."""

import re
import shutil
import tempfile
from pathlib import Path

from nbgrader.api import Gradebook

from autograde.classroom.folder import ClassFolder, require_usable, write, zone
from autograde.errors import Refusal
from course.files import shipped

CONFIG = '''"""This class's settings. docs/running-a-class.md explains them."""

from pathlib import Path

from course.files import shipped

c = get_config()
load_subconfig(str(shipped("jupyter_config.py")))
here = Path(__file__).resolve().parent

c.CourseDirectory.root = str(here)
c.CourseDirectory.course_id = {course_id!r}
c.Exchange.root = str(here / {exchange!r})
c.BayesCourse.timezone = {timezone!r}

# Students see assignments in the order of their first release, after any that are listed here.
c.BayesCourse.order = []

# Late work loses this share of its score for each day or part of one, once the grace is over.
c.DailyPenalty.percent_per_day = 0
c.DailyPenalty.grace_minutes = 15

c.Execute.timeout = 30  # seconds for one cell
c.BayesCourse.project_timeout = 300  # the same, where all code is marked by hand
c.BayesCourse.memory_mb = 2048  # for one submission
'''


def init(folder: Path, timezone: str = "", exchange: Path | None = None) -> str:
    """Returns the time zone that the class got."""
    folder = folder.resolve()
    if folder.exists() and (not folder.is_dir() or any(folder.iterdir())):
        raise Refusal(f"{folder} is already in use. Choose a new or an empty folder.")
    require_usable(folder)
    settings = {
        "course_id": re.sub(r"[^\w.-]+", "-", folder.name),
        "timezone": zone(timezone).key,
        "exchange": str(exchange.resolve()) if exchange else "exchange",
    }
    folder.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=folder) as name:
        staged = Path(name)
        shutil.copytree(
            shipped("solutions"),
            staged / "solutions",
            ignore=shutil.ignore_patterns("__pycache__", ".*"),
            copy_function=shutil.copyfile,
        )
        (staged / "jupyter_config.py").write_text(CONFIG.format(**settings), encoding="utf-8")
        (staged / "nbgrader_config.py").write_text('load_subconfig("jupyter_config.py")\n')
        Gradebook(f"sqlite:///{staged / 'gradebook.db'}", settings["course_id"]).close()
        folder.chmod(0o700)  # on a shared machine, solutions and marks are the instructor's alone
        for path in staged.iterdir():
            path.rename(folder / path.name)
    (folder / settings["exchange"]).mkdir(parents=True, exist_ok=True)
    return settings["timezone"]


def new_assignment(folder: ClassFolder, name: str) -> Path:
    """A copy of the starter, which has one exercise of each kind and a written question."""
    if not re.fullmatch(r"\w[\w.-]{0,79}", name):
        raise Refusal(f"{name!r} cannot name an assignment. Use letters, digits, - and _.")
    target = folder.path("source", name)
    if target.exists() and any(target.iterdir()):
        raise Refusal(f"{target} is already in use. Choose another name.")
    for file in shipped("starter").glob("*.*"):
        content = file.read_text(encoding="utf-8").replace("# Starter", f"# {name}")
        write(target / file.name.replace("starter", name), content)
    return target
