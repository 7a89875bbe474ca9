"""Writes a lesson as a handout. It takes over the GUI thread, so the window has a child do it."""

from collections.abc import Callable
from pathlib import Path

from threadpoolctl import threadpool_limits

from mlviz.atomic import replacing
from mlviz.document.document import Document
from mlviz.scene.words import count
from mlviz.views.handouts.contents import handout_of
from mlviz.views.handouts.page import as_page
from mlviz.views.handouts.pdf import as_pdf
from mlviz.views.windowless import start_windowless


def write_handout(
    document: Document, path: Path, name: str, answers: bool, report: Callable[[float], bool]
) -> str:
    """Says which slides have code that was not run, if any do. Raises ValueError."""
    start_windowless()
    with threadpool_limits(1), replacing(path) as draft:
        handout = handout_of(document, name, answers, lambda: report(0))
        draft.write_bytes((as_pdf if path.suffix.lower() == ".pdf" else as_page)(handout, report))
    unrun = sum(bool(each.body and each.body.unrun) for each in handout.sections)
    return f"The code of {count(unrun, 'slide')} is shown, and was not run." * bool(unrun)
