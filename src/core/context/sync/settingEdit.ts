import { childOf } from '../../workspace/paths';
import { insertLines, valueAt, type Splice } from '../../workspace/settingsFormats/format';
import { JSON_FORMAT } from '../../workspace/settingsFormats/json';
import { TOML_FORMAT } from '../../workspace/settingsFormats/toml';
import type { ProjectSetting } from '../assistants/assistant';
import type { ProjectDraft, PlannedEdit } from './projectDraft';

const spliced = (text: string, splices: Splice[]): string =>
  splices
    .toSorted((a, b) => a.start - b.start)
    .reduceRight((own, splice) => own.slice(0, splice.start) + splice.text + own.slice(splice.end), text);

/** Sets one value, and leaves every other character. Gives no edit for a file that cannot be parsed. */
export async function settingEdit(
  draft: ProjectDraft,
  { file: path, keys }: ProjectSetting,
  change: (old: unknown) => unknown,
  why: string,
): Promise<PlannedEdit[]> {
  const file = childOf(draft.gate.root, path);
  const text = (await draft.textOf(file)) ?? '';
  const format = path.endsWith('.toml') ? TOML_FORMAT : JSON_FORMAT;
  try {
    const tree = format.parse(text);
    const value = change(valueAt(tree, keys));
    const absent = keys.findIndex((_, index) => valueAt(tree, keys.slice(0, index + 1)) === undefined);
    const nested = keys.slice(absent + 1).reduceRight((inner, key) => ({ [key]: inner }), value);
    let splices: Splice[];
    if (absent < 0) splices = format.replace(text, keys, format.print(value).replaceAll('","', '", "'));
    else if (format === TOML_FORMAT && keys.length === 1)
      splices = [topLevelPair(text, `${keys[0]} = ${format.print(value)}`)];
    else splices = format.insert(text, keys.slice(0, absent + 1), nested);
    const after = spliced(text, splices).replace(/\["[^\n]*"\]/g, (list) =>
      text.includes(list) ? list : list.replaceAll('","', '", "'),
    );
    const isSet = JSON.stringify(valueAt(format.parse(after), keys)) === JSON.stringify(value);
    return isSet && after !== text ? [{ file, text: after, why }] : [];
  } catch {
    return [];
  }
}

/** It must stand above every table. A `#:schema` line stays first. */
function topLevelPair(text: string, pair: string): Splice {
  const at = /^#:.*\n/.exec(text)?.[0].length ?? 0;
  return insertLines(text, at, /^[#[]/.test(text.slice(at)) ? `${pair}\n` : pair);
}
