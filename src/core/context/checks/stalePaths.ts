import { LRUCache } from 'lru-cache';
import { problem, type Place, type Problem } from '../../base/problems';
import { decodeText, normalizeLineEnds } from '../../workspace/decode';
import type { Gate } from '../../workspace/gate';
import { childOf } from '../../workspace/paths';
import { readHistory } from './history';
import { quotedPaths, type NamedPath } from './namedPaths';

const MAX_PATHS = 200;

/** A theory writes its paths in backticks, from the project root. */
const namedPaths = (text: string) => quotedPaths(text.split('\n')).slice(0, MAX_PATHS);

const literal = (paths: string[]) => ['--', ...paths.map((path) => `:(literal)${path}`)];

// Searching all of history is slow. A "yes" stays true, and a "no" is asked again after a while.
const onceTracked = new LRUCache<string, boolean>({ max: 5000, ttl: 300_000 });

async function missingPaths({ workspace, root }: Gate, text: string): Promise<NamedPath[]> {
  const missing: NamedPath[] = [];
  for (const named of namedPaths(text)) if (!(await workspace.stat(childOf(root, named.path)))) missing.push(named);
  return missing;
}

/** The named paths that are gone, as far as the check has found that git once tracked them. It runs no git. */
export async function pathsKnownToBeGone(gate: Gate, text: string): Promise<NamedPath[]> {
  return (await missingPaths(gate, text)).filter(({ path }) => onceTracked.get(childOf(gate.root, path)));
}

/** Reports the named paths that git once tracked and that are gone. */
export async function stalePathProblems(gate: Gate, text: string, place: Place): Promise<Problem[]> {
  const { workspace, root } = gate;
  const missing = new Set((await missingPaths(gate, text)).map(({ path }) => path));
  const unknown = [...missing].filter((path) => !onceTracked.has(childOf(root, path)));
  if (unknown.length > 0 && workspace.git) {
    const history = await readHistory(gate);
    for (const path of unknown) {
      const wasTracked = history?.paths.has(path) ?? false;
      onceTracked.set(childOf(root, path), wasTracked, wasTracked ? { ttl: 0 } : {});
    }
  }
  return (await pathsKnownToBeGone(gate, text)).map(({ path, line, columns }) =>
    problem('theory.stale', `${path} is gone. Run "Hermes: Update Theory", or correct the path.`, {
      ...place,
      line,
      columns,
    }),
  );
}

/** How many commits have touched the files that the theory names since it was last saved or committed. */
export async function commitsSince(gate: Gate, file: string, text: string): Promise<number | undefined> {
  const { workspace, root } = gate;
  const paths = namedPaths(text).map(({ path }) => path);
  const git = async (...args: string[]) => {
    const result = await workspace.git?.(root, args);
    return result?.ok ? result.output.trim() : undefined;
  };
  if (paths.length === 0) return undefined;
  const commit = await git('log', '-1', '--format=%H', ...literal([file]));
  // Not `git diff`, which would run the repository's filters and write the index.
  const committed = commit && (await git('cat-file', 'blob', `HEAD:./${gate.display(file)}`));
  const bytes = await gate.readBytes(file);
  const saved = 'state' in bytes ? undefined : await decodeText(bytes);
  const isAsCommitted = committed && normalizeLineEnds(committed) === saved?.text.trim();
  const savedAt = new Date((await workspace.stat(file))?.modified ?? 0).toISOString();
  const count = await git(
    'rev-list',
    '--count',
    ...(isAsCommitted ? [`${commit}..HEAD`] : [`--since=${savedAt}`, 'HEAD']),
    ...literal(paths),
  );
  return count === undefined ? undefined : Number(count);
}
