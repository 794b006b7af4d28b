import { linesOf } from './text';

export interface Merged {
  /** With the user's side of each conflict. */
  text: string;
  /** With the other side of each. */
  alternative: string;
  conflicts: number;
}

/** One side's replacement of the base's lines from `start` up to `end`. */
interface Change {
  start: number;
  end: number;
  lines: string[];
  isUsers: boolean;
}

/** Joins the changes that a draft and the user each made to `base`. Changes that only touch do not conflict. */
export async function mergeChanges(base: string, draft: string, users: string): Promise<Merged> {
  if (users === base) return { text: draft, alternative: draft, conflicts: 0 };
  const original = linesOf(base);
  const changes = [...(await changesTo(original, users, true)), ...(await changesTo(original, draft, false))];
  const text: string[][] = [];
  const alternative: string[][] = [];
  let conflicts = 0;
  let copied = 0;
  for (const { start, end, group } of overlapping(changes)) {
    const [own, other] = [true, false].map((isUsers) => {
      const side = group.filter((change) => change.isUsers === isUsers);
      const pieces = side.flatMap((change, n) => [
        ...original.slice(side[n - 1]?.end ?? start, change.start),
        ...change.lines,
      ]);
      return side.length > 0 ? [...pieces, ...original.slice(side.at(-1)?.end, end)] : undefined;
    });
    if (own && other && own.join('\n') !== other.join('\n')) conflicts++;
    text.push(original.slice(copied, start), own ?? other ?? []);
    alternative.push(original.slice(copied, start), other ?? own ?? []);
    copied = end;
  }
  const joined = (parts: string[][]) =>
    [...parts.flat(), ...original.slice(copied)].map((line) => `${line}\n`).join('');
  return { text: joined(text), alternative: joined(alternative), conflicts };
}

async function changesTo(original: string[], text: string, isUsers: boolean): Promise<Change[]> {
  const { diffArrays } = await import('diff');
  const changes: Change[] = [];
  let at = 0;
  let open: Change | undefined;
  for (const { added, removed, value } of diffArrays(original, linesOf(text))) {
    if (!added && !removed) open = undefined;
    else if (!open) changes.push((open = { start: at, end: at, lines: [], isUsers }));
    if (!added) at += value.length;
    if (open) Object.assign(open, { end: at, lines: added ? [...open.lines, ...value] : open.lines });
  }
  return changes;
}

/** In order. Two insertions at one place overlap too, since either may say the other again. */
function overlapping(changes: Change[]) {
  const groups: { start: number; end: number; group: Change[] }[] = [];
  for (const change of changes.toSorted((a, b) => a.start - b.start || a.end - b.end)) {
    const last = groups.at(-1);
    if (last && (change.start < last.end || change.end === last.start)) {
      last.group.push(change);
      last.end = Math.max(last.end, change.end);
    } else groups.push({ start: change.start, end: change.end, group: [change] });
  }
  return groups;
}
