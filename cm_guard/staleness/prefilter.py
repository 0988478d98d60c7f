"""What a note claims about the code, and whether the code bears it out. Values in, values out."""


def watched(text: str) -> set[str]:
    """Return words of which a change that breaks one of the note's references must have one.

    It stands in a removed line, or in the path of a deleted or renamed file.
    """
    from cm_guard.staleness import match
    from cm_guard.staleness.model import longest_word
    from cm_guard.staleness.reading.claims import claims
    from cm_guard.staleness.reading.passages import passages

    found: set[str] = set()
    # A handoff is the kind of which the most lines count.
    for claim in claims("", "", passages(text, "handoff", reports=True)):
        if claim.is_guess:
            continue
        key = match.path_key(claim.reference)
        found |= {longest_word(key.rpartition(".")[0]) or longest_word(key)}
        kind, name = claim.reference[:2]
        found |= match.spellings(claim.reference) - ({"version"} - {name})
        if kind in ("dependency", "version"):
            # A manifest may keep a package's capitals.
            written = longest_word(claim.text.partition(" ")[0])
            found |= {written, written.capitalize()}
    return found - {""}
