import fs from 'node:fs';
import MarkdownIt from 'markdown-it';
import { parse as parseToml } from 'smol-toml';
import { describe, expect, it } from 'vitest';
import { parse as parseYaml } from 'yaml';
import { check } from '../../../src/core/operations/check';
import { withHeader } from '../support/context';
import { fixed } from '../support/context';
import { diskProject } from '../support/diskProject';

const findings = async (project) =>
  (await check(project.gate(), { folder: project.root })).filter(({ code }) => code !== 'rule.unseen');
const projectOf = (files) => diskProject({ 'a/main.js': '', 'package.json': '{}', ...files }, { repository: false });

/** Applies the first finding's Silence, which must remove that finding and leave all others. */
async function silenced(path, text, more = {}) {
  const project = projectOf({ [path]: text, ...more });
  const [found, ...others] = await findings(project);
  const after = fixed(fs.readFileSync(found.file, 'utf8'), found.fixes.at(-1));
  project.write(path, after);
  expect((await findings(project)).map(({ message }) => message)).toEqual(others.map(({ message }) => message));
  return after;
}

const rendered = (text) =>
  new MarkdownIt({ html: true })
    .render(text)
    .replace(/ *<!-- hermes-disable.*?-->| # hermes-disable-line \S+|# hermes-disable-next-line .*\n/gm, '')
    .replace(/\s*(<\/?(?:li|p|pre|blockquote)>)\s*/g, '$1')
    .trim();

describe('Markdown reads the same with the comment', () => {
  it.each([
    'Run `npm run gone`.',
    'Run `npm run gone`\\\nfirst.',
    'Run `npm run gone`  \nfirst.',
    '## `npm run gone` ##',
    '`npm run gone`\n===',
    '| `npm run gone` | b |\n| - | - |\n| c | d |',
    '| a | b |\n| - | - |\n| c | `npm run gone` |\n| `npm run lost` | d |',
    '- `npm run gone`\n  - `npm run lost`',
    '> 1. `npm run gone`\n> 2. b',
    '[a][guide]\n\n[guide]: never.md',
    '- See [it](never.md) and `a\n  b`.\n- c',
    'See [it](never.md) and <img\nsrc="a.png">.',
    '<!-- See [it](never.md)\n\nand more -->',
    '```\nnpm run gone\n```',
    '```cmd\nnpm run gone\n```',
    'Text\n```console\n$ npm run gone\n```',
    '- ```\n  npm run gone\n  ```\n- b',
    '> ```\n> cd a && npm run gone\n> ```',
    'Text\n\n    npm run gone',
    '- a\n\n      npm run gone\n- b',
    '1. a\n\n   ```sh\n   npm run gone\n   npm run lost\n   ```',
  ])('%j', async (text) => expect(rendered(await silenced('AGENTS.md', text))).toBe(rendered(text)));
});

const LINE = '# hermes-disable-next-line rule.stale';
const BLOCK = '<!-- hermes-disable-next-block rule.stale -->';

it.each([
  [
    'cd a && \\\n  b && \\\n  npm run gone\nnpm run lost',
    `${LINE}\ncd a && \\\n  b && \\\n  npm run gone\nnpm run lost`,
  ],
  ['echo "it\'s" # don\'t\nnpm run gone', `echo "it's" # don't\n${LINE}\nnpm run gone`],
  ['cat > a <<END\nnpm run gone\nEND'],
  ["ssh a '\nnpm run gone\n'"],
])('a shell runs %j as before', async (script, after) => {
  const fenced = (text) => `\`\`\`sh\n${text}\n\`\`\`\n`;
  expect(await silenced('AGENTS.md', fenced(script))).toBe(after ? fenced(after) : `${BLOCK}\n${fenced(script)}`);
});

it.each([
  'paths: old/**',
  'paths:\n  - old/**\n  - lost/**',
  'paths: [\n  "old/**"\n  ]',
  'description: |\n  Text\npaths: >-\n  old/**',
  'paths:\n  old/**',
])('the header %j keeps its values', async (header) => {
  const [, after] = (await silenced('.claude/rules/a.md', withHeader(header))).split('---');
  expect(parseYaml(after)).toEqual(parseYaml(header));
});

it.each([
  'prompt = """\nRun `npm run gone`.\n`npm run lost`\n"""',
  "prompt = '''\nRun `npm run gone`.'''\n",
  'prompt = "Run `npm run gone`."',
  'prompt = "First.\\n\\nRun `npm run gone`."\ndescription = "A"',
  'prompt = """\nFirst \\\n  run `npm run gone`.\n"""',
])('the command %j keeps its prompt', async (text) =>
  expect(rendered(parseToml(await silenced('.gemini/commands/a.toml', text)).prompt)).toBe(
    rendered(parseToml(text).prompt),
  ),
);

it('a whole file is silenced outside a fence that never closes', async () =>
  expect(await silenced('.cursor/a.mdc', 'Text\n```sh\nls\n')).toBe(
    'Text\n<!-- hermes-disable-file rule.misplaced -->\n```sh\nls\n',
  ));

it('an included file that has no comments is offered none', async () => {
  const project = projectOf({ 'AGENTS.md': '@a.json', 'a.json': '{"a": "`npm run gone`"}' });
  expect(await findings(project)).toMatchObject([{ path: 'a.json', fixes: [] }]);
});

it('a comment reaches past another that was put below it', async () => {
  const text = `\`\`\`sh\n${LINE}\n# hermes-disable-next-line rule.unseen\nnpm run gone\n\`\`\``;
  expect(await findings(projectOf({ 'AGENTS.md': text }))).toEqual([]);
});

it.each(['Write `<!-- hermes-disable-file -->`.', '```md\n<!-- hermes-disable-file -->\n```'])(
  'a comment that is only quoted silences nothing: %j',
  async (text) => expect(await findings(projectOf({ 'AGENTS.md': `${text}\n\n[a](never.md)` }))).toHaveLength(1),
);

it.each(['secret.redacted', 'rule.stales', 'theory.stale'])(
  'a comment that names %s silences no other code',
  async (code) => {
    const project = projectOf({ 'AGENTS.md': `<!-- hermes-disable-file ${code} -->\n\nRead [the guide](guide.md).\n` });
    expect(await findings(project)).toMatchObject([{ code: 'rule.stale' }]);
  },
);

it('a finding in the theory can be silenced too', async () =>
  expect(await silenced('THEORY.MD', 'Read [the guide](guide.md).\n')).toContain('hermes-disable-line theory.stale'));
