"""What a confined process may see and use."""

import sys
from dataclasses import dataclass
from pathlib import Path

from course.files import PACKAGES, shipped

MAX_PROCESSES = 64
MAX_FILES = 100_000
MAX_FILE_BYTES = 256 * 2**20
MAX_SCRATCH_BYTES = 1024 * 2**20

SYSTEM = [
    *("/bin", "/lib", "/lib64", "/usr/bin", "/usr/lib", "/usr/lib64", "/usr/libexec"),
    *("/usr/share/fonts", "/usr/share/zoneinfo", "/etc/alternatives", "/etc/ld.so.cache"),
    *("/etc/localtime", "/System/Library", "/Library/Fonts"),
]
DEVICES = ["/dev/null", "/dev/zero", "/dev/urandom"]


@dataclass(frozen=True)
class Policy:
    memory_mb: int
    confined: bool = True
    read: tuple[Path, ...] = ()  # besides the system, Python and the two packages
    write: tuple[Path, ...] = ()  # besides the scratch folder
    only_compiles: bool = False  # it runs our compiler on a student's text, and none of their code

    def readable(self) -> list[Path]:
        python = [
            Path(prefix, part)
            for prefix in {sys.prefix, sys.base_prefix}
            for part in ("bin", "lib", "lib64", "pyvenv.cfg")
        ]
        sites = [Path(entry) for entry in sys.path if entry.endswith("-packages")]
        ours = [PACKAGES / "course", PACKAGES / "autograde", shipped("stan")]
        paths = [*map(Path, SYSTEM), *python, *sites, *ours, *self.read]
        found = {form for path in paths if path.exists() for form in (path, path.resolve())}
        return sorted(path for path in found if found.isdisjoint(path.parents))
