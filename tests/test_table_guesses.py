import json

import numpy as np
import pytest

from mlviz.cli import main
from mlviz.tables.reading import Reading

N = 60
CELLS = {
    "count": lambda n, rng: n + 1,
    "code": lambda n, rng: 840000 + n * n * 13,
    "real": lambda n, rng: round(rng.normal(), 3),
    "bit": lambda n, rng: rng.integers(2),
    "digit": lambda n, rng: rng.integers(6),
    "pixel": lambda n, rng: rng.integers(256),
    "edge": lambda n, rng: 9 * (n == 7),
    "zero": lambda n, rng: 0,
    "vote": lambda n, rng: rng.choice(["y", "n"]),
    "two": lambda n, rng: rng.choice(["benign", "malign"]),
    "three": lambda n, rng: rng.choice(["red", "green", "blue"]),
    "phrase": lambda n, rng: rng.choice(["some high school", "a higher degree of sorts"]),
    "name": lambda n, rng: f"Mr John Smith{n}",
    "text": lambda n, rng: f"see you at {n} by the old mill",
    "day": lambda n, rng: f"2020-01-0{n % 3 + 1}",
    "unix": lambda n, rng: 978300000 + n * 77,
    "year": lambda n, rng: 2007 + n % 3,
    "ticket": lambda n, rng: f"{'X/9 ' * (n % 5 == 0)}{7000 + n * n}",
    "rare": lambda n, rng: "" if n % 9 else "AB"[n % 2],
}


def written(folder, name, columns):
    """A column is `name:kind`, or with no header just `kind`."""
    parts, rng = [column.rpartition(":") for column in columns.split()], np.random.default_rng(0)
    rows = [[str(CELLS[kind](n, rng)) for _, _, kind in parts] for n in range(N)]
    header = [[name for name, _, _ in parts]] if ":" in columns else []
    (path := folder / f"{name}.csv").write_text("\n".join(map(",".join, header + rows)))
    return path


@pytest.mark.parametrize(
    ("name", "columns", "kind", "target", "features"),
    [
        ("t", "day:name sky:three wind:two play:vote", "classes", 3, (1, 2)),
        ("t", "school:phrase job:phrase town:three buys:vote", "classes", 3, (0, 1, 2)),
        ("t", "digit zero pixel pixel pixel edge zero", "classes", 0, (1, 2, 3, 4, 5, 6)),
        ("t", "n:digit p1:pixel p2:pixel p3:pixel p4:edge", "classes", 0, (1, 2, 3, 4)),
        ("t", "code two real real real", "classes", 1, (2, 3, 4)),
        ("t", "two vote vote vote vote", "classes", 0, (1, 2, 3, 4)),
        (
            "t",
            "RowId:count lived:bit name:name sex:two t:ticket deck:rare fare:real port:three",
            "classes",
            1,
            (3, 6, 7),
        ),
        ("t", "sex:two age:real bought:bit", "classes", 2, (0, 1)),
        ("t", "a:real sick:bit batch:zero when:day", "classes", 1, (0, 2)),
        ("t", "a:real b:real t:unix year:year", "values", 1, (0, 3)),
        ("t", "a:real b:real class:zero", "values", 1, (0, 2)),
        ("survival", "a:real Survived:bit b:real port:three", "classes", 1, (0, 2, 3)),
        ("wage_data", "age:real wage:real insured:vote", "values", 1, (0, 2)),
        ("t", "mpg:real weight:real origin:digit name:name", "values", 0, (1, 2)),
        ("t", "age:real smoker:vote region:three paid:real", "values", 3, (0, 1, 2)),
        ("t", "rooms:digit area:real rent:real", "values", 2, (0, 1)),
        ("t", "v1:two v2:text", "labelled texts", 0, (1,)),
        ("t", "pixel pixel digit unix", "ratings", 2, (0, 1)),
    ],
)
def test_the_preview_guesses(name, columns, kind, target, features, tmp_path):
    reading = Reading(written(tmp_path, name, columns), "classes").completed()
    choice = reading.choice
    assert (choice.kind, choice.target, choice.features) == (kind, target, features)
    assert not reading.complaint


@pytest.fixture
def run(tmp_path, capsys):
    def command(columns, options="", algorithm="decision-tree"):
        path = str(written(tmp_path, "t", columns))
        code = main(["run", algorithm, "--data", path, "--json", *options.split()])
        printed = capsys.readouterr()
        return json.loads(printed.out)["features"] if code == 0 else None, printed.err

    return command


def test_a_command_keeps_its_target_and_names_the_likelier(run):
    features, said = run("id:count lived:bit sex:two fare:real port:three")
    assert features == ["lived", "fare"]
    assert "taken to be 'port', though 'lived' looks likelier" in said
    said = run("mpg:real weight:real name:name", algorithm="linear-regression")[1]
    assert "taken to be 'weight', though 'mpg' looks likelier" in said
    assert "likelier" not in run("a:real c:two")[1]


def test_a_command_finds_a_target_that_is_first(run):
    assert run("sick:bit a:real b:real")[0] == ["a", "b"]


def test_a_command_takes_categories_only_if_there_are_no_numbers(run):
    assert run("who:name wind:vote play:two")[0] == ["wind=y"]
    assert run("a:real wind:vote play:two")[0] == ["a"]


def test_a_guessed_feature_with_words_is_left_out_and_a_chosen_one_refused(run):
    features, said = run("a:real t:ticket c:two")
    assert features == ["a"]
    assert "Row 2 has 'X/9 7000' in 't'" in said
    assert run("a:real t:ticket c:two", "--features a,t")[0] is None
    assert run("a:real t:ticket c:two", "--keep t=7001,7004,7009,7016")[0] == ["a", "t"]
