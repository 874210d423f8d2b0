"""Pictures that a text links to, found among the files beside its notebook and embedded."""

import base64
import html
import io
import posixpath
import re
from collections.abc import Collection, Mapping
from urllib.parse import unquote

from PIL import Image, ImageOps

ENDINGS = (".png", ".jpg", ".jpeg", ".gif", ".webp", ".bmp", ".svg")
FORMATS = ("PNG", "JPEG", "GIF", "WEBP", "BMP")
AS_IT_IS_BYTES, MAX_SVG_BYTES, MAX_PIXELS, LONGEST_SIDE = 300_000, 2_000_000, 64_000_000, 1600
MAX_EMBEDDED_BYTES = 15_000_000  # for one notebook
LINK = re.compile(
    r"""<img\b[^<>]*?\bsrc=["']?(?P<src>[^"'<>]*)[^<>]*>|<a href="(?P<href>[^"]*)">"""
)


class Pictures:
    """Those of one notebook."""

    def __init__(self, files: Mapping[str, bytes]) -> None:
        self.files, self.room = files, MAX_EMBEDDED_BYTES
        self.addresses: dict[str, str | None] = {}

    def shown_in(self, markup: str) -> str:
        """The HTML with each linked picture in it, or a note of why it is not."""
        return LINK.sub(self._picture, markup)

    def _picture(self, tag: re.Match[str]) -> str:
        link = html.unescape(tag["src"] or tag["href"] or "")
        if link.startswith("data:") or not (tag["src"] or link.lower().endswith(ENDINGS)):
            return tag[0]
        if (name := find(link, self.files)) and name not in self.addresses:
            self.addresses[name] = embedded(name, self.files[name]) if self.room > 0 else None
        address = self.addresses[name] if name and self.room > 0 else None
        self.room -= len(address or "")
        why = "is damaged or too large to show" if name else "was not handed in"
        note = f"<em>[The picture {html.escape(unquote(link)[:200])} {why}.]</em>"
        shown = f'<img alt="{html.escape(name or "")}" src="{address}">' if address else note
        return shown if tag["src"] else f"{shown} {tag[0]}"


def find(link: str, files: Collection[str]) -> str | None:
    """By its path, or else as the one file of that name: an LMS drops folders."""
    path = posixpath.normpath(unquote(link).strip().replace("\\", "/"))
    if not path.lower().endswith(ENDINGS) or link.startswith(("http:", "https:")):
        return None
    name = posixpath.basename(path).casefold()
    found = [file for file in files if posixpath.basename(file).casefold() == name]
    return path if path in files else found[0] if len(found) == 1 else None


def embedded(name: str, content: bytes) -> str | None:
    """Its data address, or None if it cannot be shown. A photograph is shrunk to fit a screen."""
    if name.lower().endswith(".svg"):  # as an image, an SVG runs no scripts
        return _address("image/svg+xml", content) if len(content) <= MAX_SVG_BYTES else None
    try:
        with Image.open(io.BytesIO(content), formats=FORMATS) as image:
            if len(content) <= AS_IT_IS_BYTES:
                return _address(Image.MIME[str(image.format)], content)
            image.draft("RGB", (LONGEST_SIDE, LONGEST_SIDE))
            if image.width * image.height > MAX_PIXELS:
                return None
            image.thumbnail((LONGEST_SIDE, LONGEST_SIDE))
            upright = ImageOps.exif_transpose(image).convert("RGBA")
    except Exception:  # a damaged picture can raise anything
        return None
    paper, smaller = Image.new("RGB", upright.size, "white"), io.BytesIO()
    paper.paste(upright, mask=upright)
    paper.save(smaller, "JPEG", quality=85)
    return _address("image/jpeg", smaller.getvalue())


def _address(kind: str, content: bytes) -> str:
    return f"data:{kind};base64,{base64.b64encode(content).decode()}"
