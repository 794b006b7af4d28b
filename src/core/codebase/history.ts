import type { Workspace } from '../workspace/workspace';

export interface Commit {
  id: string;
  subject: string;
  /** Relative to the project root. */
  paths: string[];
}

export const COMMITS_READ = 3000;
/** Compares trees only, so no file is read and a partial clone fetches nothing. */
export const LOG_FORMAT = ['-z', '--name-only', '--no-renames', '--no-show-signature', '--format=%x01%H %s'];

export function parseLog(log: string): Commit[] {
  const commits: Commit[] = [];
  for (const field of log.split('\0')) {
    const space = field.indexOf(' ');
    if (field.startsWith('\x01'))
      commits.push({ id: field.slice(1, space), subject: field.slice(space + 1), paths: [] });
    else if (field) commits.at(-1)?.paths.push(field.replace(/^\n/, ''));
  }
  return commits;
}

/** By project root. */
const logs = new Map<string, { head: string; commits: Promise<Commit[]> }>();

/** The log is read once for each HEAD. A call made early lets git work while the files are read. */
export async function readHistory({ git }: Workspace, root: string): Promise<Commit[]> {
  const head = await git?.(root, ['rev-parse', '--verify', '--quiet', 'HEAD']);
  if (!git || !head?.ok) return [];
  const known = logs.get(root);
  if (known?.head === head.output) return known.commits;
  const args = ['log', '--no-merges', '--relative', `-${COMMITS_READ}`, ...LOG_FORMAT, head.output.trim(), '--'];
  // A clone that lacks old trees still prints the commits that it has.
  const commits = git(root, args).then(({ output }) => parseLog(output));
  logs.set(root, { head: head.output, commits });
  return commits;
}
