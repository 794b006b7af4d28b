import { describe, expect, it } from 'vitest';
import { redactSecrets } from '../../../src/core/workspace/secrets';

// Put together at run time, so that no scanner takes this file for a leak.
const random = (length) => 'q7Zr2Kd9Wm4Tb8Xc3Vn6'.repeat(10).slice(0, length);
const shown = async (text, path) => (await redactSecrets(text, path)).text.replace(/\[REDACTED [^\]]+\]/g, '§');

/** Each `§` is filled with `value`, and just that must be hidden, with either line end. */
const hides = (value, rows) =>
  it.each(rows)('in %s, hides just the values in %j', async (path, form) => {
    for (const saved of [form, `${form}\n`.replaceAll('\n', '\r\n')])
      expect(
        await shown(
          saved.replaceAll('§', () => value),
          path,
        ),
      ).toBe(saved);
  });
const leaves = (rows) =>
  it.each(rows)('in %s, leaves %j', async (path, text) => expect(await shown(text, path)).toBe(text));

describe('a table', () => {
  hides('winterberry', [
    ['users.csv', 'name,password,city\nfirst,§,Lyon\nsecond,,Oslo\n\nthird,§,Rome\nfourth,§'],
    ['users.csv', '\ufeff"Password";"Note"\n"§";"a;b"\n§;"two\nlines"\n"§";c'],
    ['users.csv', 'note,password\n"a, ""b""",§'],
    ['users.csv', '2024,E-mail*,Password,\na,b,§,\nstray\nc,d,§,'],
    ['users.csv', 'Accounts in May,,\n,,\nname,password,city\nfirst,§,Lyon'],
    ['users.csv', 'Person,,Login,\nname,city,user,password\nfirst,Lyon,one,§'],
    ['users.tsv', 'name\tdb_password\nfirst\t§'],
    [undefined, '$ cat users.csv\nname,password\nfirst,§\n$ ls\na,b'],
    [undefined, ' id | password\n----+----------\n  1 | §\n  2 | §\n(2 rows)'],
    [undefined, ' password\n----------\n §\n\nafterwards'],
    [undefined, '+----+----------+\n| id | password |\n+----+----------+\n|  1 | § |\n+----+----------+'],
    [undefined, 'id|password\n1|§'],
    [undefined, 'users.csv:1:name,password\nusers.csv:7:first,§'],
  ]);
  hides(`${random(20)}/+${random(18)}`, [
    ['keys.csv', 'User name,Access key ID,Secret access key,Console login link\nci,none,§,https://a.example/console'],
    ['a.md', '| Service | API key |\n| --- | --- |\n| maps | `§` |\n| mail | § |'],
    [undefined, 'NAME   TOKEN      AGE\nci     §   3d\nold    <none>     9d'],
    ['a.csv', 'password\n§\n§'],
    ['a.csv', 'name,value\nDB_PASSWORD,§\n"api_key","§"\nregion,west2024'],
    ['a.csv', 'user,salt\nfirst,§'],
  ]);
  leaves([
    ['words.csv', 'id,en,fr\nlogin,Login,Connexion\npassword,Password,Passe\nusername,Username,Identifiant'],
    ['words.csv', 'id,en,fr\n,,\npassword,Password,Passe\nusername,Username,Identifiant'],
    ['report.csv', 'user,password_enabled,password_last_used\nci,true,2024-03-01T10:22:31+00:00'],
    ['usage.csv', 'model,tokens,token\nlarge,123456,hello'],
    ['a.md', '| Method | Password |\n| --- | --- |\n| ssh | supported |'],
    ['a.md', '| Name | Type |\n| --- | --- |\n| password | string |\n| retries3 | number |'],
    [undefined, 'NAME   SECRET       AGE\nweb    tls-cert-2   3d'],
    [undefined, '  user, password, host,\n  timeout, retries, port,'],
  ]);
});

describe('a Kubernetes Secret', () => {
  const json = '{"data":{"url":"§"},"kind":"Secret"}';
  hides('d2ludGVy', [
    [
      'a.yaml',
      'apiVersion: v1\nkind: Secret\nmetadata:\n  name: shop\ndata:\n  url: §\n  # why\n  tls.crt: "§" # old\ntype: Opaque',
    ],
    ['a.yaml', 'data:\n  url: §\nkind: Secret\n---\nkind: ConfigMap\ndata:\n  url: bG9jYWw='],
    ['a.yaml', 'kind: Secret\nstringData:\n  app.conf: |\n    §\n  other: §'],
    ['a.yaml', 'kind: Secret\ndata:\n  url:\n    §'],
    ['a.yaml', 'kind: Secret\ndata: { url: §, b: "§" }'],
    ['a.yaml', 'kind: Secret\ndata:\n{{- if .Values.on }}\n  url: §\n  b: {{ .Values.b | b64enc }}\n{{- end }}'],
    [
      undefined,
      'items:\n- data:\n    url: §\n  kind: Secret\n- data:\n    url: bG9jYWw=\n  kind: ConfigMap\nkind: List',
    ],
    ['a.json', '{\n  "kind": "Secret",\n  "metadata": { "name": "shop" },\n  "data": {\n    "url": "§"\n  }\n}'],
    [undefined, `metadata:\n  annotations:\n    last-applied-configuration: |\n      ${json}`],
    ['a.json', JSON.stringify({ annotations: { applied: json } })],
    [undefined, '     1\tkind: Secret\n     2\tdata:\n     3\t  url: §'],
    [undefined, '--- a/s.yaml\n+++ b/s.yaml\n@@ -1,3 +1,3 @@\n kind: Secret\n data:\n-  url: §\n+  url: §'],
  ]);
  leaves([['a.yaml', 'kind: SecretStore\nspec:\n  ref:\n    kind: Secret\ndata:\n  url: somewhere']]);
});

describe('a name that stands apart', () => {
  hides('winterberry', [
    ['a.yml', 'passwords:\n  first: §\n  algorithm: bcrypt\nafter: words'],
    ['a.json', '{"passwords": ["§", "§"], "after": ["words"]}'],
    ['a.yml', 'env:\n  - value: §\n    name: DB_PASSWORD\n  - value: words\n    name: MODE'],
    ['a.xml', '<add value="words"/><add\n  value="§"\n  name="db.password"/>'],
    ['a.yml', 'cookie_salt: §'],
    ['a.env', `${'pass1 '.repeat(20)}password=§`],
  ]);
  hides(random(24), [['a.py', 'API_KEYS = {"maps": "§", "mail": "§", "other": name2}']]);
  hides(' k<9|Z+{a}t~7 R-e`2;Qx^[w]%s/8@L:v!3#Np$(4=Jd&u*0?Hy,c>5_Bf.mG6', [
    ['wp-config.php', "define( 'NONCE_SALT', '§' );\ndefine( 'LOGGED_IN_KEY', '§' );"],
  ]);
  leaves([['compose.yml', 'secrets:\n  - db_password\n  - tls-cert-2']]);
});

describe('a line that output quotes', () => {
  hides('winter', [
    [undefined, 'config/db.yml:3:  password: §\nconfig/my app.ini:12:password = §'],
    [undefined, 'config/db.yml:  password: §\n./.env.local:db_password=§'],
    [undefined, 'db-1-a.yml-2-password: §\ndb-1-a.yml:3:user: app\n--\ndb-1-a.yml-9-password: §'],
    [undefined, 'db.yml:- name: DB_PASSWORD\ndb.yml-  value: §'],
    [undefined, 'config/db.yml-4-password: §'],
    [undefined, 'C:\\shop\\db.yml:3:5:password: §'],
    [undefined, 'origin/main:config/db.yml:3:password: §\nHEAD~1:db.ini:password = §'],
    [undefined, 'config/db.yml\n3:password: §\n--\n9-password: §\n\ndb.py\n1:password = winter'],
    [undefined, '==> db.yml <==\nuser: app\n\npassword: §\n\n==> db.py <==\npassword = winter'],
    [undefined, 'diff --git a/db.yml b/db.yml\n--- a/db.yml\n+++ b/db.yml\n@@ -1 +1 @@\n-password: §\n+password: §'],
  ]);
  hides('winterberry', [
    [undefined, '     1\tuser: app\n     2\tpassword: §'],
    [undefined, '2:password: §'],
  ]);
  hides(random(64), [[undefined, 'k.txt:1:-----BEGIN RSA PRIVATE KEY-----\nk.txt-2-§\nk.txt-3-§']]);
  hides('hunter22', [
    [undefined, 'main.go:12: connecting with password=§'],
    [undefined, 'db.py:3:password = "§"\ndb.py:4:# password: §'],
  ]);
  leaves([
    [undefined, 'db.py:3:    password = password1\ndb.py:4:    token = first2024'],
    [undefined, 'locales/fi.json:3:  "password": "Tunnussana"'],
  ]);
});

describe('code', () => {
  leaves([
    ['a.py', 'request_csrf_token = request.POST.get("csrfmiddlewaretoken", "")'],
    ['a.py', 'CSRF_TOKEN_FIELD = "csrfmiddlewaretoken"\ntoken = headers.get("x-amz-sgnd-hdr2")'],
    [
      'a.ts',
      `const at = { password: 'input[name="pw1"]', newPassword: '#id_new_pw2', secret: '.otp-box', pwd: '#login' };`,
    ],
    ['a.ts', 'const secret = "projects/123456789012/secrets/db-pw/versions/3";'],
    ['a.ts', 'findEnvironment(root.apiKey, "my-feature"); select("apiKey", "pkApiKey");'],
    ['a.ts', 'const tokenMaker = customAlphabet("123456789abcdefghijkmnopqrstuvwxyz", 40);'],
    ['a.html', '<style>\n.password:focus-within,\n.secret:nth-child(2) > a,\n[type="password"]:not(.a1) {}\n</style>'],
    ['a.go', 'Expect(data).To(HaveKey("e2e-crd-find-one")); names("createPkApiKeyForEnv", "createPkApiKeyForEnv")'],
    ['a.go', 'body := "{\\"access_key\\":\\"access_key\\",\\"a\\":1}"'],
    ['a.py', 'password = r"^[A-Za-z0-9]{8,}$"\ntoken = "%HOMEPATH%\\\\"'],
    ['a.yml', 'url: "db://{{ .user }}:{{ .password }}@db2:5432"\nPushSecret: api/push.md'],
    ['a.yml', '- secretKey: db-host\n  remoteRef:\n    key: shop/db'],
    ['a.tf', 'from = "arn:aws:secretsmanager:eu-west-1:123:secret:db-Xq7ZrK"\npassword = "#passwordInput1"'],
    ['a.yml', 'secret: prod/shop/postgres\npassword: secret/data/shop#db\napi_key: kv/maps-key'],
  ]);
  hides('a2\\",\\"b2', [['a.go', 'password := "§"']]);
  hides('#Summer2024', [['a.ts', 'const password = "§";']]);
});
