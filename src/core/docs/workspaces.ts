import { asTable, parseJsonTable, parseToml, tableAt } from '../project/manifests';
import type { Gate } from '../workspace/gate';
import { globMatcher, isSafeGlob } from '../workspace/globs';
import { directivesIn } from './goModules';
import { textAt } from './installed';

const parseYaml = async (text: string): Promise<unknown> => (await import('yaml')).parseDocument(text).toJSON();

/** The files that list a workspace's members, and the file that each member has. */
const WORKSPACE_FILES: { file: string; manifest: string; patternsIn(text: string): unknown }[] = [
  {
    file: 'package.json',
    manifest: 'package.json',
    patternsIn(text) {
      const listed = parseJsonTable(text)?.workspaces;
      return asTable(listed).packages ?? listed;
    },
  },
  {
    file: 'pnpm-workspace.yaml',
    manifest: 'package.json',
    patternsIn: (text) =>
      parseYaml(text).then(
        (table) => asTable(table).packages,
        () => [],
      ),
  },
  {
    file: 'Cargo.toml',
    manifest: 'Cargo.toml',
    patternsIn: async (text) => tableAt(await parseToml(text), 'workspace').members,
  },
  { file: 'go.work', manifest: 'go.mod', patternsIn: (text) => directivesIn(text, 'use').flat() },
];

/** The folders below `folder` that it declares as the members of a workspace. */
export async function workspaceMembers(gate: Gate, folder: string): Promise<string[]> {
  const members: string[] = [];
  for (const row of WORKSPACE_FILES) {
    const text = await textAt(gate, `${folder}/${row.file}`);
    for (const pattern of Object.values(asTable(text && (await row.patternsIn(text))))) {
      if (typeof pattern !== 'string' || pattern.startsWith('!') || !isSafeGlob(pattern)) continue;
      for (const path of await foldersMatching(gate, folder, pattern))
        if (await gate.workspace.stat(`${path}/${row.manifest}`)) members.push(path);
    }
  }
  return members;
}

/** Goes name by name, so that only the folders on the way are listed. */
async function foldersMatching(gate: Gate, top: string, pattern: string): Promise<Set<string>> {
  let found = new Set([top]);
  for (const part of pattern.split('/').filter((each) => each !== '' && each !== '.')) {
    const matches = globMatcher(part, gate.workspace.ignoresCase);
    // For `**` the set grows while it is read, which reaches every depth.
    const next = part === '**' ? found : new Set<string>();
    for (const folder of found)
      for (const { name, kind } of await gate.workspace.readDirectory(folder)) {
        const path = `${folder}/${name}`;
        if (kind !== 'directory' || name === 'node_modules' || !matches(name)) continue;
        if (name === part || !(name.startsWith('.') || (await gate.exclusionsAt(top).isNoise(path, true))))
          next.add(path);
      }
    found = next;
  }
  return found;
}
