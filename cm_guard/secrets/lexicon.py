"""The words that say what a value is, in English and in both ways of writing Chinese."""


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


class Tag:
    """What a word says of a value. One character each, so that a regex can match a phrase."""

    PASSWORD = "P"
    MAYBE_PASSWORD = "p"  # the word before it decides
    KEY = "K"
    MAYBE_KEY = "k"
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
    WORD = "z"  # an unknown word that need not be a noun: Chinese, or one in -ed or -ly


_WORDS = {
    Tag.PASSWORD: """
        password passwords passwd passphrase passcode pwd pw pword psw pswd passw psk creds
        credentials credential cred requirepass masterauth storepass keypass sshpass identified
        bindpw rootpw securestring 密码 密碼 口令 通行码 通行碼 授权码 授權碼 凭据 憑據 凭证 憑證
        密语 密語 暗号 暗號 账密 帳密 解锁码 解鎖碼 访问码 存取碼
    """,
    Tag.MAYBE_PASSWORD: "pass pin",
    Tag.KEY: """
        secret secrets token apikey apitoken appkey appsecret accesskey secretkey authtoken
        accesstoken bearer authorization pat ak sk aksk sessionid cookie 密钥 密鑰 秘钥 秘鑰 金鑰
        金钥 密匙 令牌 權杖 私钥 私鑰
    """,
    Tag.MAYBE_KEY: "key keys sig",
    Tag.LOGIN: """
        login logins logon signin auth authenticate authenticates authenticated authentication
        unlock unlocks unlocked decrypt decrypts unzip sudo wifi 登录 登陆 登入 登錄 登陸 解锁 解鎖
        解压 解壓 解密 认证 認證 鉴权
    """,
    Tag.USER: """
        user users username account accounts admin administrator root superuser email 账号 帐号
        帳號 賬號 账户 帐户 帳戶 用户名 用戶名 用户 用戶 使用者 管理员 管理員 邮箱
    """,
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
        location source tenant session address example flag template workspace contract mint 租户
        租戶 问题 問題 提交 哈希 雜湊 散列 摘要 校验
        校驗 指纹 指紋 版本 分支 编号 編號 工单 工單 单号 單號 名称 名稱 名字 文件 檔案 路径 路徑
        目录 目錄 地址 位址 链接 連結 主机 主機 端口 字段 欄位 格式 策略 规则 規則 长度 長度 算法
        演算法 方式 函数 函數 模块 模組 组件 元件 页面 頁面 流程 逻辑 邏輯 功能 接口 模型 镜像 错误
        錯誤 公钥 公鑰 前缀 有效期 数量 示例 例如 比如 条目 任务 号 號
    """,
    Tag.IS: """
        : = - -> => is are was were be becomes became remains being stays reads equals s → — – 是
        为 為 即 等于 等於 见下 見下 如下
    """,
    Tag.TO: "to use uses type enter try paste put input picked chose 成 到 用 输入 輸入 填 试 試",
    Tag.WITH: "with using via 通过 通過 透過",
    Tag.AS: "as 作为 作為 当作 當作 填到 填入 填进 填進",
    Tag.OF: """
        for of on in at by from into under inside per about see like ask contact belongs issued
        granted assigned 同 在 见 見 于 於 给 給 找 问 問 向 由 洽 联系 聯繫 聯絡
    """,
    Tag.FILLER: """
        the a an its it this that one ones my our their his her new old current currently now still
        just always also default temporary temp initial shared same has have had been will should
        would must can got gets set reset changed change rotated updated back up again today value
        val data string str plain plaintext prod production staging stage qa uat demo sandbox dev
        local live here follows below above i we you they please simply which body usual
        might may could btw base64 即可 值 那个 這個 这个 那個 现在 現在 目前 当前 當前
    """,
    # These only hold one of the words above.
    Tag.WORD: "访问 訪問 找回 查找 由于 由於 路由 方向 双向 雙向 单向 單向 反向",
    # The end of a clause, and of a sentence.
    ",": ", ; ， ； 、 and but or so then when while because if after until since 和 与 與",
    ".": ". ! ? 。 ！ ？",
    "(": "( （",
    ")": ") ）",
    "/": "/ ／",
}
TAGS = {word: tag for tag, words in _WORDS.items() for word in words.split()}

# Text with none of these has no cue, and needn't be read word by word.
STEMS = (
    *("key", "token", "pass", "auth", "secret", "user", "login", "cred", "admin", "root", "@"),
    *("account", "pw", "psw", "psk", " pin", "sig=", "sign", "bearer", "cookie", "sessionid"),
    *("logon", "log i", "log o", "logg", "logs ", "get in", "gets ", "unlock", "decrypt", "unzip"),
    *("identified", "securestring", "sudo", "wifi", "pat ", "pat:", "pat=", "sk:", "sk="),
    *("ak:", "ak=", " ak "),
)
CHINESE_STEMS = "密碼码令钥鑰凭憑暗權登解认認鉴账帐帳賬户戶管"

# Before "key", these make it a secret one.
SECRET_KEYS = _words("""
    access account admin aes algolia amap anthropic api app application ark auth aws azure claude
    client cloudflare cohere consumer datadog deepseek deploy encryption gemini google hmac ingest
    integration jwt licence license live mailgun maps master mistral openai private prod production
    qwen role root sdk secret sendgrid service session shared signing staging storage stripe
    subscription twilio weather webhook write cloudant ibm softlayer
""")
# Before "pass" or "pin", these make it a password.
OWNERS = _words("""
    admin auth card database db default door ftp key keystore login mail mongo mysql pg postgres
    proxy redis root sim smtp ssh store sudo user vpn wifi
""")
# Before a word with each tag, these make it no cue.
HARMLESS = {
    Tag.KEY: _words("""
        public publishable idempotency dedup dedupe page next continuation cursor pagination sync
        design cancellation resume lock doc document folder sheet 缓存 快取 幂等 冪等 分页 分頁 公开
        公開
    """),
    Tag.MAYBE_KEY: _words("""
        cache dedup dedupe file foreign gpg hash host idempotency index kms lock lookup map object
        partition pgp primary project pub public publishable routing row site sort translation
        unique build artifact redis react item program recipient 缓存 快取 锁 鎖 主键 主鍵
        分区 分區 幂等 冪等
    """),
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
