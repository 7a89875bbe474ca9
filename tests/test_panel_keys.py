"""Every panel can be named on the command line, and exported without an invitation in it."""

import re

import pytest
from support import VIEW, example_spec

from mlviz.algorithms.registry import ALGORITHMS
from mlviz.algorithms.settings import Choice, settings_of
from mlviz.scene.marks import Labels
from mlviz.scene.panels import Passages, Plot
from mlviz.scene.words import without_invitation
from mlviz.training.engine import Engine
from mlviz.training.messages import Request, Scoring, Seek
from mlviz.training.score_panels import PAGE_OF

RESERVED = {"canvas", "formulas", "code", "variables", "data", "sweep", "loss"}
INVITATION = re.compile(r"\b(drag|click|hover|scroll|press|type (in|one))\b", re.IGNORECASE)


def specs_of(name):
    algorithm = ALGORITHMS[name]
    yield example_spec(name, test_share=0.2)
    yield from (example_spec(f"{name}/{title}") for title in algorithm.presets)
    for key, setting in settings_of(algorithm.params).items():
        needed = {other: values[0] for other, values in setting.when.items()}
        for value in setting.options if isinstance(setting, Choice) else ():
            yield example_spec(name, **needed | {key: value})


def pictures_of(name):
    for n, spec in enumerate(specs_of(name)):
        engine = Engine()
        for step in (0, 1, 2, 7, 60) if n else (*range(8), 60, 400):
            commands, scoring = (Seek(step),), Scoring("all")
            request = Request((spec,), VIEW, commands=commands, workings=False, scoring=scoring)
            frame = engine.serve(request)
            assert "went wrong" not in frame.message
            if frame.picture:
                yield frame.picture
        if not n:
            yield engine.polish(request).picture


def exported_words(marks, panels):
    for panel in panels:
        yield panel.title
        if isinstance(panel, Plot):
            yield from (panel.x_label, panel.y_label, *exported_words(panel.marks, ()))
        if isinstance(panel, Passages):
            yield from (w.text for p in panel.passages for w in p.words if " " in w.text)
    for mark in marks:
        yield mark.legend
        if isinstance(mark, Labels) and not mark.is_hint:
            yield from (text for text in mark.texts if " " in text)  # a lone word is the user's


@pytest.mark.parametrize("name", ALGORITHMS)
def test_keys_are_unique_and_easy_to_type_and_only_hints_invite(name):
    for picture in pictures_of(name):
        own = (*picture.panels, *(panel for column in picture.columns for panel in column))
        keys = [panel.key for panel in own]
        assert len(set(keys)) == len(keys)
        assert not set(keys) & (RESERVED | set(PAGE_OF))
        assert all(re.fullmatch(r"[A-Z]|[a-z0-9]+(-[a-z0-9]+)*", key) for key in keys), keys
        scored = [panel.key for panel in picture.score_panels]
        assert len(set(scored) & set(PAGE_OF)) == len(scored)
        for words in exported_words(picture.marks, (*own, *picture.score_panels)):
            assert not INVITATION.search(words), words
        unquoted = re.sub("“.*?”", "", without_invitation(picture.sentence))
        assert not INVITATION.search(unquoted), unquoted


def test_only_the_invitation_leaves_a_sentence():
    assert without_invitation("It is 0.5. Drag the cross to move it.") == "It is 0.5."
    assert without_invitation("They start here; drag one to try again.") == "They start here."
    assert without_invitation("Type A has 3 rows. So has B.") == "Type A has 3 rows. So has B."
