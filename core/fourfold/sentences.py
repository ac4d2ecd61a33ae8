"""Numbers and lists inside sentences."""

from collections import Counter
from collections.abc import Sequence


def amount(count: float) -> str:
    """A count, or a sum of sampling weights to four or more digits."""
    return f"{count:,.0f}" if count >= 1000 or count == int(count) else f"{count:.4g}"


def counted(count: float, noun: str) -> str:
    return f"{amount(count)} {noun}{'' if count == 1 else 's'}"


def listed(items: Sequence[str], last: str = "and") -> str:
    return f"{', '.join(items[:-1])} {last} {items[-1]}" if len(items) > 1 else "".join(items)


def quoted(texts: list[str], most: int = 8) -> str:
    """The first few texts, for a message."""
    listed = ", ".join(f'"{text if len(text) <= 60 else text[:60] + "…"}"' for text in texts[:most])
    return listed + (f" and {len(texts) - most:,} more" if len(texts) > most else "")


def exact(value: float) -> str:
    """The shortest text that reads back as the same double."""
    return repr(float(value)).removesuffix(".0")


def percent(share: float) -> str:
    """A share that the user gave, such as a level."""
    return f"{share * 100:.10g}%"


def distinct(names: Sequence[str]) -> list[str]:
    """With those that are repeated numbered."""
    uses = Counter(names)
    return [name if uses[name] == 1 else f"{name} ({number})" for number, name in enumerate(names, 1)]
