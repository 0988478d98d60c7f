"""Secrets that come in pieces, in lists, or with markup between them and their cue."""

import random
import string

import pytest

from cm_guard import secrets


def filled(text, seed):
    """Fill the keys <A>, <B> and <C>, the passwords <P> and <Q>, and a few more."""
    rng = random.Random(seed)

    def draw(count, alphabet=string.ascii_letters + string.digits):
        return "".join(rng.choices(alphabet, k=count))

    blanks = {name: draw(32) for name in "ABC"}
    blanks |= {name: f"Qx{draw(4, '2468')}-k7Zp{draw(3, '3579')}" for name in "PQ"}
    blanks |= {"S": f"Z{draw(5)}7", "GH": "gh" + f"p_{draw(20)}", "16": draw(16), "64": draw(64)}
    blanks["GMAIL"] = " ".join(draw(4, string.ascii_lowercase) for _ in range(4))
    blanks["WP"] = " ".join(draw(4) for _ in range(6))
    for name, value in blanks.items():
        text = text.replace(f"<{name}>", value)
    return text


# What stands between « and » goes, and nothing else does.
CASES = [
    "secret: |\n  «<A>\n  <B>»\nregion: north",
    "api_key: >-\n  «<64>\n  <A>\n  <S>»\n",
    "db:\n  password: |\n    «<P>\n    <S>»\n  host: north",
    'TOKEN = ("«<GH>"\n  "<16>»")',
    'const token = "«<GH>" +\n  "<16>»";',
    "API_KEY = ('«<A>'\n    '<S>»')",
    'api_key = "«<A>" + "<B>»"',
    '{"api_keys": ["«<A>»", "«<B>»", "«<C>»"], "region": "north"}',
    '{"api_keys":["«<A>»","«<B>»"]}',
    'api_keys = [\n  "«<A>»", "«<B>»",\n  "«<C>»"\n]',
    "API key: `«<A>»` (prod), `«<B>»` (staging)",
    "api_keys: [«<A>», «<B>»]",
    'OPENAI_API_KEYS="«<A>», «<B>»"',
    "Password: «<P>» (prod), «<Q>» (staging)",
    "The API key is «<A>» for prod and «<B>» for staging.",
    "API key: «<A>», <B> (request id)",
    'name,api_key,trace\nshop,"«<A>»","<B>"',
    "<p>Password: <code>«<P>»</code></p>",
    "<p><strong>Password:</strong> «<P>»</p>",
    '<li><span class="label">API key</span><span>«<A>»</span></li>',
    "<tr><td>Password</td><td>«<P>»</td></tr>",
    "<tr>\n  <th>Password</th>\n  <td><code>«<P>»</code></td>\n</tr>",
    "<dl><dt>Password</dt><dd>«<P>»</dd></dl>",
    "<table><tr><th>Password</th><th>Build</th></tr><tr><td>«<P>»</td><td><A></td></tr></table>",
    "<p>Password:<br>«<P>»</p>",
    '<span data-api-key="«<A>»">Shop</span>',
    '<div style="background:url(/map?api_key=«<A>»)">Shop</div>',
    '<div style="background:url(ftp://bob:«<P>»@files.acme.io/a.png)">Shop</div>',
    '<span class="«<GH><16>»">Shop</span>',
    '<td style="color: red; width: 20%">Password</td><td class="cell_wideValue__x7">«<P>»</td>',
    '<p>Password: <a href="#"><font color="red" data-id="x">«<P>»</font></a></p>',
    "<TD>Password</TD><TD>«<P>»</TD>",
    "<key>DB_PASSWORD</key>\n<string>«<P>»</string>",
    "<name>db.password</name>\n<value>«<P>»</value>",
    "API key:\n```\n«<A>\n<16>»\n```",
    'api_key: "«<A>\n  <16>»"',
    "API key:\n«<A>»\n«<B>»",
    "Gmail app password:\n«<GMAIL>»",
    "SMTP_PASS=«<GMAIL>»",
    "EMAIL_PASS=«<GMAIL>» # from the account",
    "WP_APP_PASSWORD=«<WP>»",
    "Application password: «<WP>»",
    "| App password | «<GMAIL>» |",
    "SMTP_PASS=abcd efgh ijkl mnop\nWP_APP_PASSWORD=xxxx xxxx xxxx xxxx xxxx xxxx",
    "The password form will send your code when they sign back into that page.",
    "CREATE USER bob WITH PASSWORD '«<P>''<S>»';",
    "DB_PASSWORD='«<P>'\\''<S>»'",
    "DB_PASSWORD='«<P>'\"'\"'<S>»' ./run",
    "| user | password |\n|---|---|\n| admin | «<P>\\|<S>» |",
    "| user | password |\n|---|---|\n| admin | «<S>\\|<P>» |",
    'export DB_PASSWORD="«<P>"\'!\'"<S>»"',
    "PGPASSWORD=«<P>\\ <Q>» psql",
    'user,password\nbob,"«<P>""<S>»"',
    'echo "«<A>»" | wrangler secret put API_KEY',
    "printf %s «<A>» | gcloud secrets create shop --data-file=-",
    'gh secret set DEPLOY <<< "«<A>»"',
]


@pytest.mark.parametrize("case", CASES)
def test_all_of_each_secret_goes_and_nothing_else_does(case):
    for seed in range(5):
        marked = filled(case, seed)
        text = marked.replace("«", "").replace("»", "")
        for leak in reversed(secrets.find(text)):
            text = f"{text[: leak.start]}«{text[leak.start : leak.end]}»{text[leak.end :]}"
        assert text == marked
