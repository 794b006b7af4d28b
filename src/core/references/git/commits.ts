import { distinctProblems } from '../../base/problems';
import { loadTokenCounter } from '../../base/tokens';
import { secretProblems } from '../../workspace/secrets';
import { attachmentTokensFor } from '../budget';
import type { Reference, ReferenceHost, Resolved } from '../reference';
import type { Change } from './changes';
import { NOT_IN_CLONE } from './contents';
import { fitPatches } from './fit';
import { listChanges } from './listChanges';
import type { Patch } from './patch';
import { fileList, report, RESERVED_TOKENS } from './report';
import { ifNotInClone, PATCHES_NOT_IN_CLONE, type Repository } from './repository';

const MAX_LISTED = 100;

export interface Commit {
  id: string;
  description: string;
  changes: Change[];
  /** A partial clone lacks even the list of its files. */
  isUnlisted?: boolean;
}

/** The commits that `git log` gives for `selection`, in its order. A merge is compared with its first parent. */
export async function listCommits(repository: Repository, selection: string[]): Promise<Commit[]> {
  const format = '--format=%H%n%P%n%an%n%aI%n%B';
  const commits: Commit[] = [];
  for (const record of await repository.list(['log', '-z', '--encoding=UTF-8', format, ...selection, '--'])) {
    const [commit = '', parents = '', author, date, ...message] = record.trimEnd().split('\n');
    const comparison = { from: parents.split(' ')[0] || (await repository.emptyTree()), to: { commit } };
    const id = commit.slice(0, 12);
    const description = [`commit ${id} by ${author}, ${date}`, ...message.map((line) => `    ${line}`.trimEnd())].join(
      '\n',
    );
    const changes = await listChanges(repository, comparison).catch(ifNotInClone(() => undefined));
    commits.push({ id, description, changes: changes ?? [], isUnlisted: !changes });
  }
  return commits;
}

/** Each commit's message and files, then `notes`, then as many patches as fit. */
export async function reportCommits(
  reference: Reference,
  host: ReferenceHost,
  commits: Commit[],
  mayShow: (change: Change) => boolean,
  notes: string[] = [],
): Promise<Resolved> {
  const entries = commits.map((commit) => {
    const shown = commit.changes.filter(mayShow);
    return { ...commit, shown, listed: shown.slice(0, MAX_LISTED) };
  });
  const parts = entries.map(({ description, changes, shown, listed, isUnlisted }) =>
    [
      description,
      ...(isUnlisted ? [`(files not listed: ${NOT_IN_CLONE.note})`] : fileList(changes, shown, listed)),
    ].join('\n'),
  );
  const summary = await host.gate.redact([...parts, ...notes].join('\n\n'));

  const count = await loadTokenCounter();
  let room = attachmentTokensFor(host.window) - count(summary.text) - RESERVED_TOKENS;
  const patches: Patch[] = [];
  for (const { id, shown } of entries) {
    const heading = `\nPatch of ${id}:\n`;
    const fitted = await fitPatches(shown, room - count(heading), count);
    patches.push(...fitted.patches.map((patch, at) => (at === 0 ? { ...patch, text: heading + patch.text } : patch)));
    if (fitted.tokens > 0) room -= fitted.tokens + count(heading);
  }
  const resolved = report(reference, {
    summary: summary.text,
    listed: entries.flatMap(({ listed }) => listed),
    shown: entries.flatMap(({ shown }) => shown),
    patches,
  });
  const inMessages = secretProblems(summary.secrets, {}).map((found) => ({ ...found, line: undefined }));
  const gaps = commits.some(({ isUnlisted }) => isUnlisted) ? [PATCHES_NOT_IN_CLONE] : [];
  return { ...resolved, problems: distinctProblems([...(resolved.problems ?? []), ...inMessages, ...gaps]) };
}
