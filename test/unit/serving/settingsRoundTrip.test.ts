import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { expect, it, vi } from 'vitest';
import { CLIENTS, serverFiles } from '../../../src/node/connect/clients';
import { planConnection } from '../../../src/node/connect/connection';
import { SettingsFile } from '../../../src/node/connect/settingsFile';
import { servedProject } from './support';

vi.setConfig({ testTimeout: 300_000 });
vi.mock('../../../src/node/connect/launcher', async (original) => ({
  ...(await original()),
  installLauncher: async () => {},
}));

const oneOf = fc.constantFrom;
const joined = (...parts) =>
  fc.tuple(...parts.map((part) => (typeof part === 'string' ? fc.constant(part) : part))).map((all) => all.join(''));
/** Some of `parts`, in any order. */
const someOf = (...parts) => fc.tuple(...parts).chain((all) => fc.shuffledSubarray(all));
const lines = (...parts) => someOf(...parts).map((all) => all.join(''));

const gap = oneOf('', '', ' ', '\n', '\n  ', '\n\t', '\n\n    ', ' // a, } "b"\n  ', '/* c\n ] */', '\n  // d\n');
const bracketed = ([open, close], ...members) =>
  fc
    .tuple(someOf(...members.map((member) => joined(gap, member, gap))), oneOf('', '', ','), gap)
    .map(([all, comma, last]) => open + all.join(',') + (all.length ? comma : '') + last + close);
const member = (key, value) => joined(`"${key}":`, oneOf('', ' ', '\n'), value);
const jsonValue = oneOf('1187654321098765431', '1.0', '1e3', '"\\u00e9 // é"', '[ ]', '{}', 'null');
const orNull = (value) => fc.oneof({ arbitrary: value, weight: 5 }, { arbitrary: oneOf('null'), weight: 1 });
const jsonServers = orNull(bracketed('{}', member('a', jsonValue), member('b', '{"command": "x"}')));
const jsonHooks = (name) =>
  bracketed(
    '{}',
    member(name, orNull(bracketed('[]', oneOf('{"hooks": [{"command": "date"}]}'), oneOf('{"command": "ls"}')))),
    member('Stop', '[]'),
  );
const json = (...members) =>
  fc.oneof(
    { weight: 8, arbitrary: joined(gap, bracketed('{}', member('n', jsonValue), ...members), gap) },
    { weight: 1, arbitrary: joined(gap, gap) },
  );

const note = oneOf('\n', '\n', ' # note\n', '\n\n', '\n# [mcp_servers.old]\n', '\t\n');
const tomlValue = oneOf(
  '1187654321098765431',
  '0x1F',
  '2026-01-01 10:00:00',
  '"a \\" # b"',
  "'c:\\'",
  '"""\n[mcp_servers.hermes-context]\n""""',
  "'''\n\n[x]'''",
  '[\n\t["a"], # ]\n]',
  '{ a = { b = 1 } }',
);
const pair = (key) => joined(key, oneOf('=', ' = ', '\t= '), tomlValue, note);
const tables = (...more) =>
  lines(joined('[tui]', note, pair('a')), joined('[[rules]]', note), joined('["a.b".\'c]\']', note), ...more);
const toml = fc.oneof(
  joined(
    lines(pair('a'), note),
    tables(joined('[mcp_servers]', note, lines(pair('c'))), joined('[ mcp_servers."b" ]', note, pair('a'))),
  ),
  joined(
    lines(pair('a'), note),
    oneOf('mcp_servers = {}', 'mcp_servers = { }', 'mcp_servers={a={b=1}}', 'mcp_servers.a.command = "x"'),
    note,
    tables(),
  ),
);

const remark = oneOf('\n', '\n', '   # note\n', '\n\n', '\n# mcp_servers:\n', '\n  # old:\n  #   command: x\n');
const yamlValue = oneOf('1187654321098765431', '0089', 'yes', "'a\tb'", '[a,   b]', '{ }', '~', '1.10', '');
const entry = (key) => joined(`${key}: `, yamlValue, remark);
const yamlServers = fc.oneof(
  joined(' ', oneOf('', '{}', '{ }', '~', 'null', '{a: {id: 0089}}', '{ a: 1, }', '{\n  a: 1\n  }'), remark),
  joined(remark, lines(entry('  a'), joined('  b: &b\n    id: 0089\n  c:\n    <<: *b', remark))),
  joined(oneOf('', ' &servers', ' !!map'), remark, '    a:\n', entry('        id')),
);
const yaml = fc.oneof(
  {
    weight: 8,
    arbitrary: joined(
      oneOf('', '', '# Mine\n', '---\n', '%YAML 1.1\n---\n'),
      lines(
        entry('n'),
        joined(oneOf('mcp_servers:', '"mcp_servers":'), yamlServers),
        joined('tools:\n- web', remark),
        joined('base: &base {a: 1}\ncopy: *base', remark),
        oneOf('text: |\n  mcp_servers:\n', 'text: |+\n  a\n\n', 'text: >-\n  a\n'),
      ),
      oneOf('', '', '', '...\n'),
    ),
  },
  { weight: 1, arbitrary: joined(oneOf('{}', '{n: 0089}', '{"mcp_servers": {}}', '  n: 1', ''), remark) },
);

/** As people really save a file, or no file. */
const saved = (texts) =>
  fc.option(
    fc
      .tuple(oneOf('', '', '\uFEFF'), texts, fc.boolean(), oneOf(['\n'], ['\r\n'], ['\n', '\r\n', '\r\n']))
      .map(([mark, text, hasLastLineEnd, ends]) => {
        let n = 0;
        return mark + (hasLastLineEnd ? text : text.replace(/\n$/, '')).replace(/\n/g, () => ends[n++ % ends.length]);
      }),
    { nil: undefined, freq: 15 },
  );

const HOMES = {
  gemini: {
    '.gemini/settings.json': json(member('mcpServers', jsonServers), member('hooks', jsonHooks('SessionStart'))),
  },
  cursor: {
    '.cursor/mcp.json': json(member('mcpServers', jsonServers)),
    '.cursor/hooks.json': json(member('version', '1'), member('hooks', jsonHooks('sessionStart'))),
  },
  codex: { '.codex/config.toml': toml },
  hermes: { '.hermes/config.yaml': yaml },
};

/** Whether `after` is `before` with text put in. A written `null` has to give way to a table. */
function onlyAdds(before, after) {
  let at = 0;
  return [...before.replace(/null|~/g, '')].every((character) => (at = after.indexOf(character, at) + 1) > 0);
}

const connection = fc.record({ withHook: fc.boolean(), trusted: fc.subarray(['/a', '/it\'s "b" #: é\\']) });

it.each(Object.keys(HOMES))('connecting %s only adds to its files, and disconnecting restores them', async (id) => {
  const client = CLIENTS.find((each) => each.id === id);
  const { home } = servedProject();
  const change = async (options) => (await planConnection(client, options, { home, env: {} }, 'dist')).apply();
  const read = (name) => (fs.existsSync(`${home}/${name}`) ? fs.readFileSync(`${home}/${name}`, 'utf8') : undefined);
  const homes = fc.record(Object.fromEntries(Object.entries(HOMES[id]).map(([name, texts]) => [name, saved(texts)])));

  const property = fc.asyncProperty(homes, fc.array(connection, { minLength: 1, maxLength: 3 }), async (all, steps) => {
    const files = Object.entries(all);
    fs.rmSync(home, { recursive: true, force: true });
    for (const [name, text] of files.filter(([, text]) => text !== undefined)) {
      fs.mkdirSync(path.dirname(`${home}/${name}`), { recursive: true });
      fs.writeFileSync(`${home}/${name}`, text);
    }
    for (const step of steps) {
      await change({ connects: true, ...step });
      const settings = await SettingsFile.read(serverFiles(client, { home, env: {} })[0]);
      const args = ['mcp', ...step.trusted.flatMap((root) => ['--trust', root])];
      if (client.id === 'cursor') args.push('--workspace=${workspaceFolder}');
      expect(settings.get([client.key, 'hermes-context', 'args']).slice(-args.length)).toEqual(args);
      for (const [name, text] of files) expect(onlyAdds(text ?? '', read(name) ?? '')).toBe(true);
    }
    await change({ connects: false });
    for (const [name, text] of files) expect(read(name)).toBe(text);
  });
  await fc.assert(property, { numRuns: 100 });
});
