"""Long regexes that are quick to compile."""


def terse(verbose: str) -> str:
    """Return a verbose pattern without spaces and comments. It can't match a literal space.

    `re` would skip them one by one in Python, and every save of a note would pay for that.
    """
    return "".join(line.partition(" # ")[0] for line in verbose.split("\n")).replace(" ", "")
