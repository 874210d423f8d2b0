"""Reading and writing the files of a class or of a student."""

from pathlib import Path


def write(path: Path, content: str | bytes, mode: int | None = None) -> None:
    """Replace a file whole or not at all."""
    path.parent.mkdir(parents=True, exist_ok=True)
    partial = path.with_name(f".{path.name}.part")
    data = content.encode(errors="replace") if isinstance(content, str) else content
    try:
        partial.write_bytes(data)
        if mode is not None:
            partial.chmod(mode)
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
