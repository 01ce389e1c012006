"""Numbers in sentences."""


def counted(count: int, one: str, many: str | None = None) -> str:
    """Such as "1 file" and "1,200 files"."""
    return f"{count:,} {one if count == 1 else many or f'{one}s'}"
