"""What the adapter assumes of our dependencies beyond their documentation."""

import ast
import importlib
import inspect
import pkgutil
from pathlib import Path

import pytest

from course.files import PACKAGES

OURS = ("course", "autograde")
FORMGRADER = "nbgrader.server_extensions.formgrader"
API, HANDLER = "nbgrader.apps:NbGraderAPI", f"{FORMGRADER}.apihandlers:AssignmentHandler"
CONVERTER, STUBS = "nbgrader.converters:BaseConverter", "nbgrader.preprocessors:ClearSolutions"
VALIDATOR = "nbgrader.validator:Validator"

# The methods that we replace or override, with their parameters.
SIGNATURES = {
    f"{VALIDATOR}._print_num_failed": "self num_failed",
    f"{STUBS}._replace_solution_region": "self cell language",
    f"{STUBS}.preprocess": "self nb resources",
    f"{CONVERTER}.convert_notebooks": "self",
    f"{HANDLER}.get_json_body": "self",
    f"{HANDLER}.put": "self assignment_id",
    f"{API}.get_assignment": "self assignment_id released",
    f"{API}.get_submission": "self assignment_id student_id ungraded students",
    f"{API}.get_submissions": "self assignment_id",
    f"{API}.get_notebook_submissions": "self assignment_id notebook_id",
    f"{API}.get_student_notebook_submissions": "self student_id assignment_id",
    f"{API}.get_students": "self",
    "nbgrader.exchange.default:ExchangeReleaseAssignment.start": "self",
    "nbgrader.exchange.default:ExchangeCollect.start": "self",
    "nbgrader.exchange.default:ExchangeReleaseFeedback.start": "self",
}

# Replacing a name does nothing unless upstream still uses it. Each use, after where it stands.
USES = [
    (f"{VALIDATOR}.validate_and_print", "self._print_num_failed("),
    (f"{VALIDATOR}._print_num_failed", "self.stream"),
    (f"{VALIDATOR}._print_num_failed", "self.width"),
    (f"{STUBS}.preprocess_cell", "self._replace_solution_region("),
    (f"{CONVERTER}.start", "self.exporter_class(parent=self"),
    (f"{CONVERTER}.start", "self.convert_notebooks()"),
    (f"{FORMGRADER}.base:BaseHandler", "= NbGraderAPI("),
    (f"{HANDLER}.put", "self.get_json_body()"),
    (f"{HANDLER}.put", "duedate_notimezone"),
    (f"{HANDLER}.put", "duedate_timezone"),
    (f"{FORMGRADER}.formgrader:FormgradeExtension", "nbgrader_formgrader=self"),
    ("jupyter_server.extension.utils:get_loader", "._load_jupyter_server_extension"),
    ("jupyter_server.extension.manager:ExtensionPoint", '"_start_jupyter_server_extension"'),
    ("jupyterlab_server.handlers:LabHandler", "page_config_hook(self, page_config)"),
]


def upstream(name):
    try:
        return pkgutil.resolve_name(name)
    except (ImportError, AttributeError):
        pytest.fail(f"{name} no longer exists.")


@pytest.mark.parametrize("name", SIGNATURES)
def test_what_we_replace_has_the_signature_that_we_assume(name):
    assert " ".join(inspect.signature(upstream(name)).parameters) == SIGNATURES[name], name


@pytest.mark.parametrize(("name", "use"), USES)
def test_what_we_replace_is_still_used(name, use):
    assert use in inspect.getsource(upstream(name)), f"{name} no longer has {use}"


def is_private(name):
    """Names such as `_repr_html_` are IPython's public protocol."""
    return name.startswith("_") and not name.endswith("_")


def is_ours(module):
    return module.partition(".")[0] in OURS


def private_names_in(file: Path):
    """Those that are imported or overridden. Ruff's SLF001 finds those that are accessed."""
    module = ".".join(file.relative_to(PACKAGES).with_suffix("").parts).removesuffix(".__init__")
    tree = ast.parse(file.read_bytes())
    for node in ast.walk(tree):
        if isinstance(node, ast.ImportFrom) and not is_ours(node.module):
            names = [*node.module.split("."), *(alias.name for alias in node.names)]
            yield from filter(is_private, names)
    for node in tree.body:
        if isinstance(node, ast.ClassDef) and node.bases:
            used = {n.attr for n in ast.walk(node) if isinstance(n, ast.Attribute)}
            used |= {
                n.name for n in node.body if isinstance(n, ast.FunctionDef | ast.AsyncFunctionDef)
            }
            if private := set(filter(is_private, used)):
                for base in getattr(importlib.import_module(module), node.name).__mro__:
                    if not is_ours(base.__module__):
                        yield from private & vars(base).keys()


def test_private_names_stay_in_the_adapter():
    adapter = PACKAGES / "autograde/classroom/adapter"
    assert set(private_names_in(adapter / "stubs.py")) == {"_replace_solution_region"}
    files = [file for package in OURS for file in (PACKAGES / package).rglob("*.py")]
    outside = [file for file in files if not file.is_relative_to(adapter)]
    assert [(file, name) for file in outside for name in private_names_in(file)] == []
