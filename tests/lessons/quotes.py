"""Reads the figures out of a slide's own words, so that no test has to type them again."""

import re
from dataclasses import asdict

import numpy as np

NUMBER = r"[−-]?\d[\d,]*(?:\.\d+)?(?<!,)"
# Not the digits of a name such as L2 or x1, nor of a formula.
FIGURE = re.compile(rf"\$[^$]*\$|(?<![\w.]){NUMBER}")


def value_of(text):
    return float(text.replace("−", "-").replace(",", ""))


class Words:
    def __init__(self, slide):
        self.text = f"{slide.script.question}\n{slide.script.notes}"
        self._claimed, self._given = set(), {0, 1}
        pin, resampling = slide.state.setup.pin, slide.state.setup.resampling
        if slide.state.setup.is_resampled:
            self._given |= {resampling.folds, resampling.samples}
        journals = *slide.state.journals, *([pin.journal] if pin else [])
        for spec in (edit.spec for journal in journals for edit in journal):
            sizes = [len(spec.data)] if hasattr(spec.data, "__len__") else []
            for setting in (*asdict(spec.params).values(), 100 * spec.test_share, sizes):
                self._given |= {v for v in np.ravel(setting).tolist() if not isinstance(v, str)}

    def _find(self, phrase):
        pattern = re.escape(phrase).replace(r"\{\}", f"({NUMBER})")
        found = re.search(pattern, self.text)
        assert found, f"The slide does not say {phrase!r}"
        self._claimed |= {found.start(n + 1) for n in range(len(found.groups()))}
        return found.groups()

    def quoted(self, phrase):
        """The numbers that stand at each {}, for a test to try out."""
        return [value_of(text) for text in self._find(phrase)]

    def says(self, phrase, *values):
        """Each {} must be that value, rounded to as many decimals as the slide gives."""
        for text, value in zip(self._find(phrase), values, strict=True):
            decimals = len(text.partition(".")[2])
            assert value_of(text) == round(float(value), decimals), f"{phrase}: {text}, not {value}"

    def unchecked(self):
        """Figures that are neither checked nor one of the slide's own settings."""
        figures = (found for found in FIGURE.finditer(self.text) if found[0][0] != "$")
        unclaimed = (found[0] for found in figures if found.start() not in self._claimed)
        return [text for text in unclaimed if value_of(text) not in self._given]
