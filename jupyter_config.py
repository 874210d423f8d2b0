"""The one configuration of JupyterLab and nbgrader."""

import sys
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

# nbgrader's own commands and formgrader's buttons run ours.
c.GenerateAssignment.exporter_class = "autograde.classroom.adapter.hooks.Generate"
c.Autograde.exporter_class = "autograde.classroom.adapter.hooks.Autograde"
c.GenerateFeedback.exporter_class = "autograde.classroom.adapter.hooks.GenerateFeedback"
c.ExchangeFactory.release_assignment = "autograde.classroom.adapter.buttons.Release"
c.ExchangeFactory.collect = "autograde.classroom.adapter.buttons.Collect"
c.ExchangeFactory.release_feedback = "autograde.classroom.adapter.buttons.ReleaseFeedback"
c.ExportApp.plugin_class = "autograde.classroom.adapter.buttons.Export"
c.AssignLatePenalties.plugin_class = "autograde.classroom.adapter.penalty.DailyPenalty"
if "nbgrader.validator" in sys.modules:  # it is too slow to import for nothing
    from autograde.classroom.adapter.validating import correct_validate

    correct_validate()

# A fetched assignment goes in a folder of the class's name, so it never meets the shipped one.
c.Exchange.path_includes_course = True

extensions = {"autograde.classroom.adapter.server": True}
if not Path("gradebook.db").exists():  # a student's folder
    extensions["nbgrader.server_extensions.formgrader"] = False
c.ServerApp.jpserver_extensions = extensions
c.ServerApp.allow_root = True  # in a container, root is often the only user
