"""Reading `Grüße2031!` or `Пароль#77` as the rules would read a password in ASCII."""

import re

from cm_guard.secrets import languages

# Latin, Greek, Cyrillic and Armenian, which set words apart, and European keyboards' marks.
_FOREIGN = "£§€À-ÖØ-öø-֏Ḁ-ỿ"
_PART = f"[{_FOREIGN}A-Za-z0-9!@#$%^&*_.+-]"
_WORD = rf"(?<!{_PART}){_PART}{{6,}}+(?![:=]\s)"  # but not a label
_DIGIT_OR_MARK = "[0-9#@$%&]"
# One follows the letter, or touches it. In `S3-ключ` it is no part of the word.
_LIKE_A_PASSWORD = rf"(?![£§€])[ -~]*+.*{_DIGIT_OR_MARK}|[ -~]*+(?<={_DIGIT_OR_MARK})"
_COMMON_LETTERS = "etaoinsr"


def folded(text: str) -> str:
    """Return the text with one ASCII character for each other one in such words."""
    next_letter = re.compile(f"[{_FOREIGN}]").search
    pieces, done = [], 0
    while letter := next_letter(text, done):
        start = max(done, text.rfind("\n", done, letter.start()))
        end = text.find("\n", letter.end()) + 1 or len(text)
        line = text[start:end]
        if re.search(_DIGIT_OR_MARK, line):
            line = re.sub(_WORD, _in_ascii, line)
        pieces += [text[done:start], line]
        done = end
    return "".join([*pieces, text[done:]])


def _in_ascii(word: re.Match[str]) -> str:
    if word[0].isascii() or not re.match(_LIKE_A_PASSWORD, word[0]):
        return word[0]
    return "".join(map(_stand_in, word[0]))


def _stand_in(character: str) -> str:
    if character.isascii():
        return character
    if not character.isalpha():
        return "#"
    letter = languages.without_accents(character.lower()[0])
    if not letter.isascii():
        letter = _COMMON_LETTERS[ord(letter) % len(_COMMON_LETTERS)]
    return letter.upper() if character.isupper() else letter
