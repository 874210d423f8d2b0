"""Reading what a student has handed in, within limits."""

import os

from autograde.assignment.cells import MAX_NOTEBOOK_BYTES, is_notebook
from autograde.classroom.folder import ClassFolder
from autograde.grading.job import MAX_SUBMISSION_BYTES, Submission

BOOKKEEPING = ("timestamp.txt", "submission_secret.txt", "collected.json")


def load_submission(folder: ClassFolder, assignment: str, student: str) -> Submission:
    submission, total = Submission(student, {}), 0
    top = folder.path("submitted", assignment, student)
    for name, path in sorted(folder.files_in(top), key=lambda file: not is_notebook(file[0])):
        size = path.lstat().st_size
        if path.is_symlink() or not path.is_file():
            submission.refused[name] = "is a link or a device, which is not followed"
        elif is_notebook(name) and size > MAX_NOTEBOOK_BYTES:
            submission.refused[name] = f"is over the limit of {MAX_NOTEBOOK_BYTES // 10**6} MB"
        elif total + size > MAX_SUBMISSION_BYTES:
            submission.refused[name] = (
                f"is past the limit of {MAX_SUBMISSION_BYTES // 10**6} MB in all"
            )
        elif not os.access(path, os.R_OK):
            submission.refused[name] = "cannot be opened, for lack of permission"
        elif name not in BOOKKEEPING:
            submission.files[name] = path.read_bytes()
            total += size
    return submission
