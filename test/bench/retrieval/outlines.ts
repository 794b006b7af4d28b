import { createHash } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { languageOf } from '../../../src/core/codebase/languages/table';
import { treeSitterOutliner } from '../../../src/node/codebase/treeSitter';

// No time limit, so that a busy machine ranks as an idle one does.
const parse = treeSitterOutliner(path.join(__dirname, 'grammars'), Infinity);

/** The shipped outliner. Given a folder, it keeps each outline there for the next run. */
export function outliner(folder) {
  if (!folder) return parse;
  fs.mkdirSync(folder, { recursive: true });
  return async (file, text) => {
    const kept = path.join(folder, createHash('sha1').update(languageOf(file).query).update(text).digest('hex'));
    if (fs.existsSync(kept)) return JSON.parse(fs.readFileSync(kept, 'utf8'));
    const outline = await parse(file, text);
    fs.writeFileSync(`${kept}.new`, JSON.stringify(outline));
    fs.renameSync(`${kept}.new`, kept);
    return outline;
  };
}
