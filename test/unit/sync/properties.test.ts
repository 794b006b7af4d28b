import fc from 'fast-check';
import { expect, it } from 'vitest';
import { loadProjectContext } from '../../../src/core/context/loader';
import { check } from '../../../src/core/operations/check';
import { ROOT } from '../support/memoryWorkspace';
import { copiesOf, FIVE, gateOf, synced, team, textFor } from './support';

const line = (mark) => `Rule ${mark}: keep each of these functions short and plain.`;
const OWN_FORMS = ['none', 'none', 'own', 'bridge', 'own and bridge', 'copy', 'own and copy', 'link'];

const folder = fc.record({
  source: fc.constantFrom('AGENTS.md', 'AGENTS.md', 'CLAUDE.md', 'GEMINI.md'),
  includes: fc.constantFrom('none', 'one', 'chain', 'glob', 'common'),
  isLong: fc.nat(7).map((number) => number === 7),
  claude: fc.constantFrom(...OWN_FORMS),
  gemini: fc.constantFrom(...OWN_FORMS),
});
const layout = fc.record({
  assistants: fc.subarray([...FIVE, 'cursor'], { minLength: 1 }),
  root: folder,
  api: fc.option(folder, { freq: 2 }),
  scoped: fc.subarray(['claude', 'cursor', 'copilot']),
  skills: fc.subarray(['.agents', '.claude', '.github']),
  hasSettings: fc.boolean(),
});

const SCOPED = {
  claude: ['.claude/rules/a.md', 'paths:\n  - "**/*.ts"'],
  cursor: ['.cursor/rules/b.mdc', 'globs: *.ts'],
  copilot: ['.github/instructions/c.instructions.md', 'applyTo: "**/*.ts"'],
};

/** The files, the marks of the shared rules in each folder, and those of the tools' own. */
function build({ assistants, root, api, scoped, skills, hasSettings }) {
  const files = { ...team(...assistants), 'common.md': `${line('<common>')}\n` };
  const shared = {};
  const own = [];
  for (const [prefix, spec] of [['', root], ...(api ? [['api/', api]] : [])]) {
    const marks = (shared[prefix] = [`<${prefix}top>`]);
    const include = (name, rest = '') => {
      marks.push(`<${prefix}${name}>`);
      files[`${prefix}docs/${name}.md`] = `${line(marks.at(-1))}\n${rest}`;
    };
    if (['one', 'glob'].includes(spec.includes)) include('a');
    if (spec.includes === 'chain') include('a', '\n@b.md\n');
    if (['chain', 'glob'].includes(spec.includes)) include('b');
    if (spec.includes === 'common') marks.push('<common>');
    const path =
      { none: '', glob: 'docs/*.md', common: prefix ? '../common.md' : 'common.md' }[spec.includes] ?? 'docs/a.md';
    const filler = spec.isLong ? Array.from({ length: 4 }, (_, at) => `${prefix}${at} ${'word '.repeat(1700)}\n`) : [];
    const text = `# Rules\n\n${filler.join('')}${line(marks[0])}\n${path && `\n@${path}\n`}`;
    files[prefix + spec.source] = text;
    for (const [name, form] of spec.source === 'AGENTS.md'
      ? [
          ['CLAUDE.md', spec.claude],
          ['GEMINI.md', spec.gemini],
        ]
      : []) {
      const mark = `<${prefix}${name}>`;
      if (form.startsWith('own')) own.push(mark);
      const rest = form.endsWith('bridge') ? '@AGENTS.md\n' : form.endsWith('copy') ? text : '';
      if (form === 'link') files[prefix + name] = { link: 'AGENTS.md' };
      else if (form !== 'none') files[prefix + name] = (form.startsWith('own') ? `${line(mark)}\n\n` : '') + rest;
    }
  }
  for (const id of scoped) files[SCOPED[id][0]] = `---\n${SCOPED[id][1]}\n---\n${line(`<scoped ${id}>`)}\n`;
  for (const tool of skills)
    files[`${tool}/skills/do${tool.slice(1)}/SKILL.md`] =
      `---\nname: do${tool.slice(1)}\ndescription: Does a job.\n---\nSteps.\n`;
  if (hasSettings) {
    files['.gemini/settings.json'] = '{\n  // Ours\n  "ui": { "theme": "x" }\n}\n';
    files['.codex/config.toml'] = '[features]\nhooks = true\n';
  }
  return { files, shared, own };
}

it('loses nothing, brings each shared rule once, and then changes nothing', async () => {
  const property = fc.asyncProperty(layout, async (spec) => {
    // Sync rightly refuses a new AGENTS.md that would crowd api's out of Codex, whose limit it raises only for the team.
    const hasUnnamedCodex = spec.hasSettings && !spec.assistants.includes('codex');
    fc.pre(!(hasUnnamedCodex && spec.root.isLong && spec.root.source !== 'AGENTS.md' && spec.api));
    const { files, shared, own } = build(spec);
    const after = await synced(files);
    const told = after.unsolved.join('\n');
    const hasLink = Object.values(files).some((content) => content.link);
    // A link is never touched, and some assistants read a file under each of its names.
    expect(after.unsolved.filter((sentence) => !(hasLink && / twice\./.test(sentence)))).toEqual([]);

    for (const prefix of Object.keys(shared)) {
      const file = `${prefix}main.ts`;
      for (const id of spec.assistants) {
        const [had, has] = [await textFor(id, files, file), await textFor(id, after.files, file)];
        for (const mark of new Set([...shared[''], ...shared[prefix]]))
          expect(
            told.includes(' twice.') ? Math.min(1, copiesOf(mark, has)) : copiesOf(mark, has),
            `${id} ${mark}`,
          ).toBe(1);
        for (const mark of own) expect(has.includes(mark), `${id} ${mark}`).toBe(had.includes(mark));
        for (const tool of prefix ? [] : spec.scoped) {
          const isPointedTo = ['codex', 'gemini', 'opencode'].includes(id);
          expect(copiesOf(isPointedTo ? SCOPED[tool][0] : `<scoped ${tool}>`, has), `${id} scoped ${tool}`).toBe(1);
        }
        for (const tool of prefix ? [] : spec.skills)
          expect(copiesOf(`- do${tool.slice(1)} (`, has), `${id} ${tool}`).toBe(1);
      }
      const request = { folder: ROOT, filesInPlay: [`${ROOT}/${file}`], window: 1_000_000 };
      const { text } = await loadProjectContext(gateOf(after.files), request);
      for (const mark of shared[prefix]) expect(text).toContain(mark);
    }
    for (const mark of own) expect(copiesOf(mark, JSON.stringify(after.files))).toBe(1);
    if (spec.hasSettings) expect(after.files['.gemini/settings.json']).toContain('// Ours');

    expect((await synced(after.files)).changed).toEqual({});
    const problems = await check(gateOf(after.files), { folder: ROOT });
    const codes = ['rule.drifted', 'rule.unseen', 'file.missing', 'frontmatter.invalid', 'skill.invalid'];
    expect(problems.filter(({ code, severity }) => codes.includes(code) && severity !== 'hint')).toEqual([]);
  });
  await fc.assert(property, { numRuns: Number(process.env.SYNC_RUNS ?? 25) });
}, 120_000);
