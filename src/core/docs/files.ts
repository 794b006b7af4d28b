import { compareText, grouped, plural } from '../base/text';
import { isDependencyFolder } from '../workspace/dependencies';
import type { Gate } from '../workspace/gate';
import { childOf } from '../workspace/paths';
import { formOf, type Form } from './document';

const MAX_LISTED = 50_000;
const NOT_DOCUMENTATION = /^(\.|(licen[sc]es?|copying|notice|third.?party.?(licen[sc]e|notice).*)(\.\w+)?$)/i;
/** Only code can be a test. `test.d.ts`, `docs/test/mocks.md` and Python's `django/test` document an API. */
const TESTS: Partial<Record<Form, RegExp>> = {
  script: /\/_*tests?_*[/.]|\.(test|spec)\./i,
  python: /\/(tests\/|test_[^/]*$|conftest\.py$)/,
  go: /_test\.go$|\/testdata\//,
  rust: /^\/(tests|benches)\/|\/tests\.rs$/,
};
const ORDER = ['prose', 'declarations', 'python', 'go', 'rust', 'script'];

/**
 * The files in or among `places` that may hold documentation, the likeliest first. The gate has yet to judge them.
 * `leftOut` tells of what else there is.
 */
export async function listDocumentation({ workspace }: Gate, places: string[]) {
  const files = new Set<string>();
  const folders: { path: string; top: string }[] = [];
  for (const path of places)
    if ((await workspace.stat(path))?.kind === 'directory') folders.push({ path, top: path });
    else if (formOf(path)) files.add(path);
  let [webPages, isCut] = [0, false];
  for (const { path, top } of folders) {
    if ((isCut = files.size + folders.length > MAX_LISTED)) break;
    for (const { name, kind } of await workspace.readDirectory(path)) {
      const child = childOf(path, name);
      if (NOT_DOCUMENTATION.test(name) || isDependencyFolder(name)) continue;
      if (kind === 'directory') folders.push({ path: child, top });
      else if (/\.html?$/i.test(name)) webPages++;
      else if (formOf(name) && !isTest(child.slice(top.length))) files.add(child);
    }
  }
  const hasTypes = [...files].some((file) => formOf(file) === 'declarations');
  const isWanted = (file: string) =>
    formOf(file) === 'script' ? !hasTypes : !(/\.d\.[cm]ts$/.test(file) && files.has(file.replace(/[cm]ts$/, 'ts')));
  const placeOf = (file: string) =>
    /\/(readme[^/]*|METADATA|PKG-INFO)$/i.test(file) && isAtTop(file, places) ? -1 : ORDER.indexOf(formOf(file) ?? '');
  const paths = [...files]
    .filter(isWanted)
    .map((file) => ({ file, place: placeOf(file), depth: file.split('/').length }))
    .sort((a, b) => a.place - b.place || a.depth - b.depth || compareText(a.file, b.file))
    .map(({ file }) => file);
  const leftOut = [
    isCut && `all after the first ${grouped(MAX_LISTED)} files and folders. Name a narrower folder.`,
    // A few beside the real documentation are examples or reports.
    webPages > paths.length && `${plural(webPages, 'HTML file')}. Serve the folder and name its address.`,
  ].filter((what) => what !== false);
  return { paths, leftOut };
}

/** `path` starts with a slash, at the package's own folder. */
export const isTest = (path: string): boolean => TESTS[formOf(path) ?? 'prose']?.test(path) ?? false;

const isAtTop = (file: string, places: string[]) =>
  places.includes(file) || places.includes(file.slice(0, file.lastIndexOf('/')));
