"""What students get of an assignment's `exercises.py`."""

import ast
import re

from autograde import checker
from autograde.assignment.cells import CHECK_LINE, Cell
from autograde.assignment.declarations import ANSWER_CELLS, FILE, STUBS, Declared
from autograde.assignment.names import names, parse
from autograde.assignment.slicing import needed_for
from autograde.checker import Choice, StanProgram, withheld
from autograde.errors import Refusal

GIVEN_CODE = "given_code"  # the module of what the notebook imports from exercises.py
IMPORT = re.compile(r"^([ \t]*from +)exercises( +import\b)", re.MULTILINE)


def cell_for_students(source: str, has_declarations: bool, is_withheld: bool) -> str:
    if has_declarations:
        source = IMPORT.sub(rf"\1{GIVEN_CODE}\2", source)
    return CHECK_LINE.sub(rf"%check \1 {withheld.FLAG}", source) if is_withheld else source


def given_code(source: str, cells: list[Cell], is_withheld: bool) -> str:
    """Just what the student's cells import, such as a slider's goal. Empty if that is nothing."""
    trees = filter(None, (parse(cell.source) for cell in cells if cell.kind == "code"))
    wanted = [
        alias.name
        for tree in trees
        for node in ast.walk(tree)
        if isinstance(node, ast.ImportFrom) and node.module == GIVEN_CODE
        for alias in node.names
    ]
    secret = {"EXERCISES", "checker", *checker.__all__} - {"Case", "close"}
    if is_withheld:
        secret |= _right_answers(source)
    for name in wanted:
        if leaked := secret & ({name} | names(needed_for([name], [source])).reads):
            raise Refusal(
                f"the notebook imports {name} from {FILE}, and that would hand out {min(leaked)} "
                "too. Make it independent of the exercises and their references."
            )
    return needed_for(wanted, [source]) if wanted else ""


def _right_answers(source: str) -> set[str]:
    """The names that are declared as a reference or as another right answer."""
    found = set()
    for node in ast.walk(ast.parse(source)):
        if isinstance(node, ast.keyword) and node.arg in ("reference", "also", "other_answers"):
            answers = getattr(node.value, "elts", [node.value])
            found |= {answer.id for answer in answers if isinstance(answer, ast.Name)}
    return found


class _Conceal(ast.NodeTransformer):
    """Drops every `other_answers`, and all of these choices but their hints."""

    def __init__(self, choices: dict[str, Choice]) -> None:
        self.choices = choices
        self.concealed: dict[str, frozenset[str]] = {}  # with the variables behind its letter

    def visit_Call(self, node: ast.Call) -> ast.AST:
        options = {option.arg: option.value for option in node.keywords}
        match node.args[0] if node.args else options.get("id"):
            case ast.Constant(str() as name) if name in self.choices:
                right = ast.unparse(options["right"]) if "right" in options else ""
                self.concealed[name] = names(right).needs
                hints = list(self.choices[name].hints)
                return ast.parse(f"Choice({name!r}, hints={hints!r})", mode="eval").body
        node.keywords = [option for option in node.keywords if option.arg != "other_answers"]
        return self.generic_visit(node)


def self_checks(source: str, declared: Declared) -> str:
    """The declarations that `%check` needs: no worked answers, and nothing of a marked choice."""
    choices = {
        name: exercise
        for name, exercise in declared.exercises.items()
        if isinstance(exercise, Choice) and not declared.is_lesson
    }
    conceal = _Conceal(choices)
    stripped = ast.unparse(conceal.visit(ast.parse(source)))
    if missed := choices.keys() - conceal.concealed.keys():
        name = min(missed)
        raise Refusal(
            f'declare {name} as Choice("{name}", ...), with its id written out, so that its '
            f"answer can be left out of the students' {FILE}."
        )
    cells = {
        name: cell
        for name, cell in declared.answer_cells.items()
        if declared.is_lesson or getattr(declared.exercises.get(name), "runs_source", False)
    }
    kept = needed_for(["EXERCISES", "LESSON"], ["from autograde.checker import Choice", stripped])
    for name, variables in conceal.concealed.items():
        if leaked := variables & names(kept).defines:
            raise Refusal(
                f"the right letter of {name} comes from {min(leaked)}, which students would get "
                "with the other exercises. Write the letter out, or leave it to the answer cell."
            )
    stubs = {n: e.stub for n, e in declared.exercises.items() if isinstance(e, StanProgram)}
    return (
        f'"""For %check. Keep it beside the notebook."""\n{kept}'
        f"{ANSWER_CELLS} = {cells!r}\n{STUBS} = {stubs!r}\n"
    )
