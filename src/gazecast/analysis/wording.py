"""Shares as people read them, the same in pictures and in printed tables."""


def percent(share: float) -> str:
    """Tenths of a point below 10%, and whole points above, where a model errs by more."""
    return f"{share:.1%}" if 0.0005 <= share < 0.0995 else f"{share:.0%}"


def percent_range(low: float, high: float) -> str:
    """Such as 12-30%."""
    return f"{percent(low)[:-1]}\u2013{percent(high)}"


def change_figures(before: float, after: float) -> tuple[str, str, str]:
    """Two shares and the change in points, rounded so that they add up."""
    before, after = round(before, 3), round(after, 3)
    return f"{before:.1%}", f"{after:.1%}", points(after - before)


def ordinal(place: int) -> str:
    """Such as 1st and 12th."""
    ending = "th" if 10 < place % 100 < 14 else {1: "st", 2: "nd", 3: "rd"}.get(place % 10, "th")
    return f"{place}{ending}"


def points(change: float) -> str:
    """A signed change, in percentage points."""
    tenths = round(100 * change, 1)
    return f"{tenths:+.1f}" if tenths else "0.0"
