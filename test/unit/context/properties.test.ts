import fc from 'fast-check';
import { expect, it } from 'vitest';
import { load } from '../support/context';

const holds = (...args) => fc.assert(fc.asyncProperty(...args), { numRuns: 200 });
const times = (text, part) => text.split(part).length - 1;

/** For each file, the files that it includes. File 0 is the root rule, and file 1 a nested one. */
const graphs = fc.array(fc.array(fc.nat(13), { maxLength: 6 }), { minLength: 2, maxLength: 12 });
const nameOf = (n) => ['AGENTS.md', 'sub/AGENTS.md'][n] ?? `f${n}.md`;
const filesOf = (graph, filler = '') =>
  Object.fromEntries(
    graph.map((targets, n) => [
      nameOf(n),
      [`<text${n}>`, ...targets.map((t) => `@/project/${nameOf(t)}\n${filler}`)].join('\n'),
    ]),
  );

it('expansion ends on any include graph, with each file at most once and every marker closed', () =>
  holds(graphs, async (graph) => {
    const { text } = await load(filesOf(graph), { folder: 'sub' });
    for (const n of graph.keys()) expect(times(text, `<text${n}>`)).toBeLessThanOrEqual(1);
    for (const n of [0, 1, ...graph[0].filter((target) => target < graph.length)]) expect(text).toContain(`<text${n}>`);
    expect(times(text, '@include-begin')).toBe(times(text, '@include-end'));
  }));

it('rules never take over a quarter of the window, and what is called already included is there', () =>
  holds(
    graphs,
    fc.integer({ min: 1, max: 6000 }),
    fc.string({ unit: 'grapheme', maxLength: 200, size: 'max' }),
    async (graph, window, filler) => {
      const { text, tokens, faults } = await load(filesOf(graph, `. ${filler}`), { folder: 'sub', window });
      expect(tokens).toBeLessThanOrEqual(window / 4);
      expect(times(text, '@include-begin')).toBe(times(text, '@include-end'));
      for (const [, n] of text.matchAll(/already-included \/project\/f(\d+)/g)) expect(text).toContain(`<text${n}>`);
      if (!text.includes('<text0>')) expect(faults.join()).toContain('budget.exceeded');
    },
  ));

it('a file with no includes passes through unchanged', () => {
  const line = fc.oneof(
    fc.string({ unit: 'grapheme' }),
    fc.constantFrom('```', '---', '@Override', '  @a b', '<!-- x -->', '$&', '', '\t'),
  );
  return holds(fc.array(line), async (lines) => {
    const body = ['start', ...lines.filter((text) => !/^\s*@[~.$]|\0/.test(text)), 'end'].join('\n');
    const { text } = await load({ 'AGENTS.md': body });
    expect(text.slice(text.indexOf('## AGENTS.md\n\n'))).toBe(`## AGENTS.md\n\n${body}`);
  });
});

it('no untrusted or forbidden file is opened or sent, by any route', () => {
  const guarded = [
    '/outside/a.md',
    '/project-2/a.md',
    '~/a.md',
    '~/ok/.ssh/a.md',
    '~/ok/.env',
    '.env.local',
    'private/a.md',
    'docs/draft.md',
  ];
  const absolute = (name) => name.replace('~', '/home/user').replace(/^(?!\/)/, '/project/');
  const route = fc.record({
    target: fc.constantFrom(...guarded),
    via: fc.constantFrom('path', 'dots', 'variable', 'glob', 'link', 'folderLink'),
    from: fc.constantFrom('AGENTS.md', 'CLAUDE.md', 'docs/nested.md', '~/ok/shared.md', 'context', 'ruleLink'),
  });
  return holds(fc.array(route, { minLength: 1, maxLength: 6 }), async (routes) => {
    const files = {
      '.hermesignore': 'PRIVATE/',
      'docs/.cursorignore': 'draft.*',
      'AGENTS.md': '@docs/nested.md\n@~/ok/shared.md',
      'CLAUDE.md': '',
      'docs/nested.md': '',
      '~/ok/shared.md': 'APPROVED',
    };
    for (const name of guarded) files[name] = 'CANARY';
    const context = [];
    for (const [n, { target, via, from }] of routes.entries()) {
      const path = absolute(target);
      const [, folder, name] = /(.*)\/(.*)/.exec(path);
      Object.assign(files, { [`link${n}.md`]: { link: path }, [`folder${n}`]: { link: folder } });
      const written = {
        path,
        dots: `/project/docs/../..${path}`,
        variable: `$TOP/..${path}`,
        glob: `${folder}/**/*`,
        link: `/project/link${n}.md`,
        folderLink: `/project/folder${n}/${name}`,
      }[via];
      if (from === 'context') context.push(`  - "${written}"`);
      else if (from === 'ruleLink') files[`.claude/rules/r${n}.md`] = { link: path };
      else files[from] += from === 'CLAUDE.md' ? `\nSee @${written} now` : `\n@${written}`;
    }
    files['.hermes.md'] = `---\ncontext:\n${context.join('\n')}\n---\n`;
    const { text, opened, config } = await load(files, {
      policy: { approved: ['/home/user/ok'] },
      workspace: { variables: { TOP: '/project' } },
    });
    expect(text).toContain('APPROVED');
    expect(text).not.toContain('CANARY');
    const reached = [...opened, ...config.context.map(({ file }) => file)];
    for (const path of [...guarded.map(absolute), '/outside', '/project-2', '/home/user'])
      expect(reached).not.toContain(path);
  });
});
