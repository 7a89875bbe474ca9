"""Marks a folder of hand-ins. Of each, it reads only the student's ID and their answers."""

from collections import defaultdict
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from pathlib import Path

from mlviz.atomic import write_text
from mlviz.document.document import Document
from mlviz.document.exercise import Answer, WriteFunction
from mlviz.document.slide import Slide
from mlviz.exercises.homework import as_saved, exercises_in, version_of
from mlviz.exercises.posing import pose
from mlviz.exercises.variants import same_id, variant_of
from mlviz.lessons.hand_in import read_hand_in
from mlviz.scene.words import count
from mlviz.tables.writing import CSV_ENCODING, Cell, as_text
from mlviz.usercode import consent
from mlviz.usercode.templates import starter

NOT_RUN = "The code was not run."


@dataclass
class Marked:
    file: str
    student: str = ""
    marks: dict[str, int] = field(default_factory=dict)  # by the exercise's id
    problems: list[str] = field(default_factory=list)


class Marker:
    def __init__(self, lesson: Document, run_code: bool) -> None:
        """Raises ValueError if the lesson cannot be marked from."""
        if lesson.homework:
            raise ValueError("That is a student's copy. Mark with the teacher's own lesson.")
        self.exercises, self._run_code = exercises_in(as_saved(lesson)), run_code
        if not self.exercises:
            raise ValueError("This lesson has no exercises to mark.")
        self._versions = {id: version_of(slide) for id, (_, slide) in self.exercises.items()}
        for number, slide in self.exercises.values():
            try:
                pose(slide)
            except ValueError as error:
                raise ValueError(f"The exercise on slide {number} is broken. {error}") from None

    def mark(self, path: Path) -> Marked:
        marked = Marked(path.name)
        try:
            homework, answers = read_hand_in(path)
            marked.student = homework.student
            if not homework.versions.keys() & self.exercises.keys():
                raise ValueError("It is the homework of another lesson.")
            if not same_id(homework.student):
                raise ValueError("No student ID was typed.")
        except ValueError as error:
            return replace(marked, problems=[str(error)])
        for id, (number, slide) in self.exercises.items():
            if homework.versions.get(id) != self._versions[id]:
                marked.problems.append(f"Slide {number} has changed since this copy was saved.")
            try:
                marked.marks[id] = int(self._is_right(slide, homework.student, answers.get(id)))
            except ValueError as error:
                marked.problems.append(f"Slide {number}: {error}")
                marked.marks |= {} if str(error) == NOT_RUN else {id: 0}
        return marked

    def _is_right(self, slide: Slide, student: str, answer: Answer | None) -> bool:
        if answer is None:
            return False
        if not isinstance(exercise := slide.script.exercise, WriteFunction):
            return variant_of(slide, student)[1].check(answer).right
        if not self._run_code:
            raise ValueError(NOT_RUN)
        with consent.lent(replace(starter(exercise.function), source=answer.source)):
            return pose(slide).check(answer).right

    def table(self, marked: list[Marked]) -> list[list[Cell]]:
        slides = self.exercises.values()
        titles = [f"{n}. {s.script.title}" if s.script.title else f"slide {n}" for n, s in slides]
        rows: list[list[Cell]] = [["file", "student", *titles, "total", "problem"]]
        for each in marked:
            marks: list[Cell] = [each.marks.get(id, "") for id in self.exercises]
            total = sum(each.marks.values())
            rows.append([each.file, each.student, *marks, total, " ".join(each.problems)])
        return rows


def hand_ins(folder: Path) -> list[Path]:
    try:
        files = sorted(path for path in folder.iterdir() if path.suffix.lower() == ".mlviz")
    except OSError as error:
        raise ValueError(f"Cannot read the folder {folder}: {error.strerror or error}.") from None
    if not files:
        raise ValueError(f"There is no .mlviz file in {folder}.")
    return files


def mark_folder(
    lesson: Document, folder: Path, out: Path, run_code: bool, report: Callable[[float], object]
) -> list[Marked]:
    if out.suffix.lower() != ".csv":
        raise ValueError(f"The marks go in a file that ends in .csv, and {out.name} does not.")
    marker, files, marked = Marker(lesson, run_code), hand_ins(folder), []
    for n, path in enumerate(files):
        report(n / len(files))
        marked.append(marker.mark(path))
    by_student = defaultdict[str, list[Marked]](list)
    for each in marked:
        by_student[same_id(each.student)] += [each] * bool(each.marks)
    for same in (same for same in by_student.values() if len(same) > 1):
        for each in same:
            others = [other.file for other in same if other is not each]
            more = f" and {len(others) - 1} more" * (len(others) > 1)
            each.problems.insert(0, f"It has the same student ID as {others[0]}{more}.")
    write_text(out, as_text(marker.table(marked)), CSV_ENCODING)
    return marked


def summary(marked: list[Marked], out: Path) -> str:
    problems = sum(bool(each.problems) for each in marked)
    noted = f" The last column notes a problem with {problems:,}." * bool(problems)
    return f"Wrote the marks of {count(len(marked), 'file')} to {out.name}.{noted}"
