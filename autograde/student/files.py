"""Reading and writing the files of a student's folder."""

import secrets
from pathlib import Path


def write(path: Path, content: bytes) -> None:
    """Whole or not at all, even if another process is writing it too."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{secrets.token_hex(4)}.part")
    try:
        partial.write_bytes(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)


def read_all(folder: Path) -> dict[str, bytes]:
    """By name. Links are left out, since another account may have made them."""
    return {
        path.relative_to(folder).as_posix(): path.read_bytes()
        for path in sorted(folder.rglob("*"))
        if path.is_file()
        and not path.is_symlink()
        and {".ipynb_checkpoints", "__pycache__"}.isdisjoint(path.parts)
    }
