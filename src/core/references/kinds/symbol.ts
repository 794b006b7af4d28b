import { problem } from '../../base/problems';
import { listOf, plural, printable } from '../../base/text';
import { UNPARSED, type SymbolLocation } from '../../codebase/codebase';
import { resolveFrom } from '../../workspace/paths';
import { invalid } from '../failures';
import { nameOfPath } from '../locate';
import type { ReferenceHost, Resolved, Resolver } from '../reference';
import { withoutCjkEnding } from '../values';
import { excerpt, fenceLanguageOf } from './file';

const MAX_DEFINITIONS = 20;
const MAX_LISTED = 50;

export const resolveSymbol: Resolver = async (reference, host) => {
  const { codebase, gate, signal } = host;
  const name = withoutCjkEnding(reference.value).replace(/\(\)$/, '');
  let found = await codebase.findSymbol(reference.value, signal);
  const isUndefined = () => found.every(({ kind }) => kind === UNPARSED);
  if (isUndefined() && name !== reference.value) found = await codebase.findSymbol(name, signal);
  if (isUndefined() && found.length > 0) {
    const places = found.map(
      ({ path, startLine }) => `${printable(nameOfPath(host, resolveFrom(gate.root, path)))}:${startLine}`,
    );
    return invalid(
      reference,
      `has no definition that could be found. The name stands in ${places.join(', ')}, whose language is not parsed. Attach the lines with @file, or use @codebase`,
    );
  }
  const definitions = found.filter((inner) => !found.some((outer) => encloses(outer, inner)));

  const parts: Resolved[] = [];
  for (const { path, startLine: start, endLine: end } of definitions.slice(0, MAX_DEFINITIONS)) {
    const file = await gate.read(resolveFrom(gate.root, path));
    if (file.state !== 'loaded') continue;
    const part = excerpt(file, { ...reference, range: { start, end } });
    const content = `${nameOfPath(host, file.realPath)}:${start}-${end}\n${part.content}`;
    if (part.state === 'loaded') parts.push({ ...part, content, language: fenceLanguageOf(path) });
  }
  if (parts.length === 0) return invalid(reference, `names no definition in this project. ${await remedy(name, host)}`);

  const contents = parts.map(({ content }) => content);
  const problems = parts.flatMap((part) => part.problems ?? []);
  const leftOut = definitions.length - MAX_DEFINITIONS;
  if (leftOut > 0) {
    const what = `${plural(leftOut, 'more definition')} left out`;
    contents.push(`[...truncated: ${what}]`);
    problems.push(
      problem('budget.exceeded', `${reference.text} has ${what}. Write it as Class.method.`, reference.origin),
    );
  }
  return {
    state: leftOut > 0 ? 'truncated' : 'loaded',
    key: `symbol:${parts.map(({ key }) => key).join()}`,
    content: contents.join('\n'),
    language: new Set(parts.map(({ language }) => language)).size === 1 ? parts[0]?.language : '',
    files: [...new Set(parts.flatMap(({ files }) => files ?? []))],
    problems,
  };
};

/** A method is often asked for under a class that only inherits it. */
async function remedy(name: string, { codebase, signal }: ReferenceHost): Promise<string> {
  const member = /[.:#>]([^.:#>]+)$/.exec(name)?.[1];
  const found = member ? await codebase.findSymbol(member, signal) : [];
  const names = new Set(found.filter(({ kind }) => kind !== UNPARSED).map((other) => printable(other.name)));
  return names.size > 0
    ? `These end in the same name: ${listOf([...names])}`
    : 'Pick one from the list after @symbol:, or use @codebase';
}

export async function listSymbols({ codebase, signal }: ReferenceHost, typed: string): Promise<string[]> {
  return [...new Set((await codebase.searchSymbols(typed, MAX_LISTED, signal)).map(({ name }) => name))];
}

/** As a class holds a constructor of the same name. */
function encloses(outer: SymbolLocation, inner: SymbolLocation): boolean {
  const isLonger = outer.endLine - outer.startLine > inner.endLine - inner.startLine;
  return isLonger && outer.path === inner.path && outer.startLine <= inner.startLine && inner.endLine <= outer.endLine;
}
