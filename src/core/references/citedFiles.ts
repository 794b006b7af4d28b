import { refusalMessage } from '../workspace/gate';
import { listFiles } from '../workspace/listing';
import { childOf, foldFor, resolveFrom, toCorePath } from '../workspace/paths';
import type { FileInfo } from '../workspace/workspace';
import type { ReferenceHost } from './reference';

/**
 * What a path in a reply may mean: the file at that path, else those whose path ends so, of which any that are in play
 * win. A model chose the path, so the gate judges it. Rejects with the reason when there is none.
 */
export async function citedFiles(
  written: string,
  { gate, folders, filesInPlay = [] }: Pick<ReferenceHost, 'gate' | 'folders' | 'filesInPlay'>,
): Promise<Pick<FileInfo, 'realPath' | 'kind'>[]> {
  const bases = [...new Set([folders[0]?.path ?? gate.root, gate.root, ...folders.map(({ path }) => path)])];
  const named = (folders.length > 1 ? folders : []).flatMap(({ name, path }) =>
    written.startsWith(`${name}/`) ? resolveFrom(path, `.${written.slice(name.length)}`) : [],
  );
  let refusal;
  for (const path of [...named, ...bases.map((base) => resolveFrom(base, written))]) {
    const verdict = await gate.judge(path);
    if (verdict.state === 'allowed') return [verdict];
    if (verdict.state !== 'missing') refusal ??= verdict;
  }
  if (refusal) throw new Error(refusalMessage(written, refusal));

  const fold = foldFor(gate.workspace.ignoresCase);
  const ending = fold(`/${toCorePath(written)}`);
  const listed = bases.map(async (base) => (await listFiles(gate, base)).map((file) => childOf(base, file)));
  const found = [...new Set((await Promise.all(listed)).flat().filter((file) => fold(file).endsWith(ending)))];
  if (found.length === 0) throw new Error(`${written} is not in this project.`);
  const inPlay = found.filter((file) => filesInPlay.includes(file));
  return (inPlay.length > 0 ? inPlay : found).map((realPath) => ({ realPath, kind: 'file' }));
}
