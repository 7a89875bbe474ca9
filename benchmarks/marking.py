"""Marks a class's homework, for the ready lessons that cost the most to judge."""

import subprocess
import sys
import tempfile
from dataclasses import replace
from pathlib import Path
from time import perf_counter

from mlviz.exercises.homework import student_copy
from mlviz.lessons.decode import read_lesson
from mlviz.lessons.encode import encode
from mlviz.lessons.ready import ready_lessons

STUDENTS = 150
LESSONS = "clustering", "networks", "margins"
SECONDS = 60


def marking() -> None:
    sys.path.append(str(Path(__file__).parent.parent / "tests"))
    from answers import right_answer

    print(f"Marking {STUDENTS} hand-ins with --run-code (aim: {SECONDS} s)")
    for ready in (each for each in ready_lessons() if each.file.stem[3:] in LESSONS):
        lesson = read_lesson(ready.file)
        copy = student_copy(lesson)
        answers = [slide.script.exercise and right_answer(slide) for slide in lesson.slides]
        slides = tuple(replace(s, answer=a) for s, a in zip(copy.slides, answers, strict=True))
        with tempfile.TemporaryDirectory() as folder:
            for n in range(STUDENTS):
                own = replace(copy, slides=slides, homework=replace(copy.homework, student=str(n)))
                Path(folder, f"{n}.mlviz").write_text(encode(own), encoding="utf-8")
            app, start = Path(__file__).parent.parent / "app.py", perf_counter()
            command = ["mark", ready.file, folder, "-o", Path(folder, "marks.csv"), "--run-code"]
            subprocess.run([sys.executable, app, *command], check=True, capture_output=True)
            took = perf_counter() - start
        print(f"  {ready.title:34} {took:5.1f} s  {took / SECONDS:.2f} of the aim")
