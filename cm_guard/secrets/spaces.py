"""The other words of a password with spaces in it: `password: Harbor Gate#2031 b`."""

import re

from cm_guard.secrets import extent, languages, lexicon
from cm_guard.secrets.spelling import classify

_LABELS = "|".join(["pass(?:word|wd|phrase|code)?", "pwd", *languages.words("LABELS")])
# A label, and all that stands between it and the part of the password that was found.
_LABELLED = (
    rf"(?i).*(?:{_LABELS})[\w-]{{0,20}}[\"'*\]]{{0,3}}(?P<sign> ?[:=]\** *| is )"
    r"""(?:(?P<quote>["'`])(?P<quoted>(?:(?!(?P=quote))[^ ](?:(?!(?P=quote)).)*)?)"""
    r"|(?P<words>(?:[!#-&(-_a-~]+ )*))\Z"
)
# A comment, an aside, a dash, an operator, an option, a path, or the next field.
_NO_PIECE = r"""[-(\[{<>|&;/\\"'`]|[^A-Za-z\d]+$|.*(?:=|:$)"""
_VERB = r"[a-z]+(?:ed|ing|[^s]s)"  # expires, rotated
_REACH = 300


def across(text: str, start: int, end: int) -> tuple[int, int]:
    """Return the span of the labelled password that `text[start:end]` is one word of."""
    before = text[max(0, start - _REACH) : start].rpartition("\n")[2]
    label = re.match(_LABELLED, before)
    if not label:
        return start, end
    if label["quote"]:
        closing = re.compile(rf"[^\n{label['quote']}]*+(?={label['quote']})").match(text, end)
        return (start - len(label["quoted"]), closing.end()) if closing else (start, end)
    first_words = label["words"].split()
    if any(re.match(_NO_PIECE, word) for word in first_words) or _is_sentence(first_words):
        return start, end
    return start - len(label["words"]), end_of(text, start, end, label["sign"])


def end_of(text: str, start: int, end: int, sign: str) -> int:
    """Return where a password without quotes ends. `sign` ties it to its label."""
    words = _words_after(text, start, end)
    # After `NAME=value`, a word in lower case is the command that gets the variable.
    is_command = sign == "=" and bool(words) and words[0][0] in "abcdefghijklmnopqrstuvwxyz.$"
    if is_command:
        return end
    may_be_plain = sign != " is " and not _is_sentence(words)
    for word in words:
        if not (may_be_plain or _is_spelled_so(word)):
            break
        end += 1 + len(word)
    return end


def _words_after(text: str, start: int, end: int) -> list[str]:
    words = []
    while re.compile(" [!-~]").match(text, end):
        at, end = end + 1, extent.end_of(text, start, end + 2)
        if re.match(_NO_PIECE, text[at:end]) or text.startswith((":", " ="), end):
            break
        words.append(text[at:end])
    return words


def _is_sentence(words: list[str]) -> bool:
    if words and re.fullmatch(_VERB, words[0]):
        return True
    return any(lexicon.is_function_word(word.rstrip(".,;")) for word in words)


def _is_spelled_so(word: str) -> bool:
    has_digit_and_mark = re.search(r"\d", word) and re.search("[!@#$%^&*]", word)
    return bool(has_digit_and_mark or classify(word))
