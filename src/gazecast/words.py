"""Numbers and names in sentences."""

import os
from collections.abc import Sequence
from pathlib import Path


def counted(count: int, one: str, many: str | None = None) -> str:
    """Such as "1 file" and "1,200 files"."""
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"


def told_apart(
    names: Sequence[str], sources: Sequence[object], reserved: Sequence[str] = ()
) -> list[str]:
    """`names`, all different. One that is shared becomes the end of its source's path if that
    helps, and else gains a number. It is never a whole path, as results are sent to others.
    """
    ends = [_end_of(source) or name for name, source in zip(names, sources, strict=True)]
    taken = list(reserved)
    for name, end in zip(names, ends, strict=True):
        rivals = {other for same, other in zip(names, ends, strict=True) if same == name}
        own = end if len(rivals) > 1 else name
        candidates = (own, *(f"{own}-{number}" for number in range(2, len(taken) + 2)))
        taken.append(next(candidate for candidate in candidates if candidate not in taken))
    return taken[len(reserved) :]


def _end_of(source: object) -> str:
    if not isinstance(source, str | os.PathLike):
        return ""
    path = Path(source)
    return "/".join(path.parts[bool(path.anchor) :][-2:])
