"""Whatever a label holds, an exported SVG is well-formed XML."""

import xml.etree.ElementTree as ET
from types import SimpleNamespace

import pytest
from PySide6.QtCore import QSize

from mlviz.views.files.figure import as_svg


@pytest.mark.parametrize(
    ("label", "written"),
    [
        *((f"a{sign}b", "a\ufffdb") for sign in "\x00\x01\x08\x0b\x0c\x1b\ufffe\uffff"),
        ("<é & 𝑥]]>", "<é & 𝑥]]>"),
    ],
)
def test_characters_that_xml_forbids_are_replaced(qapp, label, written):
    figure = SimpleNamespace(
        size=QSize(99, 99), paint=lambda painter: painter.drawText(0, 20, label)
    )
    texts = ET.fromstring(as_svg(figure)).iter("{http://www.w3.org/2000/svg}text")
    assert "".join(text.text for text in texts) == written
