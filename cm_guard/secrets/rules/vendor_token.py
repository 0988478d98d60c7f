"""A token or a webhook in a vendor's format, with or without a cue. `vendors.txt` lists them."""

from collections.abc import Iterator

from cm_guard.secrets.rule import Leak, Passage, Rule


def find(passage: Passage) -> Iterator[Leak]:
    if not passage.long_words:
        return
    from cm_guard.secrets import vendor_tokens

    yield from vendor_tokens.find(passage)


RULE = Rule(("vendor-token",), find, remedy="Revoke it with the vendor")
