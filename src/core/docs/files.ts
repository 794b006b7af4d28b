import { compareText } from '../base/text';
import { isDependencyFolder } from '../workspace/dependencies';
import type { Gate } from '../workspace/gate';
import { childOf } from '../workspace/paths';
import { formOf } from './document';

const MAX_LISTED = 50_000;
const NOT_DOCUMENTATION = /^(\.|(_*tests?_*|licen[sc]es?|copying|notice|third.?party.*)(\.\w+)?$)|\.(test|spec)\./i;
const ORDER = ['prose', 'declarations', 'python', 'script'];

/** The files in or among `places` that may hold documentation, the likeliest first. The gate has yet to judge them. */
export async function listDocumentation({ workspace }: Gate, places: string[]): Promise<string[]> {
  const files = new Set(places.filter(formOf));
  const folders = [...places];
  // A package named `chart.js` is a folder.
  for (const place of files) if ((await workspace.stat(place))?.kind !== 'file') files.delete(place);
  for (const folder of folders) {
    if (files.size + folders.length > MAX_LISTED) break;
    for (const { name, kind } of await workspace.readDirectory(folder)) {
      if (NOT_DOCUMENTATION.test(name) || isDependencyFolder(name)) continue;
      if (kind === 'directory') folders.push(childOf(folder, name));
      else if (formOf(name)) files.add(childOf(folder, name));
    }
  }
  const hasTypes = [...files].some((file) => formOf(file) === 'declarations');
  const isWanted = (file: string) =>
    formOf(file) === 'script' ? !hasTypes : !(/\.d\.[cm]ts$/.test(file) && files.has(file.replace(/[cm]ts$/, 'ts')));
  const placeOf = (file: string) =>
    /\/(readme[^/]*|METADATA)$/i.test(file) && isAtTop(file, places) ? -1 : ORDER.indexOf(formOf(file) ?? '');
  return [...files]
    .filter(isWanted)
    .map((file) => ({ file, place: placeOf(file), depth: file.split('/').length }))
    .sort((a, b) => a.place - b.place || a.depth - b.depth || compareText(a.file, b.file))
    .map(({ file }) => file);
}

const isAtTop = (file: string, places: string[]) =>
  places.includes(file) || places.includes(file.slice(0, file.lastIndexOf('/')));
