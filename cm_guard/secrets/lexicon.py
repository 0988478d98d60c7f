"""The words that say what a value is. Those of other languages than English are in `cues.txt`."""

from cm_guard.secrets import languages


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


class Tag:
    """What a word says of a value. One character each, so that a regex can match a phrase."""

    PASSWORD = "P"
    MAYBE_PASSWORD = "p"  # the word before it decides
    KEY = "K"
    MAYBE_KEY = "k"
    ACCESS = "x"  # after "key", it makes that a secret one: "clave de acceso"
    LOGIN = "A"  # getting in
    USER = "U"  # who gets in
    OTHER = "O"  # what else a value can be
    IS = "="  # this and the next three join a label to its value
    TO = "T"
    WITH = "I"
    AS = "S"
    OF = "F"  # makes the next word a place or an owner
    FILLER = "v"  # says nothing about the value
    NOUN = "w"  # any unknown word
    WORD = "z"  # an unknown word that need not be a noun: East Asian, or one in -ed or -ly
    COMMA = ","  # the end of a clause


_ENGLISH = {
    Tag.PASSWORD: """
        password passwords passwd passphrase passcode pwd pw pword psw pswd passw psk creds
        credentials credential cred requirepass masterauth storepass keypass sshpass identified
        bindpw rootpw securestring
    """,
    Tag.MAYBE_PASSWORD: "pass pin",
    Tag.KEY: """
        secret secrets token apikey apitoken appkey appsecret accesskey secretkey authtoken
        accesstoken bearer authorization pat ak sk aksk sessionid sessid cookie pepper secret_id
    """,
    Tag.MAYBE_KEY: "key keys sig",
    Tag.ACCESS: "api",
    Tag.LOGIN: """
        login logins logon signin auth authenticate authenticates authenticated authentication
        unlock unlocks unlocked decrypt decrypts unzip sudo wifi
    """,
    Tag.USER: "user users username account accounts admin administrator root superuser email",
    Tag.OTHER: """
        id ids uuid guid identifier sid commit commits sha hash hashes digest checksum md
        fingerprint thumbprint etag integrity salt nonce revision rev version release tag branch pr
        issue ticket bug build job run request trace name names called named file files path dir
        folder directory url uri link endpoint host hostname port region bucket cluster namespace
        table column field fields header label prefix suffix format pattern regex policy rule rules
        length len size count limit budget expiry ttl algorithm algo scheme encoding encoder hasher
        hashing method function class module package library component page form flow test tests
        model image error code arn ref entry item manager vault migration feature fix py js ts json
        yml yaml go rs txt ssid serial jti kid subject client event message case record enc owner
        location source tenant session address example flag template workspace contract mint
        accessor ciphertext
    """,
    Tag.IS: """
        : = - -> => is are was were be becomes became remains being stays reads equals s → — –
    """,
    Tag.TO: "to use uses type enter try paste put input picked chose",
    Tag.WITH: "with using via",
    Tag.AS: "as",
    Tag.OF: """
        for of on in at by from into under inside per about see like ask contact belongs issued
        granted assigned
    """,
    Tag.FILLER: """
        the a an its it this that one ones my our their his her new old current currently now still
        just always also default temporary temp initial shared same has have had been will should
        would must can got gets set reset changed change rotated updated back up again today value
        val data string str plain plaintext prod production staging stage qa uat demo sandbox dev
        local live here follows below above i we you they please simply which body usual
        might may could btw base64
    """,
    Tag.COMMA: ", ; ， ； 、 and but or so then when while because if after until since",
    ".": ". ! ? 。 ！ ？",
    "(": "( （",
    ")": ") ）",
    "/": "/ ／",
}
# People leave accents out. Only for these is that surely still the same word.
_CUES = ("PASSWORD", "KEY", "MAYBE_KEY", "ACCESS", "LOGIN", "USER")
TAGS = {
    **{
        languages.without_accents(word): getattr(Tag, role)
        for role in _CUES
        for word in languages.words(role)
    },
    **{word: tag for role, tag in vars(Tag).items() for word in languages.words(role)},
    **{word: tag for tag, words in _ENGLISH.items() for word in words.split()},
}
# A compound that ends in one of these has its tag.
ENDINGS = (
    *("password", "passwd", "pwd", "secret", "token", "apikey", "sessionid", "sessid"),
    *languages.words("ENDINGS"),
)

# Text with none of these has no cue, and needn't be read word by word.
STEMS = (
    *("key", "token", "pass", "auth", "secret", "user", "login", "cred", "admin", "root", "@"),
    *(
        "account",
        "pw",
        "psw",
        "psk",
        " pin",
        "sig=",
        "sign",
        "bearer",
        "cookie",
        "sessi",
        "pepper",
        "_salt",
        "protected",
    ),
    *("logon", " log ", "logg", "logs ", " get ", "gets ", "unlock", "decrypt", "unzip"),
    *("identified", "securestring", "sudo", "wifi", "pat ", "pat:", "pat=", "sk:", "sk="),
    *("ak:", "ak=", " ak "),
    *languages.phrases("STEMS"),
)

# Near one of these, hex of a commit's length is an id.
COMMIT_TALK = "|".join(
    [r"(?i)commit|\bsha\b|revert|merge|cherry|\bfix|signing ?key", *languages.words("COMMITS")]
)

# Before "key", these make it a secret one.
SECRET_KEYS = _words("""
    access account admin aes algolia amap anthropic api app application ark auth aws azure claude
    client cloudflare cohere consumer datadog deepseek deploy encryption gemini google hmac ingest
    integration jwt licence license live mailgun maps master mistral openai private prod production
    qwen role root sdk secret sendgrid service session shared signing staging storage stripe
    subscription twilio weather webhook write preshared unseal recovery decryption validation
    functions
""").union(languages.words("SECRET"))
# Before "pass" or "pin", these make it a password.
OWNERS = _words("""
    admin auth card database db default door ftp key keystore login mail mongo mysql pg postgres
    proxy redis root sim smtp ssh store sudo user vpn wifi
""").union(languages.words("OWNERS"))
# Before a word with each tag, these make it no cue.
HARMLESS = {
    Tag.KEY: _words("""
        public publishable idempotency dedup dedupe page next continuation cursor pagination sync
        design cancellation resume lock doc document folder sheet encrypted sealed hashed
        request
    """).union(languages.words("HARMLESS")),
    Tag.MAYBE_KEY: _words("""
        cache dedup dedupe file foreign gpg hash host idempotency index kms lock lookup map object
        partition pgp primary project pub public publishable routing row site sort translation
        unique build artifact redis react item program recipient encrypted anon socket websocket
    """).union(languages.words("HARMLESS")),
    Tag.PASSWORD: _words("hashed encrypted salted masked"),
    Tag.MAYBE_PASSWORD: _words("""
        first second third final last single one two tests checks all they should must will to
        version
    """),
}
QUALIFIERS = SECRET_KEYS.union(OWNERS, *HARMLESS.values())
# A number after one of these makes a name.
NUMBERED_THINGS = _words("""
    bcrypt case db invoice java line mysql node order part phase plan pod postgres python redis
    replica round scrypt server shard sprint sqlite stage step task tester ubuntu user wave windows
    worker
""")
# Technical terms that are written with a number after them.
TERMS = _words("""
    aes amd argon arm auth base blake chacha crc curve ec ed es fido float hs http int ipv iso log
    md neo nistp oauth pbkdf pkcs poly ps pv rfc rs rsa s secp sha sm socks ssl tls uint utf v wpa
    x
""")
# And with a number before them.
UNITS = _words("""
    bit bits byte bytes char character characters chars d day days digit digits fa gb h hour hours
    k kb m mb min minute minutes ms nd password px rd round rounds s sec second seconds st th x
""")
# Hardly a sentence does without these, and the lists for passphrases and wallets have none.
GRAMMAR = _words("""
    the and for with from not are was has have its your our their any each per via must should but
    than been which password passphrase mnemonic words characters required optional stored saved
    kept see
""")
_FUNCTION_TAGS = (Tag.IS, Tag.TO, Tag.WITH, Tag.AS, Tag.OF, Tag.FILLER, Tag.COMMA)


def is_function_word(word: str) -> bool:
    """Say whether a word makes those around it a sentence. One letter may be anything."""
    lower = word.lower()
    return len(word) > 1 and (lower in GRAMMAR or TAGS.get(lower) in _FUNCTION_TAGS)
