"""Finding a name however it is spelt."""

import re
import unicodedata
from collections.abc import Sequence


def place_of(typed: str, names: Sequence[str]) -> int:
    """`θ₁′`, `θ1'` and `theta_1_dot` are one name. One that is spelt exactly so comes first."""
    places = [place for place, name in enumerate(names) if name == typed]
    places = places or [place for place, name in enumerate(names) if plain(name) == plain(typed)]
    if len(places) > 1:
        raise KeyError(f"{typed} could be any of those at the places {places}")
    if not places:
        raise KeyError(f"{typed} is none of {', '.join(names)}")
    return places[0]


def plain(name: str) -> str:
    spelt = "".join(map(spelt_out, unicodedata.normalize("NFKD", name.replace("ℓ", "ell"))))
    dotted = re.sub("['′’\u0307]", "_dot", spelt).replace("\u0308", "_ddot").replace("_dot_dot", "_ddot")
    # An underscore stays between digits, since `x_1_2` is not `x_12`.
    return re.sub(r"[\s\\{}\[\]]|(?<!\d)_|_(?!\d)", "", dotted)


def spelt_out(letter: str) -> str:
    greek = re.fullmatch(r"GREEK (SMALL|CAPITAL) LETTER (\w+)", unicodedata.name(letter, ""))
    if greek is None:
        return letter
    word = greek[2].lower().replace("lamda", "lambda")
    return word.capitalize() if greek[1] == "CAPITAL" else word
