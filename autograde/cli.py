"""The `bayes-course` command. Each command imports what it needs, so that --help is instant."""

import atexit
import contextlib
import gc
import os
import sys
import sysconfig
from pathlib import Path
from typing import TYPE_CHECKING

import click

from autograde.classroom.adapter.startup import import_nbgrader
from autograde.errors import Refusal, printable
from autograde.grading.execution.sandbox import start

if TYPE_CHECKING:
    from autograde.classroom.folder import ClassFolder

PATH = click.Path(path_type=Path, readable=False)  # our own messages say what is wrong with one
assignment_argument = click.argument("assignment")
to_option = click.option("--to", type=PATH, required=True, metavar="FILE")
sandbox_option = click.option(
    "--sandbox/--no-sandbox", default=True, help="Turn it off only if you trust all the code."
)


class _InOrder(click.Group):
    def list_commands(self, context: click.Context) -> list[str]:
        return list(self.commands)


@click.group(cls=_InOrder, context_settings={"max_content_width": 120})
@click.version_option(package_name="bayes-course", message="bayes-course %(version)s")
def app() -> None:
    """Learn and teach Bayesian statistics in JupyterLab."""


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
@click.argument("folder", metavar="[DIR]", default="my-course")
@click.option("--copy-only", is_flag=True, help="Only copy the lessons, as for another editor.")
@click.option("--update", is_flag=True, help="Only move your answers into corrected lessons.")
def lab(folder: str, copy_only: bool, update: bool) -> None:
    """Open the course in JupyterLab. Other options go to JupyterLab."""
    from autograde import launch

    options = click.get_current_context().args
    if folder.startswith("-"):
        folder, options = "my-course", [folder, *options]
    launch.lab(Path(folder), options, copy_only, update)


@app.command()
@click.argument("folder", metavar="DIR", type=PATH)
@click.option("--timezone", default="", help="Such as Europe/Helsinki. Default: this machine's.")
@click.option("--exchange", type=PATH, help="nbgrader's exchange, on a shared machine.")
def init(folder: Path, timezone: str, exchange: Path | None) -> None:
    """Make a class folder, with the solutions, a configuration and a gradebook."""
    import_nbgrader()
    from autograde.classroom import setup

    zone = setup.init(folder, timezone, exchange)
    _say(
        f"Made the class folder {folder}, in the time zone {zone}.",
        "Its settings are in jupyter_config.py.",
    )


@app.command()
@click.argument("folder", metavar="CLASS_DIR", type=PATH)
@click.option(
    "--exchange",
    type=PATH,
    default="/srv/exchange",
    show_default=True,
    help="Where students hand in.",
)
def hub(folder: Path, exchange: Path) -> None:
    """Set a class up on this machine's JupyterHub. Run it as the administrator."""
    import_nbgrader()
    from autograde.classroom.hub import set_up

    _say(*set_up(folder, exchange))


@app.command()
@click.argument("name")
def new(name: str) -> None:
    """Start an assignment of your own, with one exercise of each kind."""
    folder = _class()
    from autograde.classroom.setup import new_assignment

    place = new_assignment(folder, name)
    _say(f"Wrote {place}. Edit it with `bayes-course lab .`, then `bayes-course release {name}`.")


@app.command()
@assignment_argument
@click.option("--due", metavar="WHEN", help="Such as '2027-02-01 17:00'.")
@click.option(
    "--self-check/--no-self-check",
    default=None,
    help="Whether %check judges answers. Default: as before.",
)
@sandbox_option
def release(assignment: str, due: str | None, self_check: bool | None, sandbox: bool) -> None:
    """Verify an assignment, freeze it for grading, and hand it out."""
    folder = _class(runs_code=True)
    from autograde.classroom.release import release

    _say(*release(folder, assignment, due, self_check, sandbox))


@app.command()
@assignment_argument
@click.argument("student")
@click.argument("until", metavar="WHEN")
def extend(assignment: str, student: str, until: str) -> None:
    """Give one student a later deadline."""
    folder = _class()
    from autograde.classroom.marks.extensions import extend

    _say(extend(folder, assignment, student, until))


@app.command()
@assignment_argument
@click.argument("download", metavar="[ZIP_FOLDER_OR_CSV]", type=PATH, required=False)
def collect(assignment: str, download: Path | None) -> None:
    """Bring in submissions from the exchange or an LMS download, or their times from a CSV."""
    folder = _class()
    from autograde.classroom.intake.collect import collect

    _say(*collect(folder, assignment, download))


@app.command()
@assignment_argument
@click.option("--jobs", type=click.IntRange(min=1), help="Default: every core.")
@click.option("--student", multiple=True, help="Grade only this student.")
@click.option("--force", is_flag=True, help="Also grade what has not changed.")
@click.option("--scheduler", metavar="ADDRESS", help="Grade on a Dask cluster.")
@sandbox_option
def grade(
    assignment: str,
    jobs: int | None,
    student: tuple[str, ...],
    force: bool,
    scheduler: str | None,
    sandbox: bool,
) -> None:
    """Put scores into the gradebook and feedback pages into feedback/."""
    folder = _class(runs_code=not scheduler)
    from autograde.classroom.batch import grade

    summary = grade(
        folder,
        assignment,
        students=list(student),
        jobs=jobs,
        scheduler=scheduler,
        force=force,
        confined=sandbox,
    )
    _say(*summary.lines())
    sys.exit(bool(summary.failed))


@app.command()
@assignment_argument
@click.argument("files", metavar="[FILE...]", type=PATH, nargs=-1)
@click.option(
    "--split",
    type=click.IntRange(1, 200),
    metavar="N",
    help="Write the page as N files for assistants.",
)
@click.option(
    "--import", "take_back", is_flag=True, help="Take back the assistants' files of marks."
)
@click.option("--port", type=click.IntRange(0, 65535), default=0, help="Default: any free one.")
@click.option("--browser/--no-browser", default=True, help="Whether to open the page.")
def mark(
    assignment: str,
    files: tuple[Path, ...],
    split: int | None,
    take_back: bool,
    port: int,
    browser: bool,
) -> None:
    """Mark one question at a time in the browser, or share the marking out."""
    if take_back != bool(files) or (take_back and split):
        raise Refusal("Give --import with the files of marks, or --split N, or neither.")
    folder = _class()
    from autograde.classroom.marks.marking import server, sharing

    if files:
        _say(*sharing.take_back(folder, assignment, list(files)))
    elif split:
        _say(*sharing.split(folder, assignment, split))
    else:
        server.serve(folder, assignment, port, browser, _say)


@app.command()
@assignment_argument
@to_option
def similar(assignment: str, to: Path) -> None:
    """List hand-ins that are like each other, or like the solution, as a CSV."""
    folder = _class()
    from autograde.classroom.publish.similar import similar

    _say(*similar(folder, assignment, to))


@app.command()
@to_option
def term(to: Path) -> None:
    """Write every student's scores and total for the term as a CSV."""
    folder = _class()
    from autograde.classroom.publish.term import term

    _say(*term(folder, to))


@app.command(name="return")
@assignment_argument
def hand_back(assignment: str) -> None:
    """Hand feedback back, through the exchange or as a zip."""
    folder = _class()
    from autograde.classroom.publish.hand_back import hand_back

    _say(*hand_back(folder, assignment))


@app.command()
@assignment_argument
def report(assignment: str) -> None:
    """Write one HTML page on how the class did."""
    folder = _class()
    from autograde.classroom.publish.report import report

    _say(f"Wrote {report(folder, assignment)}")


@app.command()
@assignment_argument
@to_option
@click.option(
    "--format",
    "kind",
    type=click.Choice(["csv", "canvas", "moodle"]),
    default="csv",
    show_default=True,
)
@click.option("--roster", type=PATH, metavar="FILE", help="The file that the LMS gave.")
@click.option("--column", default="", help="Canvas's name for the assignment.")
@click.option("--so-far", is_flag=True, help="Give the LMS the scores of partly marked work too.")
def export(
    assignment: str, to: Path, kind: str, roster: Path | None, column: str, so_far: bool
) -> None:
    """Write the grades as a CSV, or fill them into the LMS's own file."""
    folder = _class()
    from autograde.classroom.publish.export import export

    _say(*export(folder, assignment, to, kind, roster, column, so_far))


@app.command()
@click.argument("folder", metavar="DIR", type=PATH)
@sandbox_option
def demo(folder: Path, sandbox: bool) -> None:
    """Take a simulated class of 30 through every step."""
    start.zygote()
    import_nbgrader()
    from autograde.classroom.demo.term import demo

    for line in demo(folder, sandbox):
        _say(line)


@app.command()
def doctor() -> None:
    """Check the installation, and install Stan ahead of a class."""
    from autograde.doctor import examine

    healthy = True
    for passed, line in examine():
        _say(f"{'ok    ' if passed else 'FAILED'} {line}")
        healthy = healthy and passed
    sys.exit(not healthy)


def _class(runs_code: bool = False) -> "ClassFolder":
    if runs_code:
        start.zygote()  # it warms up while this process does
    import_nbgrader()
    from autograde.classroom.folder import ClassFolder

    return ClassFolder.here()


def _say(*lines: str) -> None:
    for line in lines:
        print(printable(line), flush=True)


def main() -> None:
    # nbgrader runs `alembic` from PATH, and the environment may not be activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    gc.set_threshold(50_000)  # importing makes many objects, and none of them is garbage
    atexit.register(gc.freeze)  # nor need they be collected at the end
    try:
        app()
    except (Refusal, OSError) as error:
        with contextlib.redirect_stdout(sys.stderr):
            _say(f"Error: {error}")
        sys.exit(1)
