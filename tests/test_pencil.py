"""The pencil test: every algorithm's formulas, code and words, at every kind of step."""

import ast
import inspect
import re
import textwrap
from dataclasses import replace

import numpy as np
import pencil
import pytest
from support import VIEW, example_spec, finished, leaves
from words import HOME_MADE

from mlviz.algorithms.clustering.kmeans import fit as kmeans
from mlviz.algorithms.clustering.kmeans import phases as kmeans_phases
from mlviz.algorithms.registry import ALGORITHMS
from mlviz.algorithms.settings import settings_of
from mlviz.debugger.source import listing_of
from mlviz.debugger.values import variables_of
from mlviz.maths import Formula
from mlviz.maths.notation import latex, names_in
from mlviz.maths.working import work
from mlviz.training.engine import Engine
from mlviz.training.finer import locate
from mlviz.training.messages import Request, Seek
from mlviz.training.workings import formulas_of
from mlviz.views.typesetting import typeset

# The tests of one algorithm run together, and share its runs.
every = pytest.mark.parametrize("name", ALGORITHMS, scope="module")


@pytest.fixture(autouse=True)
def _as_in_the_engine():
    """A saturated unit's exponential overflows harmlessly, and the engine ignores the warning."""
    with np.errstate(over="ignore"):
        yield


def first_of_each_phase(name):
    firsts = {}
    for place in pencil.every_moment(name):
        firsts.setdefault((place[2].state.phase, place[3]), place)
    return firsts.values()


@every
def test_every_formula_gives_what_fit_computed(name):
    found = [
        f"{where}: {fault}"
        for where, spec, now, _ in pencil.every_moment(name)
        for fault in pencil.faults(spec.algorithm, now)
    ]
    assert not found, "\n".join(found[:8])


@every
def test_a_changed_sign_or_factor_in_any_formula_is_caught(name, monkeypatch):
    algorithm, places, construct = ALGORITHMS[name], {}, Formula.__init__
    for _, _, now, _ in pencil.every_moment(name):
        for formula in formulas_of(algorithm, now):
            if isinstance(formula, Formula) and formula.value.any():
                places.setdefault((now.state.phase, formula.meaning), []).append(now)

    def is_caught(meaning, factor, moments):
        def mutant(self, tex, about, expr, *more, **named):
            construct(self, tex, about, factor * expr if about == meaning else expr, *more, **named)

        with monkeypatch.context() as patch:
            patch.setattr(Formula, "__init__", mutant)
            return any(any(pencil.faults(algorithm, now)) for now in moments)

    missed = [
        (phase, meaning, factor)
        for (phase, meaning), moments in places.items()
        for factor in (-1, 2)
        if not is_caught(meaning, factor, moments)
    ]
    assert not missed


@pytest.mark.parametrize(
    ("function", "right", "wrong"),
    [
        (kmeans.kmeans, "inertia = errors.sum()", "inertia = -errors.sum()"),
        (kmeans.kmeans, ".mean(axis=0)", ".mean(axis=0) / 2"),
        (kmeans.squared_distances, "(X - mu)", "(X + mu)"),
        (kmeans_phases.update.account, "1 / n *", "2 / n *"),
        (kmeans_phases._distances, "_point(now) - mu", "_point(now) + mu"),
    ],
)
def test_a_slip_in_the_code_or_in_a_formula_is_caught(function, right, wrong, monkeypatch):
    def found():
        spec = example_spec("k-means/By hand")
        return [f for now, _ in pencil.moments(spec) for f in pencil.faults(spec.algorithm, now)]

    assert not found()
    source = textwrap.dedent(inspect.getsource(function))
    assert right in source
    module = compile(source.replace(right, wrong), "slip", "exec")
    (code,) = (constant for constant in module.co_consts if inspect.iscode(constant))
    monkeypatch.setattr(function, "__code__", code)
    assert found()


@every
def test_every_phase_is_seen_and_puts_numbers_into_a_formula(name):
    algorithm, worked = ALGORITHMS[name], set()
    for where, _, now, _ in pencil.every_moment(name):
        formulas = algorithm.phase(now.state.phase).formulas(now)
        assert formulas, where
        if any(isinstance(formula, Formula) and formula.expr.parts for formula in formulas):
            worked.add(now.state.phase)
    assert worked == {phase.name for phase in algorithm.phases}


@every
def test_printed_arithmetic_gives_the_printed_result(name):
    verdicts = []
    for where, spec, now, _ in pencil.every_moment(name):
        for formula in work(formulas_of(spec.algorithm, now)).formulas:
            for line in formula.lines:
                verdicts.append(verdict := pencil.misprint(line))
                assert verdict in ("", "≈", None), f"{where}: {verdict}"
                assert not re.search(r"nan|infty", latex(line)) or verdict != "≈", where
    # "≈" is for terms that cancel past their seventh figure, as a gradient's do at the end.
    assert verdicts.count("") > 5 * verdicts.count("≈")


@every
def test_the_named_loss_is_worked_out_and_is_the_one_on_the_timeline(name):
    worked, named = set(), set()
    for where, spec, now, _ in pencil.every_moment(name):
        assert spec.loss.objective.endswith(".")
        named.add(spec.loss.name)
        for formula in formulas_of(spec.algorithm, now):
            if isinstance(formula, Formula) and formula.meaning == spec.loss.name:
                worked.add(spec.loss.name)
                assert formula.value == pytest.approx(now.loss, 10 * formula.tolerance, 1e-9), where
    assert worked == named


@every
def test_every_symbol_can_be_typeset_and_every_variable_has_a_meaning(name):
    for where, spec, now, site in first_of_each_phase(name):
        working = work(formulas_of(spec.algorithm, now))
        for tex in names_in(tuple(formula.shown for formula in working.formulas)):
            assert not re.search(r"<\w+>", tex), where
            assert b"<path" in typeset(tex), (where, tex)
        variables = variables_of(now.state, site, spec.algorithm.meanings)
        assert not [each.name for each in variables if not each.meaning], where
        listed = {each.name.partition(".")[0] for each in variables}
        names = [(entry.symbol, entry.value) for entry in working.linked]
        assert len(set(names)) == len(dict(names)), f"{where}: one symbol has two values"
        named = {re.match(r"\w+", entry.code)[0] for entry in working.key if entry.code}
        assert named <= listed | set(vars(now.state.before)) - set(vars(now.state)), where
        assert named, where


@every
def test_the_highlighted_block_is_code_that_ran(name):
    for where, _, _, site in first_of_each_phase(name):
        listing = listing_of(site)
        first, *middle, last = (line.strip() for line in listing.block.splitlines())
        assert first.startswith("# "), where
        assert last.startswith("yield "), where
        assert any(not line.startswith(("#", "yield")) for line in middle), where
        shown = ast.parse("\n".join(listing.lines))
        assert not [node for node in ast.walk(shown) if getattr(node, "annotation", None)], where
        assert not re.search(
            r"\b(params|data|replace|partial|State)\b[.(]", "\n".join(listing.lines)
        )
        assert max(len(line) for line in listing.lines if line[:4] != "def ") <= 72, where


@every
def test_stepping_into_a_step_gives_its_lines_and_ends_on_its_variables(name):
    run = finished(example_spec(name))
    for step in range(min(run.last + 1, 6)):
        now, path = run.moment(step), (0,)
        while (finer := locate(run, now, path, lambda: False)).line is None:
            assert finer.count, step
            path = (*path, 0)
        assert listing_of(finer.line.site, one_statement=True).block.strip()
        whole = locate(run, now, (locate(run, now, (0,), lambda: False).count - 1,), lambda: False)
        if not whole.cut_short:
            assert run.spec.loss.value(whole.record.state) == now.loss


@every
def test_its_words_are_the_textbooks(name):
    algorithm, texts = ALGORITHMS[name], set()
    for where, spec, now, _ in first_of_each_phase(name):
        frame = Engine().serve(Request((spec,), VIEW, commands=(Seek(now.step),)))
        picture = replace(frame.picture, scene=None, workings=None)
        phase = algorithm.phase(now.state.phase)
        said = phase.title, phase.sentence(now), work(formulas_of(algorithm, now)), frame.message
        texts |= {leaf for leaf in leaves((picture, said, where)) if isinstance(leaf, str)}
    settings = [
        (s.label, s.help, *getattr(s, "options", {}).values())
        for s in settings_of(algorithm.params).values()
    ]
    declared = algorithm.tagline, [*algorithm.presets], [*algorithm.meanings.values()], settings
    texts |= set(leaves(declared))
    assert not [text for text in texts if HOME_MADE.search(text)]


@every
def test_a_by_hand_example_is_small_and_every_line_of_it_can_be_checked(name):
    assert pencil.by_hand_titles(name)
    for title in pencil.by_hand_titles(name):
        spec = example_spec(f"{name}/{title}")
        run, values = (
            finished(spec),
            [getattr(spec.data, part, 0) for part in ("X", "values", "value")],
        )
        assert len(run.moment(0).rows) in (0, *range(4, 9))
        assert all(np.isin(each, range(-10, 21)).all() for each in values)
        assert not spec.standardize
        assert run.ending in ("converged", "step_limit")
        for now, _ in pencil.moments(spec):
            for formula in work(formulas_of(spec.algorithm, now)).formulas:
                assert not [line for line in map(latex, formula.lines) if "dots" in line]
