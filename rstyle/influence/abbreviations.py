"""Short names for columns, by the rules on the help page of R's ``abbreviate``."""

from collections import Counter
from collections.abc import Callable, Sequence

_SHORTEST = 4
# Characters are dropped from the right, one kind after another, but never the first of a word.
_KINDS: tuple[Callable[[str, bool], bool], ...] = (
    lambda character, ends_word: character in "aeiou" and ends_word,
    lambda character, ends_word: character in "aeiou",
    lambda character, ends_word: character.islower() and ends_word,
    lambda character, ends_word: character.islower(),
    lambda character, ends_word: True,
)


def abbreviated(names: Sequence[str]) -> list[str]:
    """The names cut to four characters, or to as many more as tell them apart."""
    short = {name: _cut(name, _SHORTEST) for name in names}
    for length in range(_SHORTEST + 1, max(map(len, names), default=0) + 1):
        uses = Counter(short.values())
        short |= {name: _cut(name, length) for name in short if uses[short[name]] > 1}
    return [short[name] for name in names]


def _cut(name: str, length: int) -> str:
    words = [list(word) for word in name.split()]
    excess = sum(map(len, words)) - length
    for is_dropped in _KINDS:
        for word in reversed(words):
            for place in range(len(word) - 1, 0, -1):
                if excess > 0 and is_dropped(word[place], place == len(word) - 1):
                    del word[place]
                    excess -= 1
    # Spaces stay, from the left, as far as there is room for them.
    spaces = max(-excess, 0)
    texts = ["".join(word) for word in words]
    return " ".join(texts[: spaces + 1]) + "".join(texts[spaces + 1 :])
