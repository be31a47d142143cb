"""Runs of neighbouring words."""


def ngrams(units: list[str], longest: int = 3) -> list[str]:
    """The units, and each run of up to ``longest``, with ``<`` and ``>`` for the two ends."""
    padded = ["<", *units, ">"]
    grams = list(units)
    for size in range(2, longest + 1):
        grams += map(" ".join, zip(*(padded[skip:] for skip in range(size)), strict=False))
    return grams
