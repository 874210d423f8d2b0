"""A student's text and outputs, made safe to open in a marker's browser."""

import base64
import contextlib
import functools
import html
import re
from typing import Any
from urllib.parse import quote

import nh3
from latex2mathml.converter import convert
from markdown_it import MarkdownIt
from markupsafe import Markup
from mdit_py_plugins.dollarmath import dollarmath_plugin

from autograde.assignment.cells import Cell
from autograde.grading.pictures import Pictures

MATHML = {
    *("math", "mi", "mn", "mo", "mrow", "msub", "msup", "msubsup", "mfrac", "msqrt", "mroot"),
    *("mtext", "mspace", "mover", "munder", "munderover", "mtable", "mtr", "mtd", "mstyle"),
}
REPEATED_BYTES = 200_000  # a larger picture is embedded once, however often a cell shows it
ACTIVE_MARKDOWN = re.compile(r"<[^\s=\d]|\]\s*[(:]")  # HTML, links and images
SPACED_LINK = re.compile(r"\]\(([^()<>\"\n]{1,200} [^()<>\"\n]{0,200}\.[A-Za-z]{3,4})\)")
ACTIVE_TEX = re.compile(r"\\(?=href|require|style|class|cssId|unicode|mmlToken)")


def _attribute(tag: str, name: str, value: str) -> str | None:
    """Images are embedded or absent, so that a page opens offline and calls no one."""
    if name == "src":
        return value if value.startswith("data:image/") else None
    return None if name == "href" and not value.startswith(("http:", "https:", "#")) else value


_cleaner = nh3.Cleaner(
    tags=nh3.ALLOWED_TAGS | MATHML,
    attributes=nh3.ALLOWED_ATTRIBUTES
    | {"math": {"display"}, "mo": {"stretchy"}, "mspace": {"width"}},
    url_schemes={"http", "https", "data"},
    attribute_filter=_attribute,
)


def _math(tex: str, options: dict[str, Any]) -> str:
    with contextlib.suppress(Exception):  # its errors share no base class
        return convert(tex, display="block" if options["display_mode"] else "inline")
    return html.escape(f"${tex}$")


def _parser(**options: bool) -> MarkdownIt:
    parser = MarkdownIt("commonmark", options).enable("table")
    return parser.use(dollarmath_plugin, renderer=_math, double_inline=True)


_markdown, _remarks = _parser(), _parser(html=False, breaks=True)


def clean(markup: str) -> str:
    return ACTIVE_TEX.sub("", _cleaner.clean(markup))


def markdown_html(source: str) -> str:
    """The task's text is the same for a whole class. A cell with pictures is too large to keep."""
    return (_cached_html if len(source) < 20_000 else _html)(source)


def remark_html(text: str) -> Markup:
    """A marker's Markdown and maths. Each line stays a line, and `a<b` is no tag."""
    return Markup(_tidy(_remarks.render(text)))


def _html(source: str) -> str:
    return _tidy(_markdown.render(source))


def _tidy(markup: str) -> str:
    return re.sub(r"<div>(<math [^>]*inline.*?</math>)</div>", r"\1", clean(markup))


_cached_html = functools.lru_cache(maxsize=256)(_html)


def safe_markdown(cell: Cell, pictures: Pictures) -> str:
    """Markdown that shows the same, and in which formgrader finds nothing to run."""
    source = f"<pre>{html.escape(cell.source)}</pre>" if cell.kind == "raw" else cell.source
    for name, bundle in cell.attachments.items():
        for kind, data in bundle.items() if isinstance(bundle, dict) else ():
            encoded = "".join(map(str, data)) if isinstance(data, list) else str(data)
            address = f"data:{kind};base64,{''.join(encoded.split())}"
            times = max(1, min(5, REPEATED_BYTES // len(address)))
            for spelling in {name, quote(name)}:
                source = source.replace(f"attachment:{spelling}", address, times)
    if not ACTIVE_MARKDOWN.search(source):
        return ACTIVE_TEX.sub("", source)
    markup = pictures.shown_in(_markdown.render(SPACED_LINK.sub(r"](<\1>)", source)))
    # One unbroken line of HTML, which a Markdown parser passes on without looking inside.
    return "<div>" + _tidy(markup).replace("\n", "&#10;") + "</div>"


def safe_outputs(items: Any) -> list[dict[str, Any]]:
    """Notebook outputs, rebuilt field by field from what the student's process reported."""
    return (
        [_output(item) for item in items if isinstance(item, dict)]
        if isinstance(items, list)
        else []
    )


def _output(item: dict[str, Any]) -> dict[str, Any]:
    if isinstance(item.get("traceback"), list):
        fields = {key: str(item.get(key)) for key in ("ename", "evalue")}
        return {"output_type": "error", **fields, "traceback": list(map(str, item["traceback"]))}
    if not isinstance(item.get("data"), dict):
        name = "stderr" if item.get("name") == "stderr" else "stdout"
        return {"output_type": "stream", "name": name, "text": str(item.get("text"))}
    given = {kind: str(value) for kind, value in item["data"].items()}
    data = {"text/plain": given.get("text/plain", "")}
    for kind in ("image/png", "image/jpeg"):
        if re.fullmatch(r"[A-Za-z0-9+/=\s]+", given.get(kind, "")):
            data[kind] = given[kind]
    if "text/html" in given:
        data["text/html"] = clean(given["text/html"])
    elif "image/svg+xml" in given:  # as an image, an SVG runs no scripts
        encoded = base64.b64encode(given["image/svg+xml"].encode(errors="replace")).decode()
        data["text/html"] = f'<img src="data:image/svg+xml;base64,{encoded}">'
    elif text := given.get("text/markdown") or given.get("text/latex"):
        data["text/html"] = markdown_html(text)
    return {"output_type": "display_data", "data": data, "metadata": {}}
