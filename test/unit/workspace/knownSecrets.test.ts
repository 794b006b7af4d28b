import fc from 'fast-check';
import { expect, it } from 'vitest';
import { KnownSecrets } from '../../../src/core/workspace/knownSecrets';
import { gateForModel } from '../../../src/core/workspace/release';
import { hideKnownSecrets } from '../../../src/core/workspace/secrets';
import { uncoversSecret } from '../../../src/core/workspace/uncoversSecret';
import { memoryGate } from '../support/memoryWorkspace';

const VALUE = 'q7Lw2ZkV9xRb4NcT8mYd3FhJ';
const hidden = (values, text) =>
  hideKnownSecrets(text, new KnownSecrets(values.map((value) => ({ value, kind: 'secret' })))).text.replaceAll(
    '[REDACTED secret]',
    '#',
  );

it.each([
  [VALUE, `a${VALUE}b ${VALUE}`, 'a#b #'],
  [VALUE, `'${VALUE.slice(0, 14)}...${VALUE.slice(-12)}' ${VALUE.slice(0, 8)}`, `'#...#' ${VALUE.slice(0, 8)}`],
  ['hunter2!x', 'hunter2!x, hunter2%21x', '#, hunter2%21x'],
  ['p@ss/w0rd9', 'db://u:p%40ss%2Fw0rd9@host', 'db://u:#@host'],
  ['Tr0ub"4dor', '{"note":"Tr0ub\\"4dor"}', '{"note":"#"}'],
  ['winter24', 'winter24 winter245', '# winter245'],
  ['correct horse battery', 'said correct horse battery, correct horse', 'said #, correct horse'],
  ['postgres', 'postgres', 'postgres'],
  ['localhost', 'localhost', 'localhost'],
  ['5432', 'port 5432', 'port 5432'],
  ['password1', 'form.password1', 'form.password1'],
])('knowing %s, %s is sent as %s', (value, text, expected) => expect(hidden([value], text)).toBe(expected));

it('every value is hidden, however many begin and end alike', () => {
  const middles = fc.uniqueArray(fc.stringMatching(/^[B-DF-H]{2}\d[b-df-h]{2}\d[J-N]\d$/), {
    maxLength: 60,
    size: 'max',
  });
  fc.assert(
    fc.property(middles, (some) => {
      const values = some.map((middle) => `sk-live-${middle}-signed==`);
      expect(hidden(values, values.join(' '))).toBe(values.map(() => '#').join(' '));
    }),
  );
});

const logWith = async (files, policy = {}) =>
  (
    await gateForModel(memoryGate({ ...files, 'logs/a.log': `on localhost: ${VALUE}` }, policy)).read(
      '/project/logs/a.log',
    )
  ).text;

it.each([
  ['.env', `HOST=localhost\nTOKEN=${VALUE}`],
  ['apps/api/.env.local', `export STRIPE="${VALUE}" # live\r\n`],
  ['.env', `DATABASE_URL=postgres://app:${VALUE}@localhost/app`],
  ['.env', `  # OLD=${VALUE} # until May`],
  ['.env', `RPC_URL=https://eth.node.test/v2/${VALUE}?chain=1`],
  ['.env', `DATABASE_URL=postgres://app:%71${VALUE.slice(1, 12)}%34${VALUE.slice(13)}@localhost/app`],
  ['.env', `SERVICE=the new one is ${VALUE}`],
  ['config/master.key', `${VALUE}\n`],
  ['.npmrc', `//registry.example/:_authToken=${VALUE}`],
  ['.netrc', `machine localhost login me password ${VALUE}`],
  ['.pgpass', `localhost:5432:app:me:${VALUE}`],
])('a value in %s is hidden elsewhere', async (name, text) =>
  expect(await logWith({ [name]: text })).toMatch(/^on localhost: \[REDACTED [\w ]+\]$/),
);

it.each([
  ['a template', { '.env.example': `TOKEN=${VALUE}` }, {}],
  ['a public name', { '.env': `NEXT_PUBLIC_SITE=${VALUE}` }, {}],
  ['a dependency', { 'node_modules/a/.env': `TOKEN=${VALUE}` }, {}],
  ['a link to another kind of file', { '.env': { link: '/home/user/notes' }, '~/notes': `TOKEN=${VALUE}` }, {}],
  [
    'a link, in Restricted Mode',
    { '.env': { link: '/main/.env' }, '/main/.env': `TOKEN=${VALUE}` },
    { restricted: true },
  ],
])('nothing is learned from %s', async (_, files, policy) => expect(await logWith(files, policy)).toContain(VALUE));

async function afterReading(name, text, other) {
  const gate = gateForModel(memoryGate({ [name]: text, 'other.txt': other }));
  await gate.read(`/project/${name}`);
  return (await gate.read('/project/other.txt')).text;
}

it.each([
  ['DB_PASSWORD="Xk9#mP2$vL 8qR"', 'Xk9#mP2$vL 8qR'],
  ['MNEMONIC="gravity machine north sort system filter"', 'gravity machine north sort system filter'],
  ['API_TOKEN=blue-cat-42', 'blue-cat-42'],
  ['HEROKU=3f9a8b7c-6d5e-4f3a-8b1c-0d9e8f7a6b5c', '3f9a8b7c-6d5e-4f3a-8b1c-0d9e8f7a6b5c'],
])('with %s in .env, the value is hidden elsewhere', async (text, value) =>
  expect(await afterReading('.env', text, `said ${value} twice`)).toMatch(/^said \[REDACTED \w+\] twice$/),
);

it.each([
  ['.env', 'EMBEDDER=all-MiniLM-L6-v2', 'load("all-MiniLM-L6-v2")'],
  ['.env', 'DATE_FORMAT=YYYY-MM-DDTHH:mm:ss.SSSZ', 'format("YYYY-MM-DDTHH:mm:ss.SSSZ")'],
  ['.env', `PRICE_PRO=price_${VALUE}`, `plan("price_${VALUE}")`],
  ['.env', 'DB_USER=shop2go\nDB_PASSWORD=shop2go', 'import shop2go'],
  ['.env', 'DB_PASSWORD=12345678', 'const seed = 12345678;'],
  ['route.ts', 'export const GET = withApiKey({ apiKey: "v1/rules" });', 'import "@/api/v1/rules/validation";'],
  ['a.test.ts', 'const accessToken = "token-1";', 'id: "email-token-1"'],
  ['a.test.ts', 'const secret = "abcdefghijklmnop";', 'const letters = "abcdefghijklmnopqrstuvwxyz";'],
])('%s with %s hides nothing in %s', async (name, text, other) =>
  expect(await afterReading(name, text, other)).toBe(other),
);

it("a worktree's link to a shared .env counts", async () =>
  expect(await logWith({ '.env': { link: '/main/.env' }, '/main/.env': `TOKEN=${VALUE}` })).not.toContain(VALUE));

it.each([
  ['colours', `\x1b[32mDB_PASSWORD\x1b[0m=\x1b[33m${VALUE}\x1b(B\x1b[m`],
  ['colours that JSON spells', `{"line": "\\u001b[32mDB_PASSWORD\\u001b[0m=\\u001b[33m${VALUE}\\u001b[0m"}`],
  ['a second line that does not name it', `password = "${VALUE}"\nconnect(${VALUE})`],
])('a secret is hidden despite %s', async (_, log) => {
  const { text } = await memoryGate({ 'a.log': log }).read('/project/a.log');
  expect([text.includes(VALUE), text.includes('\x1b'), text.includes('[REDACTED')]).toEqual([false, false, true]);
});

it.each([
  ['renames its name, and adds another', `const label = "${VALUE}";\nconst token = "Hs5vJ3pXe8KgA1uW6fQz";`, true],
  ['moves it', `\n\nconst apiKey = "${VALUE}";`, false],
  ['deletes it', '', false],
])('an edit that %s', async (_, text, expected) =>
  expect(await uncoversSecret({ path: 'a.ts', text: `const apiKey = "${VALUE}";` }, { path: 'a.ts', text })).toBe(
    expected,
  ),
);
