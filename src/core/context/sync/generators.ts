import { childOf } from '../../workspace/paths';
import type { FileFinder } from '../assistants/fileFinder';
import { formatOf } from '../formats/formats';
import { OPENING_MARKER } from '../includes/inPlace';

/** Tools that write every assistant's rule files from a folder of their own, some without a word in those files. */
const SOURCE_FOLDERS = { '.rulesync/rules': 'rulesync', '.ruler': 'Ruler' };

const NOTICE = [
  /^\s*(<!--|#|\/\/|>)\W*(auto-?generated\b|generated (by|from|file)\b|do not edit\W*($|this file|by hand|directly|manually))/im,
  /^\W*this file (is|was) (auto-?|automatically )?generated\b/im,
];

/** The name of another tool that would write over our edit of this file. */
export async function generatorOf(finder: FileFinder, file: string, text: string): Promise<string | undefined> {
  for (const [folder, name] of Object.entries(formatOf(file) ? SOURCE_FOLDERS : {}))
    if (await finder.stat(childOf(finder.gate.root, folder))) return name;
  const top = text.slice(0, 1000).split('\n', 8).join('\n').split(OPENING_MARKER)[0] ?? '';
  return NOTICE.some((pattern) => pattern.test(top)) ? 'another generator' : undefined;
}
