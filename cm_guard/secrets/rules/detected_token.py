"""A token that one of detect-secrets' vendor detectors knows, and no other rule has found.

They take longer to load than a note takes to scan, so only an anchor wakes one.
"""

import re
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from importlib import import_module

from cm_guard.secrets.rule import Leak, Passage, Rule

# What each detector finds, and the anchors that wake it: in a long odd word or its label.
DETECTORS = {
    "artifactory.ArtifactoryDetector": ("Artifactory password", "AKC AP"),
    "cloudant.CloudantDetector": ("Cloudant key", "cloudant CLOUDANT"),
    "github_token.GitHubTokenDetector": ("GitHub token", "ghp_"),
    "ibm_cloud_iam.IbmCloudIamDetector": ("IBM Cloud key", "ibm_ IBM_"),
    "slack.SlackDetector": ("Slack token", "xox"),
    "softlayer.SoftlayerDetector": ("SoftLayer API key", "softlayer"),
    "stripe.StripeDetector": ("Stripe secret key", "sk_live_ rk_live_"),
}
_BY_ANCHOR = {anchor: name for name, row in DETECTORS.items() for anchor in row[1].split()}
# These anchors are so short that they count only as a word's start.
_STARTS = {"AKC": r"(?<!\w)AKC\w{10}", "AP": r"(?<!\w)AP[\dA-F][A-Za-z\d]{14}"}
# Random text has them too, so Artifactory's two formats are matched without loading its detector.
_ARTIFACTORY = r'(?<![^\s=:"])(?:AKC[A-Za-z0-9]{2}|AP[\dA-F])[A-Za-z0-9]{8,}(?![^\s"])'
_LABEL = 24
_LONGEST = 2000


def find(passage: Passage) -> Iterator[Leak]:
    text, words = passage.text, passage.long_words
    if not words:
        return
    windows = [text[max(0, at - _LABEL) : min(end, at + _LONGEST)] for at, end in words]
    for anchor in filter("\n".join(windows).__contains__, _BY_ANCHOR):
        for (at, end), window in zip(words, windows, strict=True):
            is_anchored = anchor in window and re.search(_STARTS.get(anchor, ""), window)
            if is_anchored and end - at <= _LONGEST and not passage.is_claimed(at, end):
                yield from _detected(passage, at, end, _BY_ANCHOR[anchor])


def _detected(passage: Passage, at: int, end: int, name: str) -> Iterator[Leak]:
    from cm_guard.secrets.placeholders import is_placeholder
    from cm_guard.secrets.randomness import is_wordy

    word = passage.text[at:end].rstrip(".")
    tail = word[-24:]
    if is_wordy(tail) or (word.isalpha() and word.isupper()):
        return
    if is_placeholder(tail) or passage.is_exempt(passage.original(at)):
        return
    line = passage.text[max(0, at - _LABEL) : at].rpartition("\n")[2] + word
    line += line[: -len(word)][-1:].strip("=:")  # A quote that opened also closes.
    for value in _detector(name)(line):
        # Of some tokens a detector returns only the start.
        if token := re.search(re.escape(value.strip(" =:\"'")) + r"[\w-]*", word):
            yield Leak(at + token.start(), at + token.end(), "vendor-token", DETECTORS[name][0])


@cache
def _detector(name: str) -> Callable[[str], Iterable[str]]:
    """Return a detector's string search, which unlike its line search never calls the vendor."""
    module, _, plugin_class = name.partition(".")
    if module == "artifactory":
        return re.compile(_ARTIFACTORY).findall
    plugin = getattr(import_module(f"detect_secrets.plugins.{module}"), plugin_class)()
    return plugin.analyze_string  # type: ignore[no-any-return]


RULE = Rule(("vendor-token",), find, remedy="Revoke it with the vendor")
