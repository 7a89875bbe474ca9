"""A student's copy, their variant of it, and the marking of what they hand in."""

import csv
import json
from dataclasses import replace

import numpy as np
import pytest
from answers import right_answer, written

from mlviz.cli import main
from mlviz.document.exercise import Answer
from mlviz.exercises.homework import exercises_in, for_student, student_copy
from mlviz.lessons.decode import decode, read_lesson
from mlviz.lessons.encode import encode
from mlviz.lessons.ready import ready_lessons
from mlviz.usercode import consent


def ready(name):
    return next(each.file for each in ready_lessons() if each.file.name.endswith(f"{name}.mlviz"))


FILE = ready("clustering")  # a prediction, a goal and a function
LESSON = read_lesson(FILE)


def reopened(document):
    return decode(encode(document).encode())


COPY = reopened(student_copy(LESSON))


def hand_in(folder, name, student, answer=right_answer, copy=COPY):
    own = reopened(for_student(copy, student))
    slides = tuple(replace(s, answer=answer(s)) if s.script.exercise else s for s in own.slides)
    (folder / name).write_text(encode(replace(own, slides=slides)), encoding="utf-8")
    return folder / name


def marks(folder, *more, lesson=FILE):
    assert main(["mark", str(lesson), str(folder), "-o", str(folder / "m.csv"), *more]) == 0
    with (folder / "m.csv").open(encoding="utf-8-sig", newline="") as file:
        return {row["file"]: row for row in csv.DictReader(file)}


def tampered(path, change):
    content = json.loads(path.read_bytes())
    change(content)
    path.write_text(json.dumps(content), encoding="utf-8")


@pytest.mark.parametrize("each", ready_lessons(), ids=lambda each: each.file.name)
def test_a_students_copy_has_no_answer_solution_or_note(each):
    slides = json.loads(encode(student_copy(read_lesson(each.file))))["slides"]
    assert {slide["notes"] for slide in slides} == {""}
    for exercise in filter(None, (slide["exercise"] for slide in slides)):
        assert [exercise.get(name) for name in ("right", "secret", "whole")] == [None] * 3


def test_an_id_decides_the_data_whatever_its_case_and_spacing():
    def rows(student):
        slides = exercises_in(for_student(COPY, student)).values()
        return np.vstack([slide.captured.setup.points.X for _, slide in slides])

    assert np.array_equal(rows("AB 123"), rows(" ab123"))
    assert not np.array_equal(rows("ab123")[:6], rows("ab124")[:6])
    assert (rows("ab123")[:6] % 1 == 0).all()
    with pytest.raises(ValueError, match="Type your ID"):
        for_student(COPY, "  ")


def test_right_wrong_and_blank_answers_are_marked(tmp_path):
    wrong = Answer(place=(-9, -9), points=(((0, 0), 0),), source=written("assign", "return 0"))
    hand_in(tmp_path, "right.mlviz", "a")
    hand_in(tmp_path, "wrong.mlviz", "b", lambda _: wrong)
    hand_in(tmp_path, "blank.mlviz", "c", lambda _: None)
    rows = marks(tmp_path, "--run-code")
    assert list(rows["right.mlviz"].values()) == ["right.mlviz", "a", "1", "1", "1", "3", ""]
    assert [
        (rows[f"{n}.mlviz"]["total"], rows[f"{n}.mlviz"]["problem"]) for n in ("wrong", "blank")
    ] == [("0", "")] * 2


def test_code_runs_only_if_asked_and_cannot_affect_the_next_student(tmp_path):
    trace = tmp_path / "ran"
    spoiling = written("assign", f"open({str(trace)!r}, 'w'); np.argmin = None; return 0")
    hand_in(tmp_path, "a.mlviz", "a", lambda _: Answer(source=spoiling))
    hand_in(tmp_path, "b.mlviz", "b")
    consent.AGREED.clear()
    row = marks(tmp_path)["b.mlviz"]
    assert (row["total"], trace.exists()) == ("2", False)
    assert row["problem"].endswith("The code was not run.")
    assert (marks(tmp_path, "--run-code")["b.mlviz"]["total"], trace.exists()) == ("3", True)
    assert not any(spoiling in source for files in consent.AGREED for _, source in files)


def test_nothing_in_a_hand_in_is_trusted_but_its_answers(tmp_path):
    def loosen(content):
        for slide in content["slides"][-3:-1]:
            slide["exercise"] |= {"tolerance": 0.99, "target": 1, "most_points": 900}
            slide["controls"], slide["score"] = ["n_clusters"], 1

    many = Answer(place=(3, 2), points=tuple(((30 + n, 30), 0) for n in range(4)))
    tampered(hand_in(tmp_path, "a.mlviz", "a", lambda _: many), loosen)
    tampered(
        hand_in(tmp_path, "b.mlviz", "b", lambda _: Answer(settings={"n_clusters": 2})), loosen
    )
    rows = marks(tmp_path)
    assert [row["total"] for row in rows.values()] == ["0", "0"]
    assert "At most 3 points may be drawn" in rows["a.mlviz"]["problem"]
    assert "n_clusters is not a setting that may be changed" in rows["b.mlviz"]["problem"]


def test_each_bad_file_gets_a_row_with_its_cause(tmp_path):
    good = hand_in(tmp_path, "good.mlviz", "=1+1")
    hand_in(tmp_path, "twice.mlviz", " =1+1")
    other = student_copy(read_lesson(ready("text")))
    hand_in(tmp_path, "foreign.mlviz", "f", lambda _: None, other)
    (tmp_path / "cut.mlviz").write_bytes(good.read_bytes()[:500])
    (tmp_path / "teachers.mlviz").write_bytes(FILE.read_bytes())
    (tmp_path / "nameless.mlviz").write_text(encode(COPY), encoding="utf-8")
    (tmp_path / "folder.mlviz").mkdir()
    rows = marks(tmp_path)
    causes = {
        "good": "same student ID as twice.mlviz", "twice": "same student ID as good.mlviz",
        "foreign": "another lesson", "cut": "damaged", "teachers": "not a student's copy",
        "nameless": "No student ID", "folder": "not a file",
    }  # fmt: skip
    assert all(cause in rows[f"{name}.mlviz"]["problem"] for name, cause in causes.items())
    assert (rows["good.mlviz"]["student"], rows["good.mlviz"]["total"]) == ("'=1+1", "2")


def test_a_change_to_the_teachers_data_is_noted_but_not_one_to_the_words(tmp_path):
    hand_in(tmp_path, "a.mlviz", "a")
    lesson = tmp_path / "lesson.json"
    lesson.write_text(encode(LESSON), encoding="utf-8")
    tampered(lesson, lambda content: content["slides"][-2].update(notes="Better words."))
    assert marks(tmp_path, "--run-code", lesson=lesson)["a.mlviz"]["problem"] == ""
    tampered(lesson, lambda content: content["slides"][-2]["runs"][0].update(seed=1))
    assert "Slide 10 has changed" in marks(tmp_path, lesson=lesson)["a.mlviz"]["problem"]


def test_marking_needs_the_teachers_lesson_and_some_files(tmp_path, capsys):
    out = ["-o", str(tmp_path / "m.csv")]
    assert main(["mark", str(FILE), str(tmp_path), *out]) == 2
    assert "no .mlviz file" in capsys.readouterr().err
    assert main(["mark", str(hand_in(tmp_path, "a.mlviz", "a")), str(tmp_path), *out]) == 2
    assert "student's copy" in capsys.readouterr().err
