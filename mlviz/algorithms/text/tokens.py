"""Splits text in any script into words."""

import re
import unicodedata
from functools import cache
from itertools import chain, pairwise

# Thai, Lao, Myanmar, Khmer, kana and Han, which put no spaces between words.
UNSPACED = (
    "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3005\u3040-\u30ff\u3400-\u9fff\uf900-\ufaff"
    "\U00020000-\U0003ffff"
)
JOINERS = "\u200c\u200d"
PLAIN_WORD = re.compile(r"[a-z0-9]+(?:'[a-z]+)*")
ENGLISH_STOP_WORDS = frozenset(
    re.findall(
        r"\w+",
        """a about after all also am an and any are as at be because been but by can could did do
        does for from had has have he her him his how i if in into is it its just me more my no not
        of on one only or other our out she so some than that the their them then there these they
        this those to too up us very was we were what when where which who why will with would you
        your""",
    )
)


@cache
def _patterns() -> tuple[re.Pattern[str], re.Pattern[str]]:
    """For a word or an unspaced run, and for one character with its marks."""
    # To `re`, accents and vowel signs are not letters, so it would cut words apart at them.
    codes = chain(range(0x300, 0x1F000), range(0xE0100, 0xE01F0))
    marks = "".join(c for c in map(chr, codes) if unicodedata.category(c).startswith("M"))
    letters = rf"[^\W_{UNSPACED}]+"
    character = rf"(?=\w)[{UNSPACED}][{marks}]*"
    word = rf"{letters}(?:(?=[^\x00-\x7f])[{marks}{JOINERS}]+|'?{letters})*"
    return re.compile(rf"({word})|((?:{character})+)"), re.compile(character)


def words_of(text: str) -> list[str]:
    """In lower case. A script without spaces gives each neighbouring pair of characters."""
    text = unicodedata.normalize("NFKC", text).lower().replace("’", "'")
    if text.isascii():
        return PLAIN_WORD.findall(text)
    piece, character = _patterns()
    words = []
    for word, run in piece.findall(text):
        words += [word] if word else [a + b for a, b in pairwise(character.findall(run))] or [run]
    return words
