"""Each algorithm's note, the glossary, and the words of everything that is shipped."""

import re
from collections import Counter
from pathlib import Path

import pytest
from words import HOME_MADE, IN_CODE

from mlviz.algorithms.catalogue import CATALOGUE
from mlviz.lessons.glossary import glossary, look_up
from mlviz.lessons.markup import formulas_in
from mlviz.resampling.choice import METHODS, NONE
from mlviz.views.typesetting import typeset

ROOT = Path(__file__).parent.parent
HEADINGS = "The idea", "Objective", "Update rule", "When it works and fails", "Two things to try"
PROSE = [*ROOT.glob("resources/lessons/*.mlviz"), *ROOT.glob("resources/notes/*.md")]
FOLDERS = [*ROOT.glob("mlviz/algorithms/*/"), ROOT / "mlviz", ROOT / "docs"]


@pytest.mark.parametrize("name", [*CATALOGUE, *sorted(METHODS.keys() - {NONE})])
def test_a_note_has_its_objective_its_update_rule_and_links_to_the_glossary(name):
    note = (ROOT / "resources" / "notes" / f"{name}.md").read_text(encoding="utf-8")
    parts = dict(re.findall(r"### (.*)\n((?s:.*?))(?=\n### |\Z)", note))
    assert tuple(parts) == HEADINGS
    assert formulas_in(parts["Objective"])
    assert formulas_in(parts["Update rule"])
    for formula in formulas_in(note):
        assert b"<path" in typeset(formula)
        # Brackets that stretch round a sum come out a hundred lines tall.
        assert float(re.search(rb' height="([\d.]+)', typeset(formula))[1]) < 100, formula
    links = {link.replace("_", " ") for link in re.findall(r"\]\(#(.*?)\)", note)}
    assert len(links) >= 3
    assert not links - {term.name for term in glossary()}


def test_no_term_is_in_the_glossary_twice():
    counts = Counter(term.name.casefold() for term in glossary())
    assert not [name for name, count in counts.items() if count > 1]
    assert all(term.meaning.endswith(".") for term in glossary())


@pytest.mark.parametrize(
    ("query", "term"),
    [
        ("Centroid", "centroid"),
        ("WCSS", "inertia"),
        ("log loss", "cross-entropy"),
        ("backprop", "backpropagation"),
    ],
)
def test_a_term_is_found_by_its_other_names(query, term):
    assert look_up(query)[0].name == term


def test_a_search_with_no_match_finds_nothing_and_an_empty_one_everything():
    assert look_up("no such words") == []
    assert len(look_up("")) == len(glossary())


@pytest.mark.parametrize("file", PROSE, ids=lambda file: file.name)
def test_notes_and_lessons_use_the_textbooks_words(file):
    assert not [found[0] for found in HOME_MADE.finditer(file.read_text(encoding="utf-8"))]


@pytest.mark.parametrize("folder", FOLDERS, ids=lambda folder: folder.name)
def test_code_and_docs_use_the_textbooks_words(folder):
    files = [file for file in folder.rglob("*") if file.suffix in (".py", ".md")]
    found = {(f.name, word[0]) for f in files for word in IN_CODE.finditer(f.read_text("utf-8"))}
    assert not found
