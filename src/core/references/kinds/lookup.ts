import { problem } from '../../base/problems';
import { TRUNCATION_MARKER } from '../../base/markers';
import { plural, printable } from '../../base/text';
import type { RootLookup } from '../../codebase/codebase';
import { languageOf } from '../../codebase/languages/table';
import { MATCHES, type ListedFile, type LookupRequest, type MatchedBy } from '../../codebase/lookup/found';
import { resolveFrom } from '../../workspace/paths';
import { ambiguous, invalid, refused } from '../failures';
import { formatReference } from '../format';
import { locate, locatePath, nameOfPath } from '../locate';
import type { Reference, ReferenceHost, Resolved, Resolver } from '../reference';
import { withoutCjkEnding } from '../values';
import { faultOfRange } from './file';

const NAME = /^[\p{L}_$][\p{L}\p{N}_$-]{0,200}(?:(?:\.|::?|#|->)[\p{L}_$][\p{L}\p{N}_$-]{0,200}){0,20}$/u;

const HEADINGS: Record<MatchedBy, string> = {
  outline: '',
  definition: 'Defined at:',
  import: 'Import it:',
  reexport: 'Use its names through a re-export:',
  package: 'See its package and hold one of its names (matched by name):',
  qualified: 'Written with its owner:',
  owner: 'Matched by name alone, in files that name its owner too:',
  name: 'Matched by name alone:',
  fileName: "Matched by the file's name or folder alone:",
};

/** `@outline`, `@uses` and `@tests`. */
export const resolveLookup: Resolver = async (written, host) => {
  const kind = written.kind as LookupRequest['kind'];
  const fault = faultOfRange(written);
  if (fault) return fault;
  // Looking for a file by its bare name lists the project, which a plain word is spared.
  const mayBeFile = kind === 'outline' || written.value.includes('.');
  const located = await (mayBeFile ? locate : locatePath)({ ...written, kind: 'file' }, host);
  const { path, inProject, namesakes } = located;
  const reference = { ...located.reference, kind };
  if (namesakes && namesakes.length > 1) return ambiguous(reference, namesakes, host);

  const name = withoutCjkEnding(written.value).replace(/\(\)$/, '');
  const mayBeName = kind !== 'outline' && NAME.test(name);
  const verdict = await host.gate.judge(path);
  const ask = async (subject: LookupRequest['subject']) => {
    await host.gate.credentials?.read();
    const knownSecrets = host.gate.credentials?.known.all;
    return host.codebase.lookUp({ kind, subject, range: written.range, knownSecrets }, host.signal);
  };

  if (mayBeName && !inProject) {
    const answers = await ask({ name });
    // A missing `cart.ts` has the form of a method's name too.
    const telling = kind === 'uses' && languageOf(name) ? ['definition'] : ['definition', 'owner'];
    const isFileName =
      (languageOf(name) ?? /\.[a-z]{1,4}$/.test(name)) &&
      !answers.some(({ files }) => files.some(({ match }) => telling.includes(match)));
    if (isFileName && verdict.state !== 'allowed') return refused(verdict, { ...reference, kind: 'file' }, host);
    const nothing = `No ${kind === 'tests' ? 'test' : 'code'} uses this name. Comments and prose are not searched.`;
    return resolvedFrom(answers, reference, host, nothing);
  }

  if (verdict.state !== 'allowed') return refused(verdict, { ...reference, kind: 'path' }, host);
  const answers = await ask({ path: verdict.realPath });
  if (answers.every(({ isUnknown }) => isUnknown)) {
    const reason =
      'is not in the index, which skips ignored, binary and very large files, and those outside the project';
    return invalid(reference, `${reason}. Attach it with @file or @folder`);
  }
  const nothing = {
    outline: `It has no definitions${written.range ? ' there' : ''}. Read it with @file or @folder.`,
    uses: 'No import of it was found. It may be an entry point, or be loaded by a path that is computed.',
    tests: 'No test imports it. Tests may reach it through the files that @uses lists.',
  }[kind];
  const resolved = resolvedFrom(answers, reference, host, nothing);
  const aside =
    mayBeName && !name.includes('.') ? `\nThis is about the path. For the name, write @${kind}:${name}()` : '';
  const drawnFrom = [...(resolved.drawnFrom ?? []), ...(verdict.kind === 'file' ? [verdict.realPath] : [])];
  return resolved.content ? { ...resolved, content: resolved.content + aside, drawnFrom } : resolved;
};

function resolvedFrom(answers: RootLookup[], reference: Reference, host: ReferenceHost, nothing: string): Resolved {
  const { range, origin } = reference;
  const found = answers.flatMap(({ root, files }) =>
    files.map((file) => ({ ...file, path: resolveFrom(root, file.path) })),
  );
  // One root may lie in another.
  const files = [...new Map(found.map((file) => [JSON.stringify(file), file])).values()];
  const pages = Math.max(...answers.map((answer) => answer.pages ?? 0));
  if (files.length === 0 && range && range.start > 1 && answers.every(({ pages }) => pages !== undefined))
    return invalid(reference, 'asks for a page past the last. Leave the number out for the first page');

  const lines = MATCHES.flatMap((match) => {
    const named = files
      .filter((file) => file.match === match)
      .map((file) => ({ ...file, path: printable(nameOfPath(host, file.path)) }));
    const more =
      match === 'definition' && answers.some((each) => each.moreDefinitions) ? ['and others, which @symbol gives'] : [];
    return named.length > 0 ? [HEADINGS[match], ...linesFor(named), ...more].filter(Boolean) : [];
  });
  const hasResults = files.some(({ match }) => match !== 'definition');
  lines.push(hasResults ? 'Read lines with @file:PATH:FROM-TO' : nothing);

  const later = answers.reduce((sum, answer) => sum + answer.later, 0);
  const rest = answers.find((answer) => answer.rest)?.rest;
  const page = (range?.end ?? 1) + 1;
  const next = formatReference({ ...reference, range: rest ?? { start: page, end: page } });
  const gone = rest
    ? `the definitions from line ${rest.start} on`
    : `${plural(later, 'more file')}, up to page ${pages}`;
  const isCut = rest !== undefined || later > 0;
  if (isCut) lines.push(`${TRUNCATION_MARKER}: ${gone}. Next: ${next}]`);
  const problems = answers.flatMap((answer) => answer.problems);
  if (isCut) problems.push(problem('budget.exceeded', `${reference.text} leaves out ${gone}. Add ${next}.`, origin));
  return {
    state: isCut ? 'truncated' : 'loaded',
    key: formatReference(reference),
    content: lines.join('\n'),
    drawnFrom: [...new Set(files.map(({ path }) => path))],
    problems,
  };
}

/** Neighbours without rows share their folder's name: `src/{a.ts:1, b.ts:4}`. */
function linesFor(files: ListedFile[]): string[] {
  const groups: { folder: string; names: string[]; rows?: string[] }[] = [];
  for (const { path, at, rows } of files) {
    const folder = /^[^"].*\//.exec(path)?.[0] ?? '';
    const name = path.slice(folder.length) + (at ? `:${at}` : '');
    const group = rows ? undefined : groups.find((each) => !each.rows && each.folder === folder);
    if (group) group.names.push(name);
    else groups.push({ folder, names: [name], rows });
  }
  return groups.flatMap(({ folder, names, rows = [] }) => [
    folder && names.length > 1 ? `${folder}{${names.join(', ')}}` : folder + names.join(', '),
    ...rows.map((row) => ` ${row}`),
  ]);
}
