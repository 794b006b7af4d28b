import type { Starter } from '../../protocol';
import { detectStacks } from '../project/detect';
import { childOf } from '../workspace/paths';
import { fileReference } from './format';
import { listChanges } from './git/listChanges';
import { Repository } from './git/repository';
import { visibleDiagnostics } from './kinds/problems';
import type { ReferenceHost } from './reference';

const inFolders = (folders: string[], names: string) =>
  folders.flatMap((folder) => names.split(' ').map((name) => folder + name));

/** By manifest, the likeliest first. */
const ENTRY_POINTS: [RegExp, string[]][] = [
  [
    /^package\.json/,
    inFolders(
      ['src/', ''],
      'main.ts main.tsx index.ts index.tsx app/page.tsx extension.ts main.js index.js server.js app.js',
    ),
  ],
  [/^(pyproject|setup|requirements)/, inFolders(['', 'src/', 'app/'], 'main.py app.py manage.py __main__.py')],
  [/^Cargo/, ['src/main.rs', 'src/lib.rs']],
  [/^go\.mod/, ['main.go', 'cmd/main.go']],
  [/^Gemfile/, ['config/routes.rb', 'app.rb']],
  [/^composer/, ['routes/web.php', 'public/index.php', 'index.php']],
  [/^Makefile/, inFolders(['src/', ''], 'main.c main.cpp main.cc')],
];
const SCHEMAS = [
  ...['prisma/schema.prisma', 'db/schema.rb', 'db/structure.sql', 'src/db/schema.ts', 'src/schema.rs'],
  ...inFolders(['', 'db/', 'api/'], 'schema.sql schema.graphql openapi.yaml openapi.yml openapi.json'),
];

/** What an empty chat offers: the project's state first, then its main files. */
export async function suggestReferences(host: ReferenceHost): Promise<Starter[]> {
  const { gate } = host;
  const folder = host.folders[0]?.path ?? gate.root;
  const firstOf = async (names: string[], reason: string) => {
    for (const path of names.map((name) => childOf(folder, name))) {
      const verdict = await gate.judge(path);
      if (verdict.state === 'allowed' && verdict.kind === 'file')
        return { reference: fileReference(host, path), reason, icon: 'file' };
    }
    return undefined;
  };
  const manifests = (await detectStacks(gate, folder)).map(({ manifest }) => manifest);
  const entryPoints = manifests.flatMap((name) => ENTRY_POINTS.find(([pattern]) => pattern.test(name))?.[1] ?? []);
  const hasErrors = (await visibleDiagnostics(host)).shown.some(({ severity }) => severity === 'error');
  const suggestions = [
    (await hasChanges(host)) ? { reference: '@diff', reason: 'Uncommitted work', icon: 'diff' } : undefined,
    hasErrors ? { reference: '@problems', reason: 'Errors and warnings', icon: 'warning' } : undefined,
    await firstOf(manifests, 'Manifest'),
    await firstOf(entryPoints, 'Entry point'),
    await firstOf(SCHEMAS, 'Schema'),
  ];
  return suggestions.filter((suggestion) => suggestion !== undefined);
}

async function hasChanges(host: ReferenceHost): Promise<boolean> {
  try {
    const repository = await Repository.open(host);
    return (await listChanges(repository, { from: await repository.head(), to: 'disk' })).length > 0;
  } catch {
    return false;
  }
}
