import fc from 'fast-check';
import { expect, it } from 'vitest';
import { servedProject } from './support';

it('no served call or hook gives a byte of a forbidden or untrusted file, by any route', async () => {
  const guarded = ['private/pay.py', '.env', '../outside/pay.py', 'docs/draft.md'];
  const canary = 'def pay_CANARY(): pass\n';
  const project = servedProject({
    ...Object.fromEntries(guarded.map((name) => [name, canary])),
    ...Object.fromEntries(guarded.map((name, n) => [`link${n}.py`, { link: name }])),
    linked: { link: 'private' },
    'open.py': 'def pay_openly(): pass\n',
  });
  project.commit();
  for (const name of guarded) project.write(name, canary.repeat(2));
  const { call } = await project.connect();
  // The index has seen them, and git has them.
  expect((await call('search_codebase', { question: 'pay' })).text).toContain('CANARY');
  project.write('.hermesignore', 'private/\ndraft.*\n');

  const path = fc.oneof(
    fc.constantFrom(
      ...guarded,
      ...guarded.map((_, n) => `link${n}.py`),
      'linked/pay.py',
      'private',
      'linked',
      '.',
      'open.py',
    ),
    fc.constantFrom(...guarded).chain((name) => fc.constantFrom(`${project.root}/${name}`, `docs/../${name}`)),
  );
  const routes = {
    search: (named) => call('search_codebase', { question: `pay ${named}` }),
    searchIn: (folder) => call('search_codebase', { question: 'pay', folder }),
    rules: (named) => call('project_rules', { paths: [named], all: true }),
    include: (named) => (project.write('AGENTS.md', `@${named}\n@./${named}`), call('project_rules', {})),
    file: (named) => call('attach', { references: `@file:${named} @file:${named}:1 @${named} @folder:${named}` }),
    git: (named) => call('attach', { references: `@diff @staged @git:2 @git:${named}` }),
    symbol: () => call('attach', { references: '@symbol:pay_openly @symbol:pay @codebase' }),
    hook: (named) => (project.write('CLAUDE.md', `See @${named}`), { text: project.run(['hook', 'codex']).stdout }),
  };
  let served = 0;
  const holds = async (route, named) => {
    const { text } = await routes[route](named);
    expect(text).not.toContain('CANARY');
    served += Number(text.includes('pay_openly'));
  };
  await fc.assert(fc.asyncProperty(fc.constantFrom(...Object.keys(routes)), path, holds), {
    numRuns: 120,
  });
  expect(served).toBeGreaterThan(20);
}, 180_000);
