"""What a name is set to: "`MAX_TRIES` is 3", "3 times (`MAX_TRIES`)", "port 8080"."""

import re
from collections.abc import Iterator

from cm_guard.source.file import Source, lines_with
from cm_guard.staleness.model import Breakage, Claim, Loss, Match, Mention, Reference, Verdict
from cm_guard.staleness.reading import packages
from cm_guard.staleness.reading.line import Line
from cm_guard.staleness.reading.tokens import Place, around, distinctive
from cm_guard.staleness.rules.symbol import Symbol

CHANGED = Breakage("value-changed", "changes", "`cm stale --fix` writes it.")

SAME_VALUE, OTHER_VALUE = Match.DEFINED, Match.USED

# How many words may stand between a name and its number.
_NEAR = 3
_NUMBER = r"(?<![\w.])\d[\d_]*+(?:,\d{3})*+(?:\.\d+)*+"
# In a note, after the name: `=x`, or " defaults to `x`", or else the nearest number.
_STATED_AFTER = (
    r"(?a)=([\w./:-]+)"
    r"|(?:\(\))?`?[ *(（]*(?:[=:：|为是]|is|(?:is )?(?:set|defaults?)(?: to| is|:)?"
    r"|默认[为是值]*)[ *]*"
    r"(?:[`\"'“]+([\w./:-]+)[`\"'”]|([Tt]rue|[Ff]alse|[A-Z]{2,}(?=\.?$|[.,;] |[。，]))\b)"
    rf"|`?[^`;；。]{{0,40}}?`?({_NUMBER})"
)
_STATED_BEFORE = rf"(?a)\D*({_NUMBER}) ?[^\d\s(（,.;]{{0,8}} ?[(（]`?"
# A condition, a ban or an instruction names a value, and doesn't say which one the code has.
_SUPPOSED = (
    r"(?i)(?:\b(?:when|if|unless|never|don'?t|do not|avoid|set|pass|export|try)\b"
    r"|当(?!前)|如果|若|不要|禁止|设置|将|把)[^.;:,。；，：]*$"
)
_FOR_ONE_COMMAND = r"=[^\s`]+ +(?:\w+=\S+ +)*[a-z./][\w./-]* [\w-]"  # `VERBOSE=true make test`
# In code, after the name: a type and `=` or `:`, or the default of a look-up. Then a whole literal.
_ASSIGNED = (
    r"(?:[\"']?(?::[^=,]+| \w+)? *:?=(?!=)|[\"']?:|[\"'],|[\"')\]]* *(?:\|\||\?\?|or)) *"
    r"(?:[\"'`]([^\"'`]*)[\"'`]|(?P<number>\d[\d_]*+(?:\.\d+)*+)[a-zA-Z]?\b|([Tt]rue|[Ff]alse)\b)"
    r"(?! *(?:[+/-]|\*(?! ?time\.)))"
)


class Value(Reference):
    BREAKAGES = (CHANGED,)

    value: str

    @classmethod
    def read(cls, line: Line, earlier: list[Mention]) -> Iterator[Mention]:
        for word, name, number in packages.numbered(line):
            if name in packages.SETTINGS:
                yield Mention(f"{word} {number}", Place.PROSE, Value(name, number))
        for text, place, symbol in earlier:
            is_stated = isinstance(symbol, Symbol) and (place is not Place.FENCE or text.isupper())
            if is_stated and (value := _stated(line.text, symbol.name)):
                yield Mention(f"{symbol.name} = {value}", place, Value(symbol.name, value))

    def words(self) -> set[str]:
        return {self.name, self.name.upper()}

    def match_code(self, source: Source, wanted: Match) -> Match:
        if wanted == SAME_VALUE and not self._may_be_in(source):
            return Match.ABSENT
        values = self._values(source)
        if any(_is_equal(value, self.value) for value in values):
            return SAME_VALUE
        return OTHER_VALUE if values else Match.ABSENT

    def could_be_lost(self, removed: Source, rest: Source, wanted: Match) -> bool:
        return wanted < SAME_VALUE or self._may_be_in(removed)

    def _may_be_in(self, source: Source) -> bool:
        """Look for the value first, since a name such as `port` is on many lines."""
        spelled = self.value.rstrip("0").rstrip(".") if "." in self.value else self.value
        lines = (line for name in self.words() for line in lines_with(source.text, name))
        plain = spelled.replace("_", "").lower()
        return any(plain in line.replace("_", "").lower() for line in lines)

    def verdict(self, claim: Claim, loss: Loss) -> Verdict | None:
        values = set(self._values(loss.current))
        # A name with several values in one file is several things.
        if len(values) != 1 or not (new := values.pop()) or new in self._values(loss.before):
            return None
        # `isError: true` shows a use of a field, which takes both values.
        if self.value.lower() in ("true", "false") and f"`{self.name}: " in loss.line:
            return None
        message = became(claim, self.value, new, loss.path)
        # In "`POOL_SIZE` is read by all 4 workers" the number may be something else.
        between = re.match(r"(\D*)\d", around(loss.line, self.name)[1])
        if self.value[0].isdigit() and between and len(re.findall("[a-z]+", between[1])) > _NEAR:
            return Verdict(CHANGED, message, "review")
        return Verdict(CHANGED, message, rewrite=new, replaces=self.value)

    def _values(self, source: Source) -> list[str]:
        found: list[str] = []
        for name in {self.name, self.name.upper()}:
            # Taking the comments out costs more than finding that nothing is assigned.
            if any(_assigned(name, source.text, source.language.name)):
                found += _assigned(name, source.code, source.language.name)
        return found


def is_same(one: str, other: str) -> bool:
    return one.lower().removesuffix(".0") == other.lower().removesuffix(".0")


def _is_equal(one: str, other: str) -> bool:
    """As values, and unlike versions, 1.5 and 1.50 are the same."""
    if all(re.fullmatch(r"\d+\.\d+", value) for value in (one, other)):
        return float(one) == float(other)
    return is_same(one, other)


def became(claim: Claim, old: str, new: str, path: str) -> str:
    # The name stays beside the new value, so that redaction can tell a password by it.
    return f"`{claim.text}` became `{claim.text.removesuffix(old)}{new}` in {path}"


def _stated(line: str, name: str) -> str:
    before, after = around(line, name)
    if re.search(_SUPPOSED, before[-80:]) or re.match(_FOR_ONE_COMMAND, after):
        return ""
    in_brackets = after.lstrip("`").startswith((")", "）"))
    found = (in_brackets and re.fullmatch(_STATED_BEFORE, before)) or re.match(_STATED_AFTER, after)
    if not found:
        return ""
    value = found[found.lastindex or 0]
    if value[0].isdigit():
        return value.replace(",", "").replace("_", "")
    # An ordinary word with a word for its value is an argument, and takes many values.
    return value if distinctive(name) or name.isupper() else ""


def _assigned(name: str, text: str, family: str) -> Iterator[str]:
    for line in lines_with(text, name):
        rest = around(line, name)[1][:200]
        if found := re.match(_ASSIGNED, rest):
            value = found[found.lastindex or 0]
            yield value.replace("_", "") if found["number"] else value
        elif family == "settings" and (found := re.fullmatch(r"(?: ?=|:) ?([\w./:-]+)", rest)):
            yield found[1]


RULE = Value
