"""A key that a request carries: in its URL, as that URL's signature, or in a cookie."""

from cm_guard.secrets.patterns import Pattern, rule
from cm_guard.secrets.rule import KEY, ODD

_VALUE = r"([\w%+/=~-]{16,}+(?:[.:|][\w%+/=~-]{4,}+)*+)"
# Sentry's key in the same place is meant for browsers.
_AS_USER = r"https://([\w-]{32,})(?::|:x-oauth-basic)?@(?![\w.-]*sentry)"
_SIGNATURE = rf"[?&](?i:(?:x-\w+-|oauth_)?signature|sig|sign|hmac|x-amz-security-token)={_VALUE}"
# An Azure function's key, or what a sign-in hands back.
_CODE = rf"(?:azurewebsites|callback|redirect)\S{{0,200}}[?&]code={_VALUE}"
_ONE_TIME_LINK = r"://\S{1,200}/(?:reset|magic|invit|verify|confirm)[\w-]*/([\w-]{24,}+)(?![./]\w)"
# After "Basic", what the value encodes decides.
_SCHEME = r"""(?i:authorization["']?: ?["']?(?!basic|bearer)[a-z-]{3,20})"""
_ANY_SCHEME = _SCHEME + r" ([\w-]{32,}+)(?![+/=.])"
_SESSION = r"(?i:sess|auth|sid\b|token|jwt|remember|logged_in|identity|\.AspNetCore\.Cookies)"
_IN_COOKIE = rf"""{_SESSION}[\w.-]{{0,50}}="?{_VALUE}"""
_IN_COOKIE_JAR = rf"(?:TRUE|FALSE)\t\d+\t[\w.-]*?{_SESSION}[\w.-]{{0,50}}\t{_VALUE}"
_NAMED_COOKIE = rf"(?:connect\.sid|\b_\w+_session|laravel_session|user_session)[=\t]{_VALUE}"


def _is_key(value: str) -> bool:
    from cm_guard.secrets.placeholders import is_placeholder
    from cm_guard.secrets.randomness import is_random

    return is_random(value) and not is_placeholder(value)


RULE = rule(
    "labelled-key",
    Pattern("@", _AS_USER, hints="https://"),
    Pattern(ODD, r"[?&](?:key|appid|APPID)=([\da-f]{32,})(?![\w/.-])", hints="key=|appid="),
    Pattern(ODD, _SIGNATURE, hints="signature=|sig=|sign=|hmac=|-token="),
    Pattern(ODD, _ANY_SCHEME, hints="authorization"),
    Pattern(ODD, _CODE, hints="code="),
    Pattern(ODD, _ONE_TIME_LINK, hints="/reset|/magic|/invit|/verify|/confirm"),
    Pattern(ODD, _IN_COOKIE, hints="cookie| -b "),
    Pattern(ODD, _NAMED_COOKIE, hints=".sid|_session"),
    Pattern(ODD, _IN_COOKIE_JAR, hints="true\t|false\t"),
    Pattern(ODD, r"FlyV1 ([\w+/=,-]{40,})", hints="flyv1 "),
    kind=KEY,
    remedy="Revoke the key, or end the session",
    when=_is_key,
)
