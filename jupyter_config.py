"""The one configuration of JupyterLab and nbgrader."""

from pathlib import Path

c = get_config()

# Authored notebooks, with answers, and the student versions generated from them.
c.CourseDirectory.source_directory = "solutions"
c.CourseDirectory.release_directory = "lessons"
c.GenerateAssignment.preprocessors = [
    "nbgrader.preprocessors.IncludeHeaderFooter",
    "nbgrader.preprocessors.InstantiateTests",
    "nbgrader.preprocessors.LockCells",
    "autograde.classroom.adapter.stubs.RunnableStubs",
    "nbgrader.preprocessors.ClearOutput",
    "nbgrader.preprocessors.CheckCellMetadata",
    "nbgrader.preprocessors.ComputeChecksums",
    "nbgrader.preprocessors.SaveCells",
    "nbgrader.preprocessors.ClearHiddenTests",
    "nbgrader.preprocessors.ClearMarkScheme",
    "nbgrader.preprocessors.ComputeChecksums",
    "nbgrader.preprocessors.CheckCellMetadata",
]

# nbgrader's own commands and formgrader's buttons run our release, grader and feedback page.
c.GenerateAssignment.exporter_class = "autograde.classroom.adapter.hooks.Generate"
c.Autograde.exporter_class = "autograde.classroom.adapter.hooks.Autograde"
c.GenerateFeedback.exporter_class = "autograde.classroom.adapter.hooks.GenerateFeedback"
c.AssignLatePenalties.plugin_class = "autograde.classroom.adapter.penalty.DailyPenalty"

# A fetched assignment goes in a folder of the class's name, so it never meets the shipped one.
c.Exchange.path_includes_course = True

hidden = ["@jupyterlab/apputils-extension:announcements", "@jupyter/nbgrader:course-list"]
if not Path("gradebook.db").exists():  # a student's folder
    hidden += ["@jupyter/nbgrader:formgrader", "@jupyter/nbgrader:create-assignment"]
    c.ServerApp.jpserver_extensions = {"nbgrader.server_extensions.formgrader": False}


def hide_extensions(handler: object, page: dict[str, list[str]]) -> dict[str, list[str]]:
    return page | {"disabledExtensions": [*page.get("disabledExtensions", []), *hidden]}


c.ServerApp.tornado_settings = {"page_config_hook": hide_extensions}
c.ServerApp.allow_root = True  # in a container, root is often the only user
