"""Model-written sentences and layouts, of the tuning set. See corpus.py for the «slots»."""

_WORDS = """summer falcon orange winter marble rocket coffee tiger silver meadow pepper harbor
violet copper dragon maple beijing xiaoming zhangwei tianqi panda huoguo autumn walrus ginger quartz
lantern biscuit thunder cactus meteor jasmine pixel otter shanghai lihua wangfang jiaozi phoenix
galaxy monkey sunshine welcome spring nginx oracle canyon bamboo velvet saturn juniper hammer yellow
kitten river chocolate nebula falconer chengdu liuyang xiaohong mantou guitar forest purple eagle
island coconut badger crystal mango sailor tulip rainbow cobalt pirate window lemon hangzhou chenjie
xiaoli baozi comet willow arctic bronze"""
WORDS = _WORDS.split()

CHOICES = {
    "env": ["staging", "QA", "prod", "demo"],
    "envzh": ["测试环境", "生产环境", "预发环境"],
    "user": ["admin", "deploy", "app_rw", "root"],
    "host": ["db-stg.corp.internal", "pg1.shopline.internal", "cache-2.ops.internal"],
    "svc": ["billing", "checkout", "search", "ingest"],
    "file": ["src/api/routes.py", "web/app/page.tsx", "internal/queue/worker.go"],
    "dummy": ["changeme", "your-password-here", "REDACTED", "********", "TODO"],
}
FRONT_MATTER = "title: «svc» context\nupdated: «date»\ncommit: «sha»\nstatus: active"
HEADINGS = ["## Current state", "## Next steps", "## Setup", "## Gotchas", "## 当前进度", "## 待办"]
HEADINGS += ["## Passwords", "## Auth", "## 账号与密码"]
FILLER = [
    "- Moved the retry logic of «svc» into `«file»`.",
    "- «n» tests pass; two are still flaky on CI.",
    "Run `make lint test` before opening a pull request.",
    "The «svc» worker restarts when the queue is empty for too long, which we have not explained.",
    "- [ ] Ask the platform team about the «env» rollout (#«n»).",
    "Do not edit generated files by hand; change the schema and regenerate.",
    "- 已完成 «svc» 模块的重构，入口在 `«file»`。",
    "- 分页接口在数据量大时较慢，下一步加索引。",
    "提交前请先跑一遍单元测试，并更新变更日志。",
]


def rows(text):
    """One template a line; ¶ breaks a line inside one."""
    return [row.replace("¶", "\n") for row in text.strip("\n").split("\n")]


CARRIERS = {
    "token_en": rows(r"""
The «vendor» key for «env» is «S».
Use `«S»` when calling «vendor».
- **«vendor» token**: «S»
```bash¶export «name»=«S»¶```
```json¶{"provider": "«vendor»", "apiKey": "«S»"}¶```
| Service | Credential |¶| --- | --- |¶| «vendor» | «S» |
^«name»: «S»
Got a 401 with «S», so I asked for a new one.
Switched to the team account («S») on «date».
```¶«date» ERROR request rejected credential=«S» status=403¶```
```¶«S»¶```
```python¶client = Client(api_key="«S»")¶```
_«S»_ is what the worker uses.
Try <«S»>!
{"log": "calling with\n«S»\nfailed"}
"{\"key\": \"«S»\"}"
<code>«S»</code>
~~«S»~~ (replaced)
> old:«S»,new:none
https://«host»/cb?next=%2Fhome%3Fk%3D«S»&x=1
Borrowed Priya's «vendor» key, «S», until ours is approved.
1. Paste «S» into the settings dialog.
> Error: invalid credential '«S»' (revoked?)
```toml¶[«svc»]¶credential = "«S»"¶```
[«S»]
*Current*: «S»; previous one is gone.
`curl -H 'x-key: «S»' «host»`
TODO: move «S» out of the Makefile.
The one that works is «S»; the other hits the quota.
```text¶$ echo $«name»¶«S»¶```
<!-- «vendor»: «S» -->
"Use «S»," said the on-call.
`{\"authorization\":\"Bearer «S»\"}`
| «env» | `«S»` | «date» |
"""),
    "token_zh": rows("""
«vendor» 的密钥是«S»，不要外传。
«vendor» 密钥：«S»
先用«S»这个调试，额度还够。
- **令牌**：`«S»`
«envzh»用的是 «S»。
| 平台 | 密钥 |¶| --- | --- |¶| «vendor» | «S» |
已换成新的（«S»），旧的作废。
【«S»】
金鑰為「«S»」；
密钥见此—«S»…
老板给了一个：«S»！
请求里写死了«S»，得挪出去。
> 報錯：無效的«S»？
《«vendor» 配置》、«S»、已验证
调用«vendor»时带上«S»就能通。
（备用：«S»）
目前生效的是『«S»』。
旧的是«S»、新的还没申请
"""),
    "webhook": rows("""
Alerts go to «S».
```bash¶curl -X POST '«S»' -d @msg.json¶```
- [«vendor» bot](«S»)
告警机器人地址：«S»，每分钟限流。
^notify: «S»
<«S»>
{"url": "«S»"}
推送到«S»即可
| alerts | «S» |
WEBHOOK_URL="«S»"
Posting to the channel («S») works again.
群机器人«S»已加好。
Deploy notices: <«S»>
```yaml¶receivers:¶  - url: «S»¶```
requests.post("«S»", json=card)
通知发到（«S»）。
"""),
    "labelled": rows("""
```¶«name»=«S»¶```
^«lower»: «S»
```python¶«lower» = "«S»"¶```
- **«spaced»**: `«S»`
The «spaced» is «S».
«spaced»：«S»
| Variable | Value |¶| --- | --- |¶| «name» | «S» |
«spaced» for «env» -> «S»
We rotated the «spaced» to «S» last week.
«S» is the «spaced».
«spaced»:¶«S»
«spaced»:¶¶```¶«S»¶```
<«lower»>«S»</«lower»>
- name: «name»¶  value: "«S»"
docker run -e «name»=«S» «svc»
ENV «name» «S»
os.environ["«name»"] = "«S»"
os.getenv("«name»", "«S»")
$env:«name» = '«S»'
gh secret set «name» --body «S»
«envzh»的 «name» 是«S»。
把 `«name»` 设置为 `«S»` 即可。
| «name» | «S» | set on «date» |
| Env | «spaced» |¶|---|---|¶| QA | none |¶| prod | «S» |
{"Name": "«name»", "Value": "«S»"}
const «lower»: string = "«S»";
Set `«name»` to `«S»` in the dashboard.
«name» («env»): «S»
The value of «name» on «host» is «S».
Our «spaced» («S») expires in March.
```ini¶[default]¶«lower» = «S»¶```
I put «S» in `«name»` on the runner.
heroku config:set «name»=«S» -a «svc»
* «name» – «S»
```hcl¶variable "«lower»" {¶  default = "«S»"¶}¶```
«name» 填 «S»
The new «spaced» that support sent over is `«S»`.
«spaced» (do not share): **«S»**
```json¶{"env": {"«name»": "«S»"}}¶```
Copied from the console: «spaced» = «S»
echo "«name»=«S»" >> .env
| «spaced» | `«S»` |
`«name»` should be «S» on «env».
Environment="«name»=«S»"
process.env.«name» = '«S»';
«spaced» is now «S», the old one was revoked.
新的 «spaced» 为 «S»
- «lower»:¶  `«S»`
terraform apply -var '«lower»=«S»'
"""),
    "key_block": rows("""
```¶«S»¶```
Deploy key:¶¶«S»
私钥如下：¶¶```text¶«S»¶```
> «S»
key: |¶  «S»
密钥：¶«S»
    «S»
The signing key, for reference:¶¶~~~pem¶«S»¶~~~
```pem¶«S»¶```
Paste this into the runner:¶«S»
  - key:¶¶    «S»
"""),
    "opaque": rows("""
```bash¶curl -H "Authorization: Bearer «S»" https://«host»/v1/jobs¶```
Send `X-Api-Key: «S»` with each call.
Dashboard: https://«host»/view?id=«n»&token=«S»
`deployctl push --token «S»`
Authorization: Token «S»
PRIVATE-TOKEN: «S»
Cookie: theme=dark; session=«S»
git clone https://«S»@«host»/team/«svc».git
git clone https://oauth2:«S»@«host»/team/«svc».git
wget "https://«host»/f?api_key=«S»"
//«host»/:_authToken=«S»
headers = {"x-auth-token": "«S»"}
vault login «S»
请求头带上 token «S» 就行
The bearer token that ops gave us for «env» is «S».
`http «host»/v2/items 'Authorization:Bearer «S»'`
Open https://«host»/share?auth_token=«S» to see the report.
`«svc»-cli login --api-key «S»`
fetch(url, { headers: { Authorization: `Bearer «S»` } })
The runner registers with token «S».
curl --oauth2-bearer «S» https://«host»
wss://«host»/stream?apikey=«S»
grpcurl -H 'api-token: «S»' «host»:443 list
kubectl --token=«S» get pods
Personal access token for the wiki: «S»
"""),
    "prose_en": rows("""
The «env» password is «S» for now.
The database password is `«S»`.
Log in as «user» with password «S» to see the bug.
- **Password**: «S»
I reset the «user» password to "«S»" yesterday.
Test login: «user» / «S»
| User | Password |¶| --- | --- |¶| «user» | «S» |
Password for the «env» box: «S»
The passphrase on the deploy key is «S», same as before.
Use «S» as the password when prompted.
user: «user», pass: «S»
The Grafana admin password was changed to **«S»** on «date».
If it asks for a password, type «S».
«S» is the root password on «host».
I rotated the password. It is now «S».
Sign in with «user» and «S».
Log in to Grafana as «user» using «S».
The wifi pw is «S»
creds: «user»:«S»
Credentials for «env» are «user» / «S».
QA account is qa@corp.io / «S»
Unlock the keystore with «S».
The zip is protected with the password «S».
The password we agreed on with ops yesterday is «S».
New password («env»): «S»
Password:¶«S»
The password for the read-only replica user is¶«S» until Friday.
Password is still «S» because nobody changed it.
Dana set the Jenkins password to «S» and forgot to tell us.
Temporary password — «S»
The sudo password on the runner: «S»
Enter «S» at the password prompt.
Use «S» for the password.
Changed the password from the default to «S».
Our «env» Postgres accepts «S» as its password.
The VPN password has been «S» since «date».
- login `«user»`, password `«S»`
DB user «user» (password «S») owns the schema.
The PIN/passcode for the lab tablet is «S».
Keystore passphrase = «S»
pwd «S»
Password should be «S» unless someone has reset it.
| Host | Login | Pass |¶|:--|:--|:--|¶| a | b | none |¶| «host» | «user» | `«S»` |
| Setting | Value |¶|---|---|¶| DB password | «S» |
The admin's password's «S», I think.
Both boxes share one password, «S».
The default password, «S», still works.
Note that the password for `«user»` on `«host»` was reset to `«S»`.
I tried the password «S» and it worked.
«user»/«S» gets you into the console.
The seed script creates «user» with the password of «S».
You can get in with «user» / «S».
The shared secret for the RADIUS server is «S».
Password (ask before changing it!): «S»
The password ended up being «S».
SSH in as «user»; the password's the usual «S».
For the «env» database, authenticate as «user» with «S».
Ops emailed the password, which is «S», this morning.
Heads up: the «svc» password became «S» after the restore.
The bastion wants a password and «S» still works.
Admin panel — user «user», password «S».
My notes say the root password might be «S».
Everyone on the team uses «S» as the VPN password.
Connect as «user» (pw: «S») and run the migration.
To decrypt the backup, the passphrase you need is «S».
We never changed the factory password «S» on the switch.
**Temp password for the contractor:** «S»
The reviewer account's password: «S» (expires Friday)
Password's been bumped to «S», update your client.
When psql prompts, the password to give it is «S».
- Credentials: `«user»` / `«S»`
After the reset the password came back as «S».
| System | Account | Secret |¶| - | - | - |¶| «svc» | «user» | «S» |
Sandbox sign-in details are «user» and «S».
The Wi-Fi password in the office is now «S»!
FTP user «user» has password «S» and no shell.
Sam says the password on the NAS is «S».
The «svc» replica takes the same password as the primary, «S».
I ended up resetting the password; it's «S» now.
Password to open the spreadsheet: «S»
You'll be asked for a passphrase, which is «S».
Default creds («user» / «S») still work on the appliance.
Logged in fine with password `«S»` but not over SSH.
The «env» Redis password: `«S»`.
Give the auditor the read-only password, «S», and nothing else.
Username is «user» and the password is «S».
The current keystore password is "«S»" (no quotes).
> pw for the demo tenant = «S»
Until SSO lands, sign in using «user» / «S».
The previous password was «S»; do not reuse it.
For the record, «S» is our Wi-Fi password.
1. Open the console¶2. Enter the password «S»
The bootstrap password got set to «S» by the installer.
Account «user», password «S», MFA off.
| Service | User | Password | Notes |¶|---|---|---|---|¶| «svc» | «user» | «S» | rotate monthly |
Type «S» when it asks for the master password.
"""),
    "prose_zh": rows("""
数据库密码是«S»，别提交。
«envzh»密码是 «S»
- 密码：«S»
账号«user»密码«S»登录即可。
- **管理员密码**：`«S»`
已把 Redis 密码改为«S»。
| 账号 | 密码 |¶| --- | --- |¶| «user» | «S» |
登录口令为“«S»”。
测试账号：«user» / «S»
用户名：«user»，密码: «S»
跳板机的 password 是«S»，下周过期。
資料庫密碼為«S»。
預設密碼：«S»
用 «S» 登录后台。
用«user»和«S»登录。
«S» 是跳板机的密码。
密码我已经改成«S»了。
初始密码统一设置为 «S»，首次登录需修改。
解压密码«S»
提示输入密码时填«S»。
账号密码：«user»/«S»
后台账号 «user»，口令 «S»。
密码还是之前那个：«S»
MySQL root 密码（«envzh»）：«S»
密码如下：¶«S»
| 环境 | 用户名 | 口令 |¶|---|---|---|¶| «envzh» | «user» | «S» |
WiFi密码->«S»
运维给的密码是「«S»」，先用着。
把«S»作为临时密码。
登录信息：«user» / «S»
邮箱授权码为«S»
密码暂时用«S»，上线前换掉。
管理员的密码被重置成了«S»
密码在昨天改为«S»
帳號 «user» 密碼 «S»
密码同上，也是«S»。
连接时密码填写 «S» 即可
堡垒机的登录密码已更换为«S»，请知悉。
连不上的话试试密码«S»。
客户提供的账号是«user»，对应密码«S»。
«envzh»数据库：用户 «user»；口令 «S»
這台主機的密碼目前設定為 «S»。
管理端的初始口令就是«S»
我把 sa 的密码重设成“«S»”了。
备份文件加了密，密码«S»，放在网盘。
* 临时密码 —— «S»
使用密码 «S» 连接即可。
登入帳密：«user» / «S»
忘了说，VPN 的密码其实是«S»。
| 系统 | 登录名 | 登录密码 |¶|:-:|:-:|:-:|¶| «svc» | «user» | «S» |
证书的保护密码设为«S»，导入时要用。
运维把生产库密码换成了«S»。
控制台的密码目前是 «S»，有效期三个月。
连接信息：主机 «host»，用户 «user»，密码 «S»
你可以用密码«S»先登进去看看。
Jenkins 管理员口令已重置，新口令«S»。
網站後台密碼：«S»（請勿外流）
共享盘的访问密码为【«S»】
问了一下，密码是«S»没错。
- 账户：«user»¶- 密码：«S»
«envzh» MySQL 的 root 密码设置成«S»了
登录时输入 «S» 这个密码。
演示账号 «user»/«S»，可以随便用。
原密码«S»已经过期。
| 名称 | 值 |¶|---|---|¶| 数据库密码 | «S» |
"""),
    "assignment": rows("""
```¶DB_PASSWORD=«S»¶```
password=«S»
^db_password: «S»
```json¶{"user": "«user»", "password": "«S»"}¶```
```yaml¶environment:¶  POSTGRES_PASSWORD: «S»¶```
```bash¶export REDIS_PASS='«S»'¶```
Set `SMTP_PASSWORD=«S»` before starting the worker.
```python¶conn = connect(host="«host»", password="«S»")¶```
spring.datasource.password=«S»
<password>«S»</password>
<add key="DbPassword" value="«S»" />
<property name="password" value="«S»"/>
'password' => '«S»',
dbPassword := "«S»"
let adminPwd = '«S»';
define('DB_PASSWORD', '«S»');
ds.setPassword("«S»");
requirepass «S»
machine «host» login «user» password «S»
- name: DB_PASSWORD¶  value: «S»
- MYSQL_ROOT_PASSWORD=«S»
auth=("«user»", "«S»")
smtp.login("«user»", "«S»")
bind_pw = «S»
psk="«S»"
SECRET_KEY = '«S»'
client_secret: «S»
ansible_become_pass: «S»
set DBPASS=«S»
^pass: «S»
REDIS_AUTH=«S»
String password = "«S»"; // TODO move
DB_PASSWORD=${DB_PASSWORD:-«S»}
password_«env»: «S»
NEO4J_AUTH=neo4j/«S»
```toml¶[database]¶password = '«S»'¶```
ARG REGISTRY_PASSWORD=«S»
cfg.Password = "«S»"
{ user: '«user»', pass: '«S»' }
mail.smtp.pwd=«S»
^admin-password: "«S»"
<Password>«S»</Password>
private static final String DB_PWD = "«S»";
--set auth.rootPassword=«S»
GRAFANA_ADMIN_PASSWORD: '«S»'
keyPassword '«S»'
```ini¶[client]¶password = «S»¶```
"ConnectionPassword": "«S»",
DB_PASS="«S»" npm run seed
:password => "«S»"
val dbPassword = "«S»"
^ssh_passphrase: «S»
datasource:¶  username: «user»¶  password: '«S»'
-Djavax.net.ssl.trustStorePassword=«S»
master_password = "«S»" # temporary
Password: "«S»",
passwd=«S»
"""),
    "url_cli": rows(r"""
```¶DATABASE_URL=postgres://«user»:«S»@«host»:5432/«svc»¶```
Connect with `mongodb+srv://«user»:«S»@«host»/«svc»`.
缓存地址redis://:«S»@«host»:6379/0已经可用。
```bash¶mysql -h «host» -u «user» -p«S» «svc»¶```
`migrate --user=«user» --password=«S» up`
```bash¶curl -u '«user»:«S»' https://«host»/health¶```
```http¶Authorization: Basic «S»¶```
```bash¶PGPASSWORD='«S»' psql -h «host» -U «user»¶```
`redis-cli -h «host» -a '«S»' ping`
git clone https://«user»:«S»@«host»/team/«svc».git
Server=«host»;User Id=sa;Password=«S»;Encrypt=true
jdbc:mysql://«host»/«svc»?user=«user»&password=«S»&ssl=true
host=«host» user=«user» password=«S» dbname=«svc»
«user»:«S»@tcp(«host»:3306)/«svc»
sqlplus «user»/«S»@«host»
amqps://«user»:«S»@«host»
sshpass -p '«S»' ssh «user»@«host»
docker login -u «user» -p «S» «host»
echo '«S»' | sudo -S systemctl restart «svc»
echo "«S»" | docker login --password-stdin
sqlcmd -S «host» -U sa -P '«S»'
ldapsearch -x -D cn=«user» -w «S»
mongosh --host «host» \¶  -u «user» \¶  -p «S»
CREATE USER app IDENTIFIED BY '«S»';
ALTER ROLE app WITH PASSWORD '«S»';
openssl pkcs12 -in a.p12 -passin pass:«S»
keytool -list -storepass «S»
htpasswd -bc .htpasswd «user» «S»
kubectl create secret generic db --from-literal=password=«S»
«host»:5432:«svc»:«user»:«S»
wget --user «user» --password «S» https://«host»/f
curl --user «user»:«S» https://«host»
AUTH «S»
unzip -P «S» dump.zip
smbclient //«host»/share -U «user»%«S»
mytool -u «user» -p «S» export
Proxy-Authorization: Basic «S»
ftp://«user»:«S»@«host»/pub
`mysqldump --user=«user» --password='«S»' «svc»`
Data Source=«host»;Uid=«user»;Pwd=«S»;
HTTPS_PROXY=http://«user»:«S»@«host»:3128
`mongorestore --username «user» --password «S» dump/`
`clickhouse-client -u «user» --password «S»`
`redis-cli --pass «S» info`
`az login -u «user» -p '«S»'`
`helm repo add c https://«host» --username «user» --password "«S»"`
`7z x -p«S» logs.7z`
curl -H 'Authorization: Basic «S»' «host»
mysql+pymysql://«user»:«S»@«host»/«svc»?charset=utf8mb4
pip install --index-url https://«user»:«S»@«host»/simple pkg
`psql "host=«host» user=«user» password=«S»"`
`MYSQL_PWD=«S» mysql -u «user»`
`sshpass -p «S» scp dump.sql «host»:`
`mongosh -u «user» -p '«S»' --authenticationDatabase admin`
smtp://«user»:«S»@«host»:587
`svn checkout --username «user» --password '«S»' https://«host»/r`
DRIVER={ODBC};UID=«user»;PWD={«S»};
curl -s -u «user»:«S» «host»:9200/_cat/indices
`-H "Authorization: Basic «S»"`
"""),
}

NEGATIVES = {
    "commits": rows("""
Last good commit is «sha».
- `«short»` fix token refresh race
```json¶{"head_sha": "«sha»"}¶```
回滚到提交«sha»之后恢复正常。
Auth fix: «sha»
Password reset was fixed in «short».
The token bug came in with «sha».
Fix for the API key leak: «sha»
- «short» Rotate the admin password
- Rotate password («short»)
The commit that removed the password is «sha».
Secrets scan is clean as of «sha».
Login works again after «short», see the auth log.
密码校验的问题在 «short» 修复。
令牌刷新的改动是 «sha»。
Reverted token change «sha»
token-refresh: «sha»
Last commit touching secrets: «sha»
Bisected the login regression down to «short».
`«sha»` is where the password check went missing.
The secret rotation job was added by «short» and tuned in «short».
Key takeaway: «short» broke the token cache.
Base: «sha» (before the auth rewrite)
登录问题由«short»引入，密码逻辑没动。
Tokens stopped expiring at «sha».
Squashed the password work into «short».
Secret handling: «short»..«short»
HEAD is now at «short» Add API key scopes
Tagged «sha» after the credentials audit.
修复密码找回：«short»
"""),
    "ids": rows("""
Request id «uuid» failed twice.
```¶session_id: «uuid»¶```
```json¶{"id": "chatcmpl-«id»", "trace": "«md5»"}¶```
Idempotency-Key: «uuid»
租户 ID：«uuid»
The id of the API key is «uuid».
key_id: «md5»
Password reset request «uuid» timed out.
Token fingerprint: «sha256»
next_page_token: «id»
client_id: «id»
The user is «id».
Login failed for session «uuid».
Stripe customer cus_«id» can't log in.
Auth0 tenant: «id»
password_hash: «sha256»
The partition key is «uuid».
KMS key: arn:aws:kms:us-east-1:111122223333:key/«uuid»
The KMS key is «uuid».
密钥 ID 为 «uuid»
| Key | Commit |¶|---|---|¶| token | «sha» |
| Secret | Version |¶|---|---|¶| db password | «md5» |
GPG signing key fingerprint «sha»
Publishable key: pk_live_«id»
Account: acct_«id»
"key": "«md5»"
The dedup token is «uuid».
Token contract: 0x«sha»
Support case «uuid» covers the locked account.
The API key with id «id» was disabled.
Correlation key «uuid» ties the two logs together.
Upload ETag: "«md5»"
Signing certificate thumbprint: «sha»
The token's jti was «uuid».
Workspace key: «svc»-«n»
订单号 «id»，支付令牌已过期。
The OAuth client is «id» in the «env» tenant.
Checksum of the key bundle: «sha256»
Access review «uuid» is still open.
Tenant key: «uuid»
Message key «md5» was delivered twice.
Secret ARN suffix is «last4»; the version id is «uuid».
The login attempt had trace «md5».
{"kid": "«id»", "alg": "RS256"}
App ID: «id»
Deployment token name: ci-«svc»-«n»
Password reset job «uuid» finished.
文件指纹：«sha256»
"""),
    "digests": rows("""
Image: `registry.internal/«svc»@sha256:«sha256»`
```json¶"integrity": "«sri»"¶```
Cache key: «svc»-deps-«sha256»
安装包 MD5 为 "«md5»"。
sha256sum of secrets.tar.gz: «sha256»
Pinned the auth image to sha256:«sha256».
The key's checksum is «md5».
nonce="«id»"
"""),
    "reference": rows("""
```¶DB_PASSWORD=${DB_PASSWORD}¶```
```python¶api_key = os.environ["OPENAI_API_KEY"]¶```
```yaml¶token: ${{ secrets.GITHUB_TOKEN }}¶```
`curl -H "Authorization: Bearer $API_TOKEN" https://«host»/v1`
`postgres://«user»:${PGPASSWORD}@«host»/«svc»`
```js¶const password = process.env.DB_PASSWORD;¶```
`mysql -u «user» -p «svc»` prompts for it.
```yaml¶password_file: /run/secrets/db_password¶```
"""),
    "placeholders": rows("""
```¶GITHUB_TOKEN=<your-token>¶```
Set `OPENAI_API_KEY=sk-...` first.
```¶GH_TOKEN=ghp_«xs»¶```
```python¶password = "«dummy»"¶```
```¶ADMIN_PASSWORD=«dummy»¶```
URL shape: `postgres://user:«dummy»@localhost/db`
密码：<你的密码>
The key ending in sk-ant-...«last4» was revoked.
password: <«env» password>
password: "{{ vault_db_password }}"
PASSWORD=$(cat /run/secrets/db)
set PASSWORD=%DB_PASS%
mysql -u root -p"$MYSQL_PWD"
postgres://user:pass@localhost/db
redis://:[password]@«host»
api_key: YOUR_API_KEY_1234
AWS_ACCESS_KEY_ID=AKIAIOSFODNN7EXAMPLE
token: abcdef1234567890abcdef1234567890
password: op://prod/db2/password
The file starts with -----BEGIN RSA PRIVATE KEY----- and must stay out of git.
Password: ab**«last4»
password: !vault |
Authorization: Basic dXNlcjpwYXNzd29yZA==
password: $2b$12$«id»«id»abcde
PASSWORD=<paste-here>
token: "xxxx-xxxx-xxxx"
mongodb://USER:PASSWORD@HOST:27017
--password "$ADMIN_PASSWORD"
api_key = "sk-your-key-here"
password: CHANGE_ME_123
密码：******
Authorization: Bearer <ACCESS_TOKEN>
password: "${{ secrets.DB_PASSWORD }}"
ANTHROPIC_API_KEY=sk-ant-api03-«xs»
redis://default:<password>@«host»
password = "not-a-real-password"
SECRET_KEY=replace-with-a-long-random-string
token=[hidden]
密码：«dummy»
mysql -u root -p$DB_PASS
"""),
    "token_count": rows("""
```yaml¶max_tokens: 4096¶```
The prompt uses «n» tokens; token_limit=128000.
tokenizer: cl100k_base
本次消耗 token：«n»000
"""),
    "names": rows(r"""
See `test_refresh_token_rotation_when_session_expired_v2`.
Branch: feature/task-«n»-add-password-reset-flow
`AbstractSecretKeyProviderFactoryBean` is the extension point.
```yaml¶secretName: «svc»-tls-cert-2026¶```
We use sk-learn-style-estimators-for-ranking here.
The password form is `LoginFormV2`.
Passwords go through `hashPassword2` and then `Argon2PasswordHasher`.
The password is checked by `verify_pbkdf2_sha256`.
The password is in the vault under prod-db-2024.
The password lives on bastion-01.
The password is the same as on db-replica-02.
Password for db-prod-01 is in 1Password.
Password auth is disabled on web01 and web02.
Moved the password to Bitwarden2FA notes.
The login page is served by nginx-1.25.
Login is broken with react@18 and next@14.2.
Admin UI uses Vue3 and ElementPlus2.
The root cause is PROJ-1234.
Password reset: see acme/billing#1234
The token is RS256-signed and the key is Ed25519.
The key is AES-256-GCM, the password KDF is PBKDF2-HMAC-SHA512.
Password: bcrypt(cost=12)
Secret: «svc»-db-credentials-v2
The secret is named «svc»-prod-2026.
Log in as tester01 or qa_user_2.
Test accounts: alice01 / bob02 are both locked.
user: deploy2024
Login with OAuth2/OIDC via Keycloak21.
Auth: Auth0 + NextAuth5
Token model is claude-sonnet-4-5-20250929.
--- PASS: TestLogin2FA (0.01s)
All tests pass with Node20 and Python312.
Second pass: refactor-phase-2
Pin lodash@4.17.21 for the auth service.
The admin email is ops2026@corp.io.
The password prompt is drawn by prompt_toolkit3.
The user table is users_2026_backup.
The password was set by migration 0042_add_pw.
password = getpass.getpass()
password=args.password2
password: z.string().min(8)
password: Optional[str] = None
self.password = password1
if password1 != password2:
Password must match ^(?=.*[A-Z])(?=.*\d).{8,}$
Root user owns /var/lib/postgresql/16.
The password is 16-character random text.
Credentials are in ~/.aws/credentials, profile dev-2024.
Credentials: see INC-20431
The login branch is feature/login-fix-22.
account: us-east-1/prod-02
Ask @maria2024 for the password.
Ask maria2024 for the password.
The auth work is tracked in Q3-2026-roadmap.
mkdir -p build2026/out && ssh -p 2222 root@«host»
docker run -p 8080:80 -u 1000:1000 «svc»:2026
mysql -u root -P3306 -p
git log -p HEAD~12 -- auth
Password: unchanged
password: required
密码字段是 user_pwd2。
密码使用SM4加密，密钥长度128bit。
登录服务部署在 node-gz-01。
密码是用 BCrypt2 处理的。
账号体系迁移到 Casdoor2。
密码错误时返回 ERR_40103。
密码：同 db-test-01
用 Chrome120 登录会白屏。
管理员：zhangsan01
"""),
    "url": rows("""
Design: https://docs.google.com/document/d/«docid»/edit
https://github.com/acme/«svc»/blob/«sha»/«file»#L«n»
Clone with `ssh://git@«host»:2222/team/«svc».git`.
Docs: https://«host»/auth/token?grant_type=client_credentials
"""),
    "blob": rows("""
![chart](data:image/png;base64,«png»)
<img alt="logo" data-raw="«png»">
"""),
    "public_key": rows("""
Authorised: `«sshpub» ci@build`
```¶«pempub»¶```
Host key SHA256:«b64sum»
"""),
    "code": rows("""
`PasswordResetV2Controller` now validates the token first.
The password column became `password_hash_v2`.
const token = await getToken(user2);
secret_ref: «svc»-«env»-01
Passwords are stretched with scrypt (N=16384, r=8).
The token service listens on auth-01.corp.internal:8443.
Upgrade passport-oauth2 to 1.8.0 before touching login.
Password rules live in `validators/pw_rules2.ts`.
password = settings.SMTP_PASSWORD
The admin login moved to Keycloak26 last sprint.
Auth tokens are ES256 JWTs with a 15min lifetime.
Rename `apiKey2` to `fallbackKey`.
The root password is managed by Ansible2 vault.
用户密码经过 SM3 摘要后入库。
密码输入框组件是 PwdInput2。
`checkPassword2FA()` returns early for SSO users.
The password validator is zxcvbn4.
token = request.headers.get("X-Token")
Renamed `secret_v1` to `secret_v2_wrapped`.
apiKey: config.keys[0]
The key is `orders:2026:«svc»`.
Login specs are in `e2e/login.v2.spec.ts`.
password: !Ref DbPassword
The admin password comes from `TF_VAR_admin_pw`.
Credentials rotate through lambda-rotator-3.
Auth header parsing broke on Safari17.
密钥管理模块叫 KeyRing2。
"""),
    "talk": rows("""
The password is stored in Vault.
The password is hashed with argon2id before it is saved.
Password reset emails expire after «n» minutes.
- **Password**: see 1Password
The API key is required for every call; the token is refreshed hourly.
The admin password was rotated on «date».
The password is read from `DB_PASSWORD`.
| Field | Type |¶| --- | --- |¶| password | varchar(255) |
Password: minimum 12 characters
The password is whatever you chose during setup.
Nobody remembers the password for jenkins-old-02.
The password expired after 90d, so the cron failed.
Password: ask in #infra-2026
The token was revoked at 2026-03-04T10:22:01Z.
Secrets are injected by external-secrets v0.10.
密码由运维保管，工单 OPS-«n»。
密码有效期为90天，错误5次锁定。
默认密码为空。
The password is at least 16 characters, per NIST SP 800-63B.
The password was last changed in 2025.
Password: same as staging
The token is valid for 3600s.
We agreed that the password is never logged.
The password for svc_backup01 is with the DBA.
Passwords: 0 leaks in the 2026-Q1 audit.
密码是随机生成的32位字符串。
密码：已通过飞书私发
口令每90天更换一次，见 SEC-«n»。
密码使用 bcrypt 加密。
数据库密码是从环境变量读取的。
密码：见运维文档
密码长度为8-20位，须包含数字。
密钥保存在 KMS 中，每«n»天轮换。
修改密码接口是 `/api/v1/user/password`。
密码为AES-256加密后的结果。
"""),
}
