import { dirname } from 'pathe';
import { remember } from '../../base/memoize';
import { problem, type Place, type Problem } from '../../base/problems';
import { plural, positionsIn } from '../../base/text';
import type { Gate } from '../../workspace/gate';
import { isGlob } from '../../workspace/globs';
import type { ImportStyle } from '../assistants/assistant';
import type { ContextDocument } from '../document';
import { formatOf } from '../formats/formats';
import { MAX_MENTIONS } from '../limits';
import { endsLikeFile, findAtPaths, hasBareSpace, type AtPath } from './includeSyntax';
import { findInPlace } from './inPlace';
import { resolveTargets, type Target, type Targets } from './targets';

/** A place where a document asks for files. */
export interface Site extends Targets {
  written: string;
  at: Required<Place>;
  /** The directories that it is tried from, in order. */
  bases: string[];
  /** The offsets of its line in the body. */
  start: number;
  end: number;
  /** It stands in a sentence, which stays, and its files follow the document's text. */
  inline: boolean;
  /** How the file's own tool reads imports. */
  style?: ImportStyle;
  /** Set where its text is written in place: the line of the closing marker. `at` is then the opening one. */
  closingLine?: number;
}

export interface Sites {
  sites: Site[];
  problems: Problem[];
}

/** Decides which of a document's `@path`s are includes. With its tool's `style`, those in sentences count too, and all that the tool imports. */
export async function findSites(gate: Gate, document: ContextDocument, style?: ImportStyle): Promise<Sites> {
  const { realPath, file, body, bodyLine } = document;
  const lines = await findAtPaths(body);
  const found: Sites = { sites: await sitesInPlace(gate, document), problems: [] };
  if (lines.length === 0) return found;
  const bases = includeBases(file, realPath);

  const ofTool = await toolImports(body, style);
  let mentions = 0;
  for (const { index, start, end, whole, inline } of lines) {
    if ((mentions += Math.max(inline.length, whole ? 1 : 0)) > MAX_MENTIONS) {
      const message = `Only the first ${plural(MAX_MENTIONS, '@ path')} of a file are looked at. Use a glob, or split the file.`;
      found.problems.push(problem('budget.exceeded', message, { ...gate.placeOf(realPath), line: bodyLine + index }));
      break;
    }
    const siteOf = async ({ written, columns }: AtPath, isInline: boolean): Promise<Site> => {
      const at = { path: gate.display(realPath), file: realPath, line: bodyLine + index, columns };
      return {
        written,
        at,
        bases,
        start,
        end,
        inline: isInline,
        style,
        ...(await resolveTargets(gate, bases, written, realPath)),
      };
    };

    const imported: Site[] = [];
    for (const mention of ofTool.get(index) ?? []) {
      const site = await siteOf(mention, true);
      if (await namesFile(gate, site.targets[0])) imported.push(site);
    }

    if (whole && (whole.looksLikePath || !isGlob(whole.written) || whole.written.includes('/'))) {
      const site = await siteOf(whole, false);
      // "@./a.md and more" is a sentence, though it starts like a path.
      const isSentence =
        hasBareSpace(whole.written) &&
        inline[0]?.written !== whole.written &&
        inline[0]?.looksLikePath &&
        /\.\w+$/.test(inline[0].written);
      // Without a slash, `@docs` may be a tag or a team.
      const namesFolder = site.targets[0]?.isDirectory && /\w[/\\]/.test(whole.written);
      const isMeant =
        !isSentence && (whole.looksLikePath || namesFolder || (await startsInFolder(gate, bases, whole.written)));
      if ((isMeant && imported.length === 0) || (await namesFile(gate, site.targets[0]))) {
        found.sites.push(site);
        continue;
      }
    }
    const inLine = new Map(imported.map((site) => [site.at.columns[0], site]));
    for (const mention of inline) {
      if (/[*?]/.test(mention.written)) continue;
      const site = await siteOf(mention, true);
      const isReal = await namesFile(gate, site.targets[0]);
      if (style && (isReal || /^(~|%USERPROFILE%)[/\\].*\.\w+$/i.test(mention.written)))
        inLine.set(mention.columns[0], site);
      else if (isReal && !site.targets[0]?.refusal) found.problems.push(inlineHint(site));
    }
    found.sites.push(...[...inLine.values()].sort((a, b) => a.at.columns[0] - b.at.columns[0]));
  }
  found.sites.sort((a, b) => a.at.line - b.at.line);
  return found;
}

/** Reading a document has emptied the copies that count as includes. */
async function sitesInPlace(gate: Gate, { realPath, file, body, bodyLine }: ContextDocument): Promise<Site[]> {
  const includes = (await findInPlace(body)).filter(({ text }) => !text.trim()).slice(0, MAX_MENTIONS);
  if (includes.length === 0) return [];
  const bases = includeBases(file, realPath);
  const starts = [0, ...Array.from(body.matchAll(/\n/g), ({ index }) => index + 1), body.length + 1];
  const sites: Site[] = [];
  for (const { written, first, last } of includes) {
    const [start = 0, next = 0, after = 0] = [starts[first], starts[first + 1], starts[last + 1]];
    sites.push({
      written,
      at: { ...gate.placeOf(realPath), line: bodyLine + first, columns: [0, next - start - 1] },
      bases,
      start,
      end: after - 1,
      inline: false,
      closingLine: bodyLine + last,
      ...(await resolveTargets(gate, bases, written, realPath)),
    });
  }
  return sites;
}

/** The paths that a file's own tool finds in it, by 0-based line. A `#fragment` is no part of one. */
async function toolImports(body: string, style?: ImportStyle): Promise<Map<number, AtPath[]>> {
  const byLine = new Map<number, AtPath[]>();
  const positionOf = positionsIn(style ? body : '');
  for (const { start, end, path } of (await style?.find(body))?.slice(0, MAX_MENTIONS) ?? []) {
    const { line, column } = positionOf(start);
    const { length } = path.includes('#') ? `@${path}` : body.slice(start, end).replace(/#.*/, '');
    if (!/[*?]/.test(path))
      remember(byLine, line - 1, () => []).push({
        written: path,
        columns: [column, column + length],
        looksLikePath: false,
      });
  }
  return byLine;
}

/** The directories that a file's includes are tried from, in order. */
export function includeBases(file: string, realPath: string): string[] {
  const governed = /\.mdc$/i.test(file) ? formatOf(file)?.directory : undefined;
  return [dirname(realPath), ...(governed ? [governed] : [])];
}

/** Tells `@Team Notes/gone.md`, whose folder exists, from the sentence `@see docs/a.md`. */
async function startsInFolder(gate: Gate, bases: string[], written: string): Promise<boolean> {
  const folder = /^(.*\S)[/\\][^\s/\\][^/\\]*$/.exec(written)?.[1];
  if (!folder || !endsLikeFile(written)) return false;
  return (await resolveTargets(gate, bases, folder)).targets[0]?.isDirectory === true;
}

async function namesFile(gate: Gate, target: Target | undefined): Promise<boolean> {
  if (!target || target.refusal?.state === 'missing') return false;
  if (!target.refusal) return !target.isDirectory;
  // A refusal does not say whether the file exists, and `@/components/ui` must stay text.
  const mayLook = gate.rootOf(target.file) !== undefined || !(gate.policy.restricted || target.file.startsWith('//'));
  return mayLook && (await gate.workspace.stat(target.file))?.kind === 'file';
}

function inlineHint({ written, at }: Site): Problem {
  return problem('include.inline', `@${written} is sent as text. Put it on its own line to include the file.`, at, [
    { kind: 'ownLine' },
  ]);
}
