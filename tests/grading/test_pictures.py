import base64
import io
import re

import numpy as np
import pytest
from PIL import Image

from autograde.assignment.cells import Cell
from autograde.grading.pictures import MAX_EMBEDDED_BYTES, Pictures
from autograde.grading.sanitizing import markdown_html, safe_markdown


def picture(width=4, height=4, kind="PNG", **options):
    noise = np.random.default_rng(0).integers(256, size=(height, width, 3), dtype=np.uint8)
    Image.fromarray(noise).save(content := io.BytesIO(), kind, **options)
    return content.getvalue()


def shown(text, files):
    return markdown_html(safe_markdown(Cell("markdown", text), Pictures(files)))


def embedded(page):
    return [base64.b64decode(data) for data in re.findall(r'src="data:[^,]*,(.*?)"', page)]


@pytest.mark.parametrize(
    "text",
    [
        "![a](figs/my%20plot.png)",
        "![a](figs/my plot.png)",
        '![a](<./figs/my plot.png> "A title")',
        '<img width="300" src="figs/my plot.png">',
        "![a][1]\n\n[1]: figs/my%20plot.png",
        "See [my plot](figs/my%20plot.png).",
        "![a](C:\\Users\\ann\\My%20Plot.PNG)",
    ],
)
def test_every_way_to_link_a_picture(text):
    files = {"figs/my plot.png": picture(), "other.png": picture(5)}
    assert embedded(shown(text, files)) == [picture()]


@pytest.mark.parametrize(
    ("text", "words"),
    [
        ("![a](gone.png)", "gone.png was not handed in"),
        ("![a](plot.png)", "plot.png was not handed in"),  # it could be either of two
        ("![a](https://example.org/cut.png)", "cut.png was not handed in"),
        ("![a](cut.png)", "cut.png is damaged"),
        ("![a](data.csv)", "data.csv was not handed in"),
        ("`![a](a/plot.png)`", "<code>![a](a/plot.png)</code>"),
    ],
)
def test_what_cannot_be_shown_is_said(text, words):
    files = {
        "a/plot.png": picture(),
        "b/plot.png": picture(),
        "cut.png": b"\x89P",
        "data.csv": b"1",
    }
    assert words in shown(text, files) and "<img" not in shown(text, files)


def test_a_drawing_is_shown_as_an_image_and_so_runs_nothing():
    drawing = b'<svg xmlns="http://www.w3.org/2000/svg" onload="alert(1)"/>'
    page = shown("![a](a.svg)", {"a.svg": drawing})
    assert embedded(page) == [drawing] and "onload" not in page


def test_a_photograph_is_shrunk_and_turned_upright():
    exif = Image.Exif()
    exif[0x0112] = 6
    files = {"IMG_1.JPG": picture(2400, 600, "JPEG", exif=exif)}
    (content,) = embedded(shown("![a](IMG_1.JPG)", files))
    assert Image.open(io.BytesIO(content)).size == (400, 1600)


def test_a_picture_that_is_linked_endlessly_stays_within_the_limit():
    page = Pictures({"a.png": picture(300, 300)}).shown_in('<img src="a.png">' * 500)
    assert len(page) < 1.1 * MAX_EMBEDDED_BYTES and "too large to show" in page
