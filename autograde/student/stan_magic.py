"""%%stan, which grading needs too, without the rest of the magics."""

from IPython.core.error import UsageError
from IPython.core.interactiveshell import InteractiveShell
from IPython.core.magic import Magics, cell_magic, magics_class

from autograde.assignment.cells import stan_line_first
from autograde.checker.stan.programs import program_in


def words(line: str) -> list[str]:
    return line.partition("#")[0].split()


def _with_stan_line_first(lines: list[str]) -> list[str]:
    return stan_line_first("".join(lines)).splitlines(keepends=True)


@magics_class
class StanMagics(Magics):
    shell: InteractiveShell

    def __init__(self, shell: InteractiveShell) -> None:
        super().__init__(shell)
        shell.input_transformers_cleanup.insert(0, _with_stan_line_first)

    @cell_magic
    def stan(self, line: str, cell: str) -> None:
        """%%stan NAME: store the cell's text in the variable NAME."""
        name = " ".join(words(line))
        if not name.isidentifier():
            raise UsageError("Name the variable that is to hold the program: %%stan my_program")
        self.shell.user_ns[name] = program_in(cell)
