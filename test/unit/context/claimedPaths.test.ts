import { expect, it, vi } from 'vitest';
import { staleIn } from '../support/claims';
import { fixed } from '../support/context';
import { diskProject } from '../support/diskProject';

const FILES = {
  'src/api/rides.ts': `${'\n'.repeat(39)}export function listRides() {}\n`,
  'src/api/authTokens.ts': 'tokens',
  'src/users.ts': 'users',
  'src/main.tsx': 'main',
  'docs/Guide.md': '# Guide\n\n## Night fares & zones\n',
};

function projectWith(rule, more = {}) {
  const project = diskProject({ ...FILES, ...more, 'AGENTS.md': rule });
  project.commit();
  return project;
}

it.each([
  ['See `src/api/auth-tokens.ts`.', 'See `src/api/authTokens.ts`.', false],
  ['See `src/main.ts`.', 'See `src/main.tsx`.', false],
  ['See `docs/guide.md`.', 'See `docs/Guide.md`.', true],
  ['See [it](docs/guide.md).', 'See [it](docs/Guide.md).', true],
  ['See [it](docs/Guide.md#night-fares).', 'See [it](docs/Guide.md#night-fares--zones).', false],
  ['See `listRides` (`src/api/rides.ts:3`).', 'See `listRides` (`src/api/rides.ts:40`).', false],
  [
    '- `src/users.ts`\n- `src/api/pay.ts` pays\n  well\n- `src/main.tsx`\n',
    '- `src/users.ts`\n- `src/main.tsx`\n',
    false,
  ],
  [
    '```\napp/\n├── docs/\n├── lib/\n│   └── users.ts\n└── src/\n    └── main.tsx\n```',
    '```\napp/\n├── docs/\n└── src/\n    └── main.tsx\n```',
    false,
  ],
  [
    '```\nsrc/\n  api/\n    rides.ts  # Rides\n    users.ts\n```',
    '```\nsrc/\n  api/\n    rides.ts  # Rides\n```',
    false,
  ],
])('%j is mended as %j', async (rule, mended, isCertain) => {
  const [{ fixes }, ...others] = await staleIn(projectWith(rule));
  expect([fixed(rule, fixes[0]), fixes[0].isCertain ?? false, others]).toEqual([mended, isCertain, []]);
});

it('a line past the end of its file is false', async () =>
  expect(await staleIn(projectWith('See `src/users.ts:90`.'))).toMatchObject([{ subject: '90' }]));

it.each([
  'See `src/other/pay.ts`, `src/api/pay.ts` and `pay.ts`.',
  'See [it](docs/Guide.md#top). It takes `paths (e.g., "a.js,docs/guide.md")`.',
  '```\nsrc/\n├── api/\n├── users.ts\n├── main.tsx\n├── task-1.md\n└── [others].json\n```',
  'Create `src/main.ts`. Run `vitest src/users.ts:90`.',
  'See [it](docs/Guide.md#night-fares-zones) and [that](src/api/rides.ts#L40).',
  'A new feature has:\n\n```\nsrc/\n├── api/\n├── users.ts\n└── view.ts\n```',
  '```\nsrc/\n├── api/\n├── users.ts\n├── <name>/\n│   └── view.ts\n└── types.ts  # Generated\n```',
  '```\nplugin/\n├── one.ts\n├── two.ts\n└── users.ts\n```',
])('%j is not refuted', async (rule) => expect(await staleIn(projectWith(rule))).toEqual([]));

it('a moved folder is one finding, whose fix mends every place but a silenced one', async () => {
  const silenced = '`src/api/rides.ts` <!-- hermes-disable-line rule.stale -->\n';
  const rule = `${silenced}\nSee \`src/api/rides.ts\`\nand src/api/authTokens.ts.\n`;
  const project = projectWith(rule);
  project.git('mv', 'src/api', 'src/server');
  project.commit();
  const [found, ...others] = await staleIn(project);
  expect([found.line, others]).toEqual([3, []]);
  expect(found.message).toMatch(/^`src\/api` was moved to `src\/server` in .* also named in AGENTS.md:4/);
  expect(fixed(rule, found.fixes[0])).toBe(`${silenced}\nSee \`src/server/rides.ts\`\nand src/server/authTokens.ts.\n`);
});

it("a dependency's own rules are not held against this project", async () =>
  expect(await staleIn(projectWith('Be brief.', { 'vendor/a/AGENTS.md': '[Gone](gone.md)' }))).toEqual([]));

it('a route or a skill says nothing of a path that was gone before it was written', async () => {
  const project = projectWith('Be brief.', { 'api/v1/a.ts': 'a', 'styles.config.js': 'b' });
  project.git('rm', '-rq', 'api', 'styles.config.js');
  vi.stubEnv('GIT_COMMITTER_DATE', '2020-01-01T00:00:00Z');
  project.commit();
  vi.unstubAllEnvs();
  project.write('.claude/skills/a/SKILL.md', '---\nname: a\ndescription: A.\n---\nEdit `styles.config.js`.\n');
  project.write('AGENTS.md', 'The API is at `/api/v1/`. Edit `styles.config.js`.');
  project.commit();
  expect(await staleIn(project)).toMatchObject([{ path: 'AGENTS.md', subject: 'styles.config.js' }]);
});

it("a skill's bare file name is never corrected unasked", async () => {
  const skill = '---\nname: a\ndescription: A.\n---\nEdit `users.ts` and `src/main.tsx`.\n';
  const project = projectWith('Be brief.', { '.claude/skills/a/SKILL.md': skill });
  project.git('mv', 'src/users.ts', 'src/riders.ts');
  project.git('mv', 'src/main.tsx', 'src/app.tsx');
  project.commit();
  expect((await staleIn(project)).map(({ fixes }) => fixes[0].isCertain)).toEqual([false, true]);
});
