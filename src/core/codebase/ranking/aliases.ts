import type { IndexedFile } from '../index/indexedFile';
import { isSecondary } from '../outline';
import { passagesOf } from '../passages/cutting';
import { codeIn, isCallable, isType, pageOf, type Passage } from '../passages/passage';
import type { ScoredFile } from './ranking';
import type { Reader } from './reading';

/** Of code, with the signature and the closing brace. */
const ALIAS_LINES = 3;
const BEFORE_VALUE = /\breturn\b|=>?\s|\{\s|:\n/;
const FORWARDED = /^\s*(?:await |new )?(?:[\w$]+(?:\.|::|->))*([\w$]+)\s*(?:[(<;]|$)/;

/**
 * What an alias stands for: `const parse = _parse(Error)`, or a function that only calls another. It is looked for in
 * the alias's own file, and then in the one of `files` that alone defines the name.
 */
export async function targetOf(alias: Passage, files: ScoredFile[], reader: Reader): Promise<Passage | undefined> {
  const { definition, page, size, end } = alias;
  if (!definition || size > ALIAS_LINES || !(isCallable(definition) || definition.kind === 'constant')) return;
  const code = codeIn(page, { start: Math.max(alias.start, definition.line), end }).map((line) => line.slice(0, 400));
  const values = code
    .join('\n')
    .replace(/\/\*.*?\*\//g, '')
    .split(BEFORE_VALUE)
    .slice(1);
  const names = values.flatMap((value) => FORWARDED.exec(value)?.[1] ?? []);
  const targetsIn = ({ outline }: IndexedFile) =>
    (outline?.definitions ?? []).filter(
      (other) => names.includes(other.name) && other !== definition && !isType(other) && !isSecondary(other),
    );
  const definers = files.map(({ file }) => file).filter((file) => file.role === page.file.role && targetsIn(file)[0]);
  const file = definers.length === 1 ? definers[0] : definers.find((each) => each === page.file);
  const [reading] = await reader.read(file ? [file] : []);
  if (!reading) return;
  const targets = targetsIn(reading.file);
  // Overloads come before the body.
  const target = targets.findLast(({ container }) => container === definition.container) ?? targets.at(-1);
  return passagesOf(pageOf(reading.file, reading.text)).find((passage) => passage.definition === target);
}
