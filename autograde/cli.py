"""The `bayes-course` command. Each command imports what it needs, so that --help is instant."""

import contextlib
import os
import sys
import sysconfig
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Literal

import typer

from autograde.errors import Refusal, printable
from autograde.grading.execution.sandbox import start

if TYPE_CHECKING:
    from autograde.classroom.folder import ClassFolder

Assignment = Annotated[str, typer.Argument(metavar="ASSIGNMENT")]
CsvFile = Annotated[Path, typer.Option(metavar="FILE")]
Sandbox = Annotated[bool, typer.Option(help="Turn it off only if you trust all the code.")]

app = typer.Typer(
    help="Learn and teach Bayesian statistics in JupyterLab.",
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


def _version(wanted: bool) -> None:
    if wanted:
        from importlib.metadata import version

        _say(f"bayes-course {version('bayes-course')}")
        raise typer.Exit()


@app.callback()
def options(
    version: Annotated[
        bool, typer.Option("--version", callback=_version, help="Show the version and exit.")
    ] = False,
) -> None:
    pass


@app.command(context_settings={"allow_extra_args": True, "ignore_unknown_options": True})
def lab(
    context: typer.Context,
    folder: Annotated[str, typer.Argument(metavar="[DIR]")] = "my-course",
    copy_only: Annotated[
        bool, typer.Option("--copy-only", help="Only copy the lessons, as for another editor.")
    ] = False,
    update: Annotated[
        bool, typer.Option("--update", help="Only move your answers into corrected lessons.")
    ] = False,
) -> None:
    """Open the course in JupyterLab. Other options go to JupyterLab."""
    from autograde import launch

    options = context.args
    if folder.startswith("-"):
        folder, options = "my-course", [folder, *options]
    launch.lab(Path(folder), options, copy_only, update)


@app.command()
def init(
    folder: Annotated[Path, typer.Argument(metavar="DIR")],
    timezone: Annotated[
        str, typer.Option(help="Such as Europe/Helsinki. Default: this machine's.")
    ] = "",
    exchange: Annotated[
        Path | None, typer.Option(help="nbgrader's exchange, on a shared machine.")
    ] = None,
) -> None:
    """Make a class folder, with the solutions, a configuration and a gradebook."""
    from autograde.classroom import setup

    zone = setup.init(folder, timezone, exchange)
    _say(
        f"Made the class folder {folder}, in the time zone {zone}.",
        "Its settings are in jupyter_config.py.",
    )


@app.command()
def hub(
    folder: Annotated[Path, typer.Argument(metavar="CLASS_DIR")],
    exchange: Annotated[Path, typer.Option(help="Where students hand in.")] = Path("/srv/exchange"),
) -> None:
    """Set a class up on this machine's JupyterHub. Run it as the administrator."""
    from autograde.classroom.hub import set_up

    _say(*set_up(folder, exchange))


@app.command()
def new(name: Annotated[str, typer.Argument(metavar="NAME")]) -> None:
    """Start an assignment of your own, with one exercise of each kind."""
    from autograde.classroom.setup import new_assignment

    place = new_assignment(_class(), name)
    _say(f"Wrote {place}. Edit it with `bayes-course lab .`, then `bayes-course release {name}`.")


@app.command()
def release(
    assignment: Assignment,
    due: Annotated[
        str | None, typer.Option(metavar="WHEN", help="Such as '2027-02-01 17:00'.")
    ] = None,
    self_check: Annotated[
        bool | None, typer.Option(help="Whether %check judges answers. Default: as before.")
    ] = None,
    sandbox: Sandbox = True,
) -> None:
    """Verify an assignment, freeze it for grading, and hand it out."""
    folder = _class(runs_code=True)
    from autograde.classroom.release import release

    _say(*release(folder, assignment, due, self_check, sandbox))


@app.command()
def extend(
    assignment: Assignment, student: str, until: Annotated[str, typer.Argument(metavar="WHEN")]
) -> None:
    """Give one student a later deadline."""
    from autograde.classroom.marks.extensions import extend

    _say(extend(_class(), assignment, student, until))


@app.command()
def collect(
    assignment: Assignment,
    download: Annotated[Path | None, typer.Argument(metavar="[ZIP_FOLDER_OR_CSV]")] = None,
) -> None:
    """Bring in submissions from the exchange or an LMS download, or their times from a CSV."""
    from autograde.classroom.intake.collect import collect

    _say(*collect(_class(), assignment, download))


@app.command()
def grade(
    assignment: Assignment,
    jobs: Annotated[int | None, typer.Option(min=1, help="Default: every core.")] = None,
    student: Annotated[list[str] | None, typer.Option(help="Grade only this student.")] = None,
    force: Annotated[
        bool, typer.Option("--force", help="Also grade what has not changed.")
    ] = False,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Grade on a Dask cluster.")
    ] = None,
    sandbox: Sandbox = True,
) -> None:
    """Put scores into the gradebook and feedback pages into feedback/."""
    folder = _class(runs_code=not scheduler)
    from autograde.classroom.batch import grade

    summary = grade(
        folder,
        assignment,
        students=student,
        jobs=jobs,
        scheduler=scheduler,
        force=force,
        confined=sandbox,
    )
    _say(*summary.lines())
    raise typer.Exit(bool(summary.failed))


@app.command()
def mark(
    assignment: Assignment,
    files: Annotated[list[Path] | None, typer.Argument(metavar="[FILE...]")] = None,
    split: Annotated[
        int | None,
        typer.Option(min=1, max=200, metavar="N", help="Write the page as N files for assistants."),
    ] = None,
    take_back: Annotated[
        bool, typer.Option("--import", help="Take back the assistants' files of marks.")
    ] = False,
    port: Annotated[int, typer.Option(min=0, max=65535, help="Default: any free one.")] = 0,
    browser: Annotated[bool, typer.Option(help="Whether to open the page.")] = True,
) -> None:
    """Mark one question at a time in the browser, or share the marking out."""
    if take_back != bool(files) or (take_back and split):
        raise Refusal("Give --import with the files of marks, or --split N, or neither.")
    from autograde.classroom.marks.marking import server, sharing

    if files:
        _say(*sharing.take_back(_class(), assignment, files))
    elif split:
        _say(*sharing.split(_class(), assignment, split))
    else:
        server.serve(_class(), assignment, port, browser, _say)


@app.command()
def similar(assignment: Assignment, to: CsvFile) -> None:
    """List hand-ins that are like each other, or like the solution, as a CSV."""
    from autograde.classroom.publish.similar import similar

    _say(*similar(_class(), assignment, to))


@app.command()
def term(to: CsvFile) -> None:
    """Write every student's scores and total for the term as a CSV."""
    from autograde.classroom.publish.term import term

    _say(*term(_class(), to))


@app.command(name="return")
def hand_back(assignment: Assignment) -> None:
    """Hand feedback back, through the exchange or as a zip."""
    from autograde.classroom.publish.hand_back import hand_back

    _say(*hand_back(_class(), assignment))


@app.command()
def report(assignment: Assignment) -> None:
    """Write one HTML page on how the class did."""
    from autograde.classroom.publish.report import report

    _say(f"Wrote {report(_class(), assignment)}")


@app.command()
def export(
    assignment: Assignment,
    to: CsvFile,
    kind: Annotated[Literal["csv", "canvas", "moodle"], typer.Option("--format")] = "csv",
    roster: Annotated[
        Path | None, typer.Option(metavar="FILE", help="The file that the LMS gave.")
    ] = None,
    column: Annotated[str, typer.Option(help="Canvas's name for the assignment.")] = "",
) -> None:
    """Write the grades as a CSV, or fill them into the LMS's own file."""
    from autograde.classroom.publish.export import export

    _say(*export(_class(), assignment, to, kind, roster, column))


@app.command()
def demo(folder: Annotated[Path, typer.Argument(metavar="DIR")], sandbox: Sandbox = True) -> None:
    """Take a simulated class of 30 through every step."""
    start.zygote()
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
    raise typer.Exit(not healthy)


def _class(runs_code: bool = False) -> "ClassFolder":
    if runs_code:
        start.zygote()  # it warms up while nbgrader is imported
    from autograde.classroom.folder import ClassFolder

    return ClassFolder.here()


def _say(*lines: str) -> None:
    for line in lines:
        print(printable(line), flush=True)


def main() -> None:
    # nbgrader runs `alembic` from PATH, and the environment may not be activated.
    os.environ["PATH"] = os.pathsep.join([sysconfig.get_path("scripts"), *os.get_exec_path()])
    # jsonschema would spend a second on this optional grammar, which no notebook needs.
    sys.modules["rfc3987_syntax"] = None  # type: ignore[assignment]
    try:
        app()
    except (Refusal, OSError) as error:
        with contextlib.redirect_stdout(sys.stderr):
            _say(f"Error: {error}")
        sys.exit(1)
