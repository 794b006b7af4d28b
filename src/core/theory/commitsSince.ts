import { quotedPaths } from '../context/formats/namedPaths';
import { decodeText, normalizeLineEnds } from '../workspace/decode';
import type { Gate } from '../workspace/gate';

const MAX_PATHS = 200;

const literal = (paths: string[]): string[] => ['--', ...paths.map((path) => `:(literal)${path}`)];

/** How many commits have touched the files that the theory names since it was last saved or committed. */
export async function commitsSince(gate: Gate, file: string, text: string): Promise<number | undefined> {
  const { workspace, root } = gate;
  const paths = quotedPaths(text.split('\n'))
    .slice(0, MAX_PATHS)
    .map(({ path }) => path);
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
