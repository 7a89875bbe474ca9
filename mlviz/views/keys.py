"""The keys on macOS, where Qt takes Ctrl for ⌘ and Alt for ⌥."""

import re
import sys

from PySide6.QtGui import QKeySequence

ON_MAC = sys.platform == "darwin"
# A MacBook needs Fn for Del, Home, End, the page keys and the F keys. Most stay as second keys,
# since clickers and full keyboards send them.
MAC_KEYS = {
    "Ctrl+M": "Ctrl+Shift+M",  # ⌘M minimises
    "Del": "Backspace",  # a menu does not tell the two apart
    "Shift+Del": "Shift+Backspace",
    "Ctrl+Del": "Ctrl+Shift+Backspace",
    "Home": "Alt+Left; Home",
    "End": "Alt+Right; End",
    "PgUp": "Alt+Up; PgUp",
    "PgDown": "Alt+Down; PgDown",
    "Ctrl+PgUp": "Ctrl+Up; Ctrl+PgUp",
    "Ctrl+PgDown": "Ctrl+Down; Ctrl+PgDown",
    "F1": "Ctrl+I; F1",
    "Shift+F1": "Ctrl+Shift+I; Shift+F1",
    "F2": "Ctrl+Alt+N; F2",
    "Shift+F2": "Ctrl+Alt+E; Shift+F2",
    "F5": "Ctrl+Alt+P; F5",
    "Ctrl+F5": "Ctrl+Alt+S",  # ⌘F5 starts VoiceOver
    "F6": "Ctrl+Alt+Right; F6",
    "F11": "",  # shows the desktop
    "Shift+F11": "",
}
KEY_IN_WORDS = re.compile(r"\b(Ctrl\+(Shift\+)?\w+|F\d+|Del)\b")


def keys_here(keys: str) -> list[QKeySequence]:
    """From keys as they are on Linux and Windows, such as "Del; Backspace"."""
    names = keys.split("; ")
    if ON_MAC:
        names = [name for each in names for name in MAC_KEYS.get(each, each).split("; ")]
    return [QKeySequence(name) for name in dict.fromkeys(names) if name]


def with_keys_here(words: str) -> str:
    """A sentence of mlviz's own, with each key that it names as this system has it."""

    def renamed(key: re.Match[str]) -> str:
        name = MAC_KEYS.get(key[0], key[0]).partition("; ")[0]
        return name.replace("Ctrl+", "⌘").replace("Shift+", "⇧").replace("Alt+", "⌥")

    return KEY_IN_WORDS.sub(renamed, words) if ON_MAC else words
