"""Where the finder looks for a secret, how much of one it takes, and what it leaves."""

import base64
import random
import re
import string
from urllib.parse import quote

import pytest
from mnemonic import Mnemonic

from cm_guard import secrets
from cm_guard.secrets import finder, vault
from cm_guard.secrets.rules import detected_token
from tests.bench.secrets import snippets
from tests.bench.secrets.values import jwt
from tests.test_secrets import drawn, values
from tests.world import fake_token

TUNING = list(snippets.filled("tuning", seed=1, draws=2))


def encoded(text):
    return base64.b64encode(text.encode()).decode()


def test_each_marked_secret_goes_whole_and_nothing_else_does():
    wrong = [text for text, marked in TUNING if values(text) != marked]
    assert len(wrong) <= len(TUNING) / 100, wrong


@pytest.mark.parametrize(
    ("margin", "ending"), [("", "\r\n"), ("", "  \n"), ("    ", "\n"), ("> ", "\n")]
)
def test_a_snippet_is_read_however_it_was_pasted(margin, ending):
    wrong = []
    for text, marked in TUNING[: len(TUNING) // 2]:
        pasted = "".join(margin + line + ending for line in text.split("\n"))
        if [value.split()[0] for value in values(pasted)] != [value.split()[0] for value in marked]:
            wrong.append(pasted)
    assert len(wrong) <= 3, wrong


def test_redaction_and_the_vault_remove_the_same_span(tmp_path):
    for text, _ in TUNING[::7]:
        names = set(re.findall(r"\$\{\w+\}", text))
        fixed = vault.take_out(tmp_path, text)
        marked = re.sub(r"\$\{\w+\}", lambda m, own=names: m[0] if m[0] in own else "@", fixed)
        assert marked.split() == secrets.redact(text).replace(secrets.MARK, "@").split()


@pytest.mark.parametrize(
    "setting",
    [
        "The database password is § and it expires soon.",
        "Password: §",
        "export DB_PASSWORD='§' # staging",
        '{"password": "§", "port": 5432}',
        "The password is `§`.",
        "| User | Password | Role |\n|---|---|---|\n| app | § | reader |",
        "user,password,role\napp,§,reader",
        "define('DB_PASSWORD', '§');",
        "<password>§</password>",
        "La contraseña es § desde ayer.",
    ],
)
def test_a_generated_password_goes_whole(setting):
    rng = random.Random(setting)
    alphabet = string.ascii_letters + string.digits + "!@#$%&*()-_=+[]{}<>:?"
    passwords = ["".join(rng.choices(alphabet, k=20)) for _ in range(100)]
    left = [value for value in passwords if values(setting.replace("§", value)) != [value]]
    assert len(left) <= 4, left


@pytest.mark.parametrize("value", ["Ab3\\nQ9!zK2", "Ab3'x\"Q9!zK2", "Ab3|x;Q9,zK2", "Harbor(20)31"])
def test_a_password_holds_any_mark(value):
    assert values(f"password: {value}\nuser: app") == [value]


@pytest.mark.parametrize("cut", [12, 20, 38])
@pytest.mark.parametrize("gap", ["\n", "\r\n  ", "\\\n"])
def test_a_wrapped_token_goes_whole(cut, gap):
    token = drawn("ghp_{a36}")
    wrapped = token[:cut] + gap + token[cut:]
    assert values(f"I used {wrapped} there.") == [wrapped]


@pytest.mark.parametrize("line", ["done", "Next step", "3f2a9c1 Fix it", "REGION=eu2", "{a24}"])
def test_the_line_after_a_whole_token_stays(line):
    token = drawn("ghp_{a36}")
    assert values(f"{token}\n{drawn(line)}") == [token]


def test_encodings_are_followed_when_nested_and_when_wrapped():
    url = drawn("postgres://app:{a16}@db.internal/app?application_name=reports")
    for hidden in (encoded(encoded(url)), base64.encodebytes(2 * url.encode()).decode().strip()):
        assert values(f"Stored as:\n{hidden}\nDone") == [hidden]
    link = f"https://app.internal/?next={quote(quote(f'/a?token={fake_token()}&b=1', ''), '')}"
    assert values(link) == [fake_token()]
    assert values(encoded("Nothing in this sentence is a secret.")) == []


@pytest.mark.parametrize(
    "shape",
    ["It is AP6{a24}.", "xoxb-{d13}-{h8}", "https://api.softlayer.com/soap/v3/{h64}"],
)
def test_detect_secrets_adds_findings_of_its_own(shape, monkeypatch):
    assert [leak.rule for leak in secrets.find(drawn(shape))] == ["vendor-token"]
    monkeypatch.setattr(finder, "RULES", [r for r in finder.RULES if r is not detected_token.RULE])
    assert values(drawn(shape)) == []


def test_a_sealed_secret_is_left_and_a_plain_one_is_not():
    sealed = base64.b64encode(b"\2\0" + random.Random(1).randbytes(550)).decode()
    assert values(f"kind: SealedSecret\nspec:\n  encryptedData:\n    password: {sealed}\n") == []
    value = encoded(drawn("{a24}"))
    assert values(f"data:\n  stripe: {value}\n  user: YWRtaW4=\nkind: Secret\n") == [value]


def test_ciphertext_excuses_no_secret_beside_it():
    key = drawn("{a32}")
    assert values(f'{{"a":"ENC[AES256_GCM,data:x]","api_key":"{key}"}}') == [key]
    assert values(f"encrypted:{fake_token()}") == [fake_token()]


@pytest.mark.parametrize("width", [64, 76, 80])
def test_a_long_token_is_followed_over_many_lines(width):
    for token in (jwt(random.Random(width)), drawn("sk-proj-{a74}T3BlbkFJ{a74}")):
        wrapped = "\n".join(token[at : at + width] for at in range(0, len(token), width))
        assert values(f"See:\n{wrapped}\nand then stop.") == [wrapped]


def test_a_no_break_space_is_a_space():
    words = "\xa0".join(snippets.WORDS.split()[:12])
    assert values(f"Seed phrase:\xa0{words}") == [words]


def marked(text):
    return re.sub("[⟦⟧]", "", text), re.findall("(?s)⟦(.*?)⟧", text)


@pytest.mark.parametrize(
    "case",
    [
        "Recovery codes:\n⟦8f3k2-m9x7q⟧\n⟦xkqzw-mvbtr⟧\n⟦7h2k9-p4m8z⟧\n⟦qzkxv-wjbtq⟧",
        "Recovery codes: ⟦xkqzw-mvbtr⟧, ⟦7h2k9-p4m8z⟧",
        "Recovery codes:\n⟦8f3k2m9x⟧\n⟦7h2k9p4m⟧\n\nRemember to print them.",
        "Backup codes:\n" + "".join(f"⟦8f3k2-m{n}xq⟧\n" for n in range(10, 40)),
        "Backup code is 2024-2025 work",
        "Recovery codes: single-use, printed once",
        "DB_PASSWORD=⟦Zq7xK456⟧\nEMAIL=ops@example.com",
        "DB_PASSWORD=⟦Harbor456⟧\nADMIN=ops@example.com",
        "password: ⟦Harbor456⟧\nhost: db.acme.io # see example.com",
        "email: ops@example.com\npassword: Harbor456",
        "password: ⟦harbor2031⟧\n\nconst ⟦harbor2031⟧ = connect()",
        "const harbor2031 = next();\nverify({ token: harbor2031, window: 1 })",
        "mysql -u root -p⟦Harb0r(2031)⟧ db",
        "mysql -u root -p⟦Harbor2031;x9Z⟧ db",
        "mysql -u root -p⟦k9Zq;w!2xT7m⟧ db",
        "mongosh -u root -p ⟦Zk3;Lm9qW2⟧ admin",
        "curl -u deploy:⟦Qm4|x9Lr2Tz⟧ localhost",
        "x=$(mysql -p⟦Kq82Lmz0y⟧); mysql -p⟦Kq82Lmz0x⟧|wc -l; mysql -p⟦Kq82Lmz0z⟧; ls",
        "Run `mysql -p⟦Kq82Lmz0y⟧`, or mysql -p$DB_PASS;x2",
        "kind: Secret\nstringData:\n  support: ⟦Zq7xK9mW2pLr4⟧\n  dbHost: Xw3kP8qZ5vNt7\n",
        "postgres://app:⟦Zq7x/K9mW2⟧@db.acme.io/x",
        "postgres://app:⟦Zq7x/K9mW2⟧@db.acme.io",
        "postgres://host:port/shop2?user=maria@acme.io",
        "db.acme.io:5433:shop:app:⟦Zq7xK9mW2⟧",
        "passphrase: ⟦Maple Tiger Orbit Candle⟧",
        "passphrase: ⟦maple tiger orbit candle river stone velvet amber falcon meadow fig lantern⟧",
        "Password: Ask Maria Lopez First",
        "password: ⟦$1$Kq9mZx7Lw!⟧",
        "password: ⟦$2y$Kq9!mZx7Lw⟧",
        "password: ⟦Sample#Rk82x⟧",
        "<password>⟦=x&6G=y7QNJ)a2T#JlXd⟧</password>",
        f"password: ⟦Ab1!{drawn('{a230}')}⟧",
        f"password: '⟦Ab1!{drawn('{a230}')}⟧'",
        f"See ⟦{encoded('密码 token ' + fake_token())}⟧",
    ],
    ids=lambda case: case[:24],
)
def test_what_stands_in_or_beside_a_secret_neither_hides_nor_cuts_it(case):
    text, expected = marked(case)
    assert values(text) == expected


@pytest.mark.parametrize(
    ("call", "kind"), [("jwt.sign", "key or token"), ("smtp.login", "password")]
)
def test_a_call_says_what_its_secret_is(call, kind):
    assert [leak.kind for leak in secrets.find(f'{call}(data, "Zq7xK9mW2pLr4")')] == [kind]


UUID = drawn("{uuid}")
STORED = encoded(drawn("{a24}"))


@pytest.mark.parametrize(
    "case",
    [
        "password: ⟦Harbor2031;river⟧",
        "The password is ⟦Harbor2031,river⟧.",
        "DB_PASSWORD=⟦Harbor2031&river⟧",
        "PGPASSWORD=⟦Harbor2031⟧;psql shop",
        "password,role\n⟦Harbor2031⟧,reader",
        f"REGISTRY_AUTH=⟦{UUID}⟧",
        f'{{"proxyAuth": "⟦{UUID}⟧"}}',
        f"AUTH_ID={UUID}\nauthor: {UUID}",
        # Nobody can check that it was, and several vendors' keys are UUIDs.
        f"API key ⟦{UUID}⟧ was revoked.",
        f"API key id {UUID} was revoked.",
        f'{{"data":{{"stripe":"⟦{STORED}⟧","user":"YWRtaW4="}},"kind":"Secret"}}',
        f'{{"kind": "Secret", "data": {{"user": "YWRtaW4=", "stripe": "⟦{STORED}⟧"}}}}',
        f"kind: Secret\ndata: {{stripe: ⟦{STORED}⟧, user: YWRtaW4=}}",
        '{"kind":"Secret","stringData":{"dbHost":"Xw3kP8qZ5vNt7","a":"⟦Zq7x,K9}mW2p!r4⟧"}}',
        f'{{"kind":"ConfigMap","data":{{"stripe":"{STORED}"}}}}',
        drawn("GET https://api.acme.io/files/?access_token=⟦{a40}⟧&page=2"),
        f"kind: Secret\ndata:\n  db: ⟦{STORED}⟧",
        "Códigos de recuperación:\n⟦8f3k2-m9x7q⟧\n⟦7h2k9-p4m8z⟧",
        "## Códigos de Recuperação\n⟦8f3k2-m9x7q⟧\n⟦7h2k9-p4m8z⟧",
        "WIEDERHERSTELLUNGSCODES:\n⟦8f3k2-m9x7q⟧\n⟦7h2k9-p4m8z⟧",
        "Резервные Коды:\n⟦8f3k2-m9x7q⟧\n⟦7h2k9-p4m8z⟧",
        drawn("https://h.acme.io/file?api_key=⟦{a32}⟧&q=1"),
        drawn("https://h.acme.io/test/#access_token=⟦{a32}⟧&x=1"),
        "Server=db;Pwd=⟦Harbor2031!⟧;User Id=sa",
        "export DB_PASSWORD=⟦Harbor2031⟧;./run.sh",
        "export DB_PASSWORD=⟦Harbor2031⟧&&make",
        'password: "⟦Har bor#2031 x⟧" next',
        "password: ⟦Hårbor#2031x⟧",
        "Passwort: ⟦Grüße2031!⟧",
        "Passwort: ungültig",
        f"Authorization: Splunk ⟦{UUID}⟧",
        f"kind: Secret\ndata:\n  stripe: >-\n    ⟦{STORED}⟧",
        drawn("kubectl create secret generic a --from-literal=stripe=⟦{a24}⟧ --from-literal=b=c"),
        "POST to https://hooks.zapier.com/hooks/" + "catch/⟦8841207/bxqzpl⟧/ when done",
    ],
    ids=lambda case: case[:24],
)
def test_a_secret_is_told_from_its_neighbours_on_one_line(case):
    text, expected = marked(case)
    assert values(text) == expected


LONG = "Ab1!" + "!".join(drawn("{a9}", seed) for seed in range(300))
KEY = drawn("{a48}")


@pytest.mark.parametrize(
    "case",
    [
        "password: ⟦Harbor Gate#2031⟧",
        "password: ⟦Harbor#2031 gate⟧\nuser: bob",
        "password: ⟦Harbor 2031!⟧ (staging)",
        "password: ⟦Harbor#2031⟧ expires soon",
        "password: ⟦Harbor#2031⟧ user: bob",
        "DB_PASSWORD=⟦Harbor#2031⟧ make test",
        "password: ⟦x7Kq9vLm2Rt⟧\nMySQL needs it",
        "password=⟦x7Kq9vLm2Rt⟧\n1\n2\nFATAL ⟦x7Kq9vLm2Rt⟧ was refused",
        "password: ⟦Harbor#2031 gate⟧\n\nThen ⟦Harbor#2031⟧ failed.",
        f"API key: ⟦{KEY[:20]}\n{KEY[20:]}⟧ and then more words.",
        f"API key: ⟦{KEY[:11]}\n{KEY[11:30]}\n{KEY[30:]}⟧",
        f"api_key: ⟦{KEY}⟧\nNext step is to deploy",
        f"password: '⟦{LONG}⟧' next",
        f"The password is ⟦{LONG}⟧ now",
        f"postgres://app:⟦{LONG}⟧@db/x",
        f"mysql -p⟦{LONG}⟧ shop",
        "The password is ⟦Harbor#2031 7x!q⟧ for now.",
        f"passphrase: ⟦{snippets.WORDS.replace(chr(10), ' ')}⟧",
        "password: ⟦.Harbor2031!⟧",
        "password: ⟦Harbor#2031.⟧",
        "The password is ⟦Harbor#2031?⟧.",
        "password: ⟦(Harbor#2031⟧",
        "The password is ⟦harbor.gate.88⟧.",
        "Log in as maria with ⟦Größe#2031⟧.",
        drawn("Log in as maria with ⟦{h24}⟧."),
        "password: ⟦Gru\u0308ße2031!⟧",
        "Пароль от базы ⟦Солнце2031!⟧",
        "数据库密码是⟦芝麻开门2031⟧。",
        "postgres://app:⟦芝麻开门2031⟧@db.acme.io/x",
        "密码：至少8位，见工单12345",
        "db.acme.io:25060:shop:app:⟦Zq7xK9mW2⟧",
        "src/a.py:120:foo:bar:baz2031",
        "| User | Password |\n|---|---|\n| app | ⟦-3jN3KIumITeo0Gd⟧ |",
        'smtp.login(\n    user,\n    "⟦Zq7xK9mW2pLr4⟧",\n)',
    ],
    ids=lambda case: case[:24],
)
def test_neither_length_nor_spaces_nor_script_leave_a_part_behind(case):
    text, expected = marked(case)
    assert values(text) == expected


@pytest.mark.parametrize("shape", ["{a32}", "{a40}", "{h64}", "{a20}+{a22}="])
def test_a_key_is_followed_at_any_width_and_the_next_sentence_stays(shape):
    wrong = []
    for width in range(20, 70):
        key = drawn(shape, width)
        line = f"The API key is {key} (staging)"
        text = "\n".join(line[at : at + width] for at in range(0, len(line), width))
        found = "".join(values(text)).replace("\n", "")
        if not key.startswith(found) or len(key) - len(found) > 5:
            wrong.append(text)
        for below in ("Next step", "npm test", "macOS too", "3f2a9c1 Fix it", "2. Deploy", "42"):
            if values(text := f"API key: {key}\n{below}") != [key]:
                wrong.append(text)
    assert len(wrong) <= 2, wrong


def test_every_value_is_followed_where_a_text_repeats_it():
    passwords = [drawn("Qx{a8}!7", seed) for seed in range(250)]
    text = "".join(f"password: {value}\n" for value in passwords) + "\n\nThen:\n\n" * 20
    assert values(text + " ".join(passwords)) == passwords * 2


@pytest.mark.parametrize("language", ["spanish", "japanese", "chinese_simplified"])
def test_a_named_seed_phrase_may_be_in_another_language(language):
    seed = Mnemonic(language).to_mnemonic(random.Random(7).randbytes(16))
    assert values(f"mnemonic: {seed}\n") == [seed]


def seed_words(size):
    return Mnemonic("english").to_mnemonic(random.Random(7).randbytes(size)).split()


@pytest.mark.parametrize("size", [16, 32])
@pytest.mark.parametrize("gap", [" ", ", ", "\n", "\r\n- ", "\n{}. ", '", "'])
def test_a_seed_phrase_needs_no_name(size, gap):
    first, *rest = seed_words(size)
    seed = first + "".join(gap.format(number) + word for number, word in enumerate(rest, 2))
    assert values(f"For later:\n\n{seed}\n\nDone.") == [seed]
    assert values(seed.capitalize()) == [seed.capitalize()]
    assert values(seed.upper()) == [seed.upper()]
    assert values(f"Import {seed} again.") == [seed]


@pytest.mark.parametrize("name", ["", "seed: "])
@pytest.mark.parametrize("other", ["never push to main", "fork", "keep code"])
@pytest.mark.parametrize("gap", ["\n- ", "\r\n* ", "\n\n"])
def test_a_seed_phrase_leaves_the_items_beside_it(name, other, gap):
    seed = " ".join(seed_words(16))
    assert values(gap.join(["", other, name + seed, other])) == [seed]
    assert "".join(values(gap.join(["", name + seed, seed]))).count(seed) == 2


@pytest.mark.parametrize(("size", "cut"), [(32, 20), (32, 4), (32, 21), (24, 13), (20, 12)])
def test_no_word_stays_of_a_seed_phrase_in_two_blocks(size, cut):
    for draw in range(40):
        words = Mnemonic("english").to_mnemonic(random.Random(draw).randbytes(size)).split()
        seed = " ".join(words[:cut]) + "\n\n" + " ".join(words[cut:])
        assert values(f"Seed phrase: {seed}\n") == values(f"{seed}\n") == [seed]


def test_a_test_wallet_and_the_word_list_are_no_seed():
    assert not values("hello world, clay example, quick start, code box, short answer, token limit")
    assert values("test " * 11 + "junk") == []
    assert values(" ".join(Mnemonic("english").wordlist[:40])) == []


def test_a_carriage_return_alone_ends_a_line():
    allowed = f"{fake_token()} <!-- pragma: allowlist secret -->"
    for text in (*(text for text, _ in TUNING[::3]), f"{fake_token(1)}\n{allowed}"):
        old = text.replace("\n", "\r")
        assert secrets.findings("a.md", old) == secrets.findings("a.md", text)
        assert secrets.redact(old) == secrets.redact(text).replace("\n", "\r")


def test_a_random_password_in_a_url_goes_whatever_it_starts_with():
    draw = random.Random(1)
    drawn = [base64.urlsafe_b64encode(draw.randbytes(12)).decode() for _ in range(600)]
    left = [p for p in drawn if p in secrets.redact(f"postgres://app:{p}@db:5432/app")]
    assert len(left) <= 1
