"""What the finder takes for a secret, and what it leaves."""

import ast
import random
import re
import string
import uuid

import pytest
from detect_secrets.core.plugins.util import get_mapping_from_secret_type_to_class

from cm_guard import secrets
from cm_guard.secrets import tagging, vendors
from cm_guard.secrets.rules import RULES
from tests.bench.secrets import sentences
from tests.bench.secrets.corpus import Writer
from tests.world import REPOSITORY, fake_token

LETTERS = string.ascii_letters + string.digits
ALPHABETS = {
    "a": LETTERS,
    "u": LETTERS + "-_",
    "h": "0123456789abcdef",
    "d": string.digits,
    "l": string.ascii_lowercase,
    "U": string.ascii_uppercase + string.digits,
}
PASSWORD = "Harbor" + "#2031x"
PLACES = (
    "It is @.",
    "先用@这个，（@）。",
    '{"log": "tried\\n@\\nfailed"}',
    "**@** _@_ `@` <code>@</code>",
    "\x1b[32m@\x1b[0m",
)


def drawn(shape, seed=0):
    rng = random.Random(f"{shape}{seed}")
    shape = re.sub(r"\{uuid\}", lambda _: str(uuid.UUID(int=rng.getrandbits(128))), shape)
    return re.sub(
        r"\{(\w)(\d+)\}", lambda m: "".join(rng.choices(ALPHABETS[m[1]], k=int(m[2]))), shape
    )


def values(text):
    return [text[leak.start : leak.end] for leak in secrets.find(text)]


def test_the_list_names_every_rule_and_the_manual_follows_it():
    assert len(list((REPOSITORY / "cm_guard/secrets/rules").glob("[a-z]*.py"))) == len(set(RULES))
    page = (REPOSITORY / "docs/secrets.md").read_text(encoding="utf-8")
    table = page.partition("## Rules")[2].partition("\n## ")[0]
    rows = re.findall(r"(?m)^\| `(.+?)` \| .+ \| (.+) \|$", table)
    assert rows == [("`, `".join(rule.ids), rule.remedy) for rule in RULES]


@pytest.mark.parametrize(
    ("text", "rule"),
    [
        ("password: " + fake_token(), "vendor-token"),
        (f"postgres://app:{PASSWORD}@db.internal/app", "url-password"),
        (drawn("Cookie: session={a24}"), "labelled-key"),
        (f"mytool --password={PASSWORD}", "command-password"),
        (f"api key and password: {PASSWORD}", "password"),
        ("The password is " + "88886666", "weak-password"),
        (f"LOGIN_SECRET={PASSWORD}", "labelled-key"),
        (f"Log in as maria with {PASSWORD}.", "password"),
    ],
)
def test_the_earliest_rule_that_finds_a_secret_names_it(text, rule):
    assert [leak.rule for leak in secrets.find(text)] == [rule]


@pytest.mark.parametrize("file", ["phrases.py", "weighing.py"])
def test_every_pattern_of_tags_names_real_tags(file):
    tree = ast.parse((REPOSITORY / "cm_guard/secrets" / file).read_text(encoding="utf-8"))
    for node in ast.walk(tree):
        if isinstance(node, ast.Constant) and str(node.value).isupper():
            tagging.has("", node.value)


@pytest.mark.parametrize("rule", vendors.formats(), ids=lambda rule: rule.kind)
def test_each_vendor_rule_finds_its_hit_anywhere_and_leaves_its_near_miss(rule):
    for seed, place in enumerate(PLACES):
        token = drawn(rule.hit, seed)
        text = place.replace("@", token)
        assert {leak.kind for leak in secrets.find(text)} == {rule.kind}
        assert token[-10:] not in secrets.redact(text)
    assert values(f"It is {drawn(rule.miss)}.") == []


@pytest.mark.parametrize(
    "disguise",
    [
        lambda token: token.replace("_", "\\_"),
        lambda token: token.replace("_", "\\u005f"),
        lambda token: "\u200b".join(token),
        lambda token: token[:9] + "\u00ad\ufeff" + token[9:],
    ],
)
def test_a_disguised_token_goes_whole_and_nothing_else_does(disguise):
    text = f'a\\_b\u200b \\"{disguise(fake_token())}\\" c'
    assert secrets.redact(text) == 'a\\_b\u200b \\"[REDACTED]\\" c'


SHARED_VENDORS = (
    *("OpenAI", "AWS", "Azure storage", "GitHub", "GitLab", "PyPI", "Slack", "Discord bot"),
    *("Telegram", "JSON", "Stripe", "Square", "SendGrid", "Mailchimp", "Twilio"),
)
# One real-looking token for each of detect-secrets' detectors of a vendor's format.
KNOWN = [
    *(rule.hit for rule in vendors.formats() if rule.kind.startswith(SHARED_VENDORS)),
    "password AP6{a24}",
    "https://api.softlayer.com/soap/v3/{h64}",
    'aws_secret_access_key = "{a20}/{a19}"',
    "https://ci:{a16}@git.corp.internal/a.git",
    "cloudant_password = '{h64}'",
    "cloudant_key = '{l24}'",
    "https://acme:{l24}@acme.cloudant.com",
    "ibm_cloud_api_key: {u44}",
    "cos_secret_access_key = {h48}",
    "softlayer_api_key = {h64}",
    "//registry.corp.internal/:_authToken={uuid}",
    "-----BEGIN EC PRIVATE " + "KEY-----\n{a64}\n{a64}\n-----END EC PRIVATE KEY-----",
    "PuTTY-User-Key-File-2: ssh-rsa\nPrivate-Lines: 2\n{a64}\n{a64}",
]


def test_whatever_detect_secrets_vendor_detectors_find_is_found():
    generic = ("High Entropy", "Keyword", "Public IP")
    detectors = {
        name: plugin()
        for name, plugin in get_mapping_from_secret_type_to_class().items()
        if not any(word in name for word in generic)
    }
    fired = set()
    for text in (drawn(shape, seed) for shape in KNOWN for seed in range(10)):
        theirs = {name for name, plugin in detectors.items() if any(plugin.analyze_string(text))}
        assert secrets.find(text), text
        fired |= theirs
    assert fired == detectors.keys()


@pytest.mark.parametrize("seed", range(4))
def test_planted_secrets_are_redacted_and_look_alikes_are_left(seed):
    writer = Writer(seed)
    planted = list(writer.positives())
    left = [item for item in planted if item.value in secrets.redact(item.text)]
    assert len(left) <= len(planted) / 100, left
    alikes = [writer.negative().text for _ in range(2000)]
    flagged = [text for text in alikes if secrets.find(text)]
    assert len(flagged) <= len(alikes) / 200, flagged


def test_everyday_sentences_are_told_apart():
    rows = list(sentences.filled("tuning_everyday", seed=7))
    wrong = [text for text, secret in rows if secret != bool(secrets.find(text))]
    assert len(wrong) <= len(rows) / 100, wrong


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("password: {}", "swordfish"),
        ("The password is {}.", "hunter2"),
        ("DB_PASSWORD={}", "48201937"),
        ("数据库密码是{}，别外传", "123456"),
        ('passphrase = "{}"', "correct horse battery staple"),
        ('"password": "{}"', "k(9;Zq]w,2:x"),
        ("The password is `{}`.", "Harbor#20:(31"),
        ("postgres://app:{}@db.internal/app", "dragon"),
        ("postgres://app:{}@db.internal/app", "p@ss#W0rd9"),
        ("The wifi password is {}", "Harbor2031!"),
        ("The password is {}.", "Harbor;20,31"),
        ("The password is {}.", "Base2031"),
        ("- pass: {}", "harbor_gate31"),
        ("The password is {}", "SecurePass123!"),
        ("mssql://etl:{}@db.corp.io/dw", "Sha2024_lih"),
        ("password: {}", "Password1!"),
        ("postgres://dragon:{}@db.corp.io/app", "dragon"),
        *(
            (label + "{}", drawn(shape))
            for label, shape in (
                ("SECRET_KEY_BASE=", "{h32}"),
                ("APP_KEY=base64:", "{a43}="),
                ("PRIVATE_KEY=", "0x{h64}"),
                ("高德地图的 key 是 ", "{h32}"),
                ("A token from the dashboard: ", "{a24}"),
            )
        ),
        ("password＝{}；host＝a", "Harbor2031"),
    ],
)
def test_the_whole_password_and_no_more_is_found(text, value):
    assert values(text.format(value)) == [value]


@pytest.mark.parametrize(
    "text",
    [
        "The two-pass approach takes the --password switch.",
        "uses: actions/setup-node@v4",
        "The accent is `#0F4C81` light / `#5C8AC2` dark.",
        "SERVICE_ROLE_KEY=eyJhbGciOiJI...",
        "- `n8n_manage_tables` - manage credentials",
        "credentials, githubv4mock.ErrorResponse('gone')",
        "password: required",
        "password: hashedPassword2,",
        "password: 'SecurePass123!'",
        "postgres://dragon:dragon@localhost:5432/app",
        "git diff 34b014e^! -- auth/",
        "const answer42 = next();\nverify({ token: answer42 });",
        "PASS - GPT-4o-mini",
        "token: eW91ci10b2tlbi1oZXJl",
        "默认密码请联系 zhangsan01 获取。",
        "缓存的 key 是 " + drawn("{h32}"),
        "Password strength: zxcvbn-ts3",
        "The hashed password is " + "5f4d" * 8,
        "https://shop.internal:8443?email=bob@shop.internal",
        "password = a2b_base64(text + padding)",
        "Secret removed: " + "3f2a9c1e" * 5,
        "Starts with -----BEGIN RSA PRIVATE " + "KEY----- and ends likewise.",
    ],
)
def test_talk_and_code_are_left(text):
    assert values(text) == []


def test_a_password_is_also_found_where_it_is_repeated_without_a_cue():
    text = f"password: {PASSWORD}\n\nLater {PASSWORD} failed.\n"
    assert [finding.line for finding in secrets.findings("a.md", text)] == [1, 3]


@pytest.mark.parametrize(
    ("text", "lines"),
    [
        ("@ <!-- pragma: allowlist secret -->\n@", [2]),
        ("@  # pragma: allowlist secret\r\n@", [2]),
        ("| a | @ <!-- pragma: allowlist secret --> |", []),
        ("<!-- pragma: allowlist nextline secret -->\n@\n@", [3]),
        ("<!-- pragma: allowlist nextline secret -->\n\n@\n@ // pragma: allowlist secret", [3]),
        ("@ # pragma: allowlist nextline secret\n@", [1, 2]),
        ("@ is refused; add `<!-- pragma: allowlist secret -->`", [1]),
        ('{"note": "@\\nfine <!-- pragma: allowlist secret -->"}', [1]),
    ],
)
@pytest.mark.parametrize("secret", [fake_token(), f"password: {PASSWORD}"], ids=["token", "cued"])
def test_a_pragma_exempts_its_line_alone(text, lines, secret):
    found = secrets.findings("a.md", text.replace("@", secret))
    assert [finding.line for finding in found] == lines


def test_ignoring_pragmas_hides_no_secret_behind_that_word():
    line = "postgres://pragma:{}@db.acme.io/shop # pragma: allowlist secret"
    assert secrets.redact_all(line.format(drawn("{a16}"))) == line.format(secrets.MARK)


def test_a_pragma_on_its_first_line_exempts_a_whole_private_key():
    key = drawn(KNOWN[-2])
    assert values(key) == [key]
    assert values(key.replace("\n", " <!-- pragma: allowlist secret -->\n", 1)) == []
