import pytest

from autograde.assignment.cells import Cell, read_cells
from autograde.classroom.marks.marking.guides import guide_in, items_in
from course.files import shipped


@pytest.mark.parametrize(
    ("guide", "items"),
    [
        ("**Marking guide.** One point each.\n\n- A\n- B", [("A", 1), ("B", 1)]),
        ("- a fact\n\n## Rubric\n1. A\n   goes on\n2) B", [("A goes on", 2), ("B", 2)]),
        ("Marking guide: half a point each\n* A\n* B", [("A", 0.5), ("B", 0.5)]),
        ("Mark scheme\n- A (3 points)\n- B\n- C", [("A", 3), ("B", 0.5), ("C", 0.5)]),
        ("- 1,5 pts: A\n- **2 points** B\n- C: 0.5 marks", [("A", 1.5), ("B", 2), ("C", 0.5)]),
        ("Rubric:\n- [4 p] A\n- −1 point for B", [("A", 4), ("B", -1)]),
        ("Marking guide. 1 point for A, or so. 3 points for B.", [("A, or so", 1), ("B.", 3)]),
        (
            "Marking guide\n- A point estimate\n- Two points on it",
            [("A point estimate", 2), ("Two points on it", 2)],
        ),
        ("Marking guide\n- A\n  - a hint\n- B", [("A - a hint", 2), ("B", 2)]),
        ("The reasons are\n- one\n- two", []),
        ("Marking guide: the area must be one.", []),
    ],
)
def test_the_items_of_a_guide_for_4_points(guide, items):
    assert [(item.text, item.points) for item in items_in(guide, 4)] == items


def test_a_task_has_its_guide_in_the_mark_scheme():
    source = "Plot:\n- this\n=== BEGIN MARK SCHEME ===\n- Axes\n- Curve\n=== END MARK SCHEME ==="
    guide = guide_in(Cell("markdown", source, nbgrader={"task": True}))
    assert [(item.text, item.points) for item in items_in(guide, 2)] == [("Axes", 1), ("Curve", 1)]


def test_every_shipped_written_question_can_reach_its_points_by_number_keys():
    files = [*shipped("solutions").glob("*/*.ipynb"), *shipped("starter").glob("*.ipynb")]
    cells = [c for f in files for c in read_cells(f.read_bytes()) if c.is_answer and c.points]
    assert len(cells) >= 9
    for cell in cells:
        items = items_in(guide_in(cell), cell.points)
        assert sum(item.points for item in items) >= cell.points and len(items) <= 9, cell.name
        assert {item.points for item in items} == {1}, cell.name
