"""Home-made words that once stood in for the field's terms."""

import re

METAPHORS = (
    r"(?<!degrees of )(?<!degree of )freedom|tightness|blam(e[sd]?|ing)|pull(s|ed|ing)?|torn"
    r"|shadows?|bells?|held[ -]out|hold out|duels?|council|street|blind guess"
    r"|(?<!the )(?<!at )most (iterations|epochs|depth|leaves)"
)
IN_CODE = re.compile(rf"(?<![a-z])({METAPHORS})(?![a-z])", re.IGNORECASE)
# These are also plain English, or fair names in code, but not in a label or a legend.
HOME_MADE = re.compile(
    rf"\b({METAPHORS}|(its|their|the|a|more|less|of|point's) (say|reach|room)"
    r"|^(say|reach|room|round)\b"
    r"|(a|each|every|this|next|last|first|per|\d+) rounds?|guess(es|ed)?)\b",
    re.IGNORECASE,
)
