import { dirname, relative } from 'pathe';
import { plural } from '../../base/text';
import { isInside, resolveFrom } from '../../workspace/paths';
import { startsWithVariable } from '../../workspace/writtenPath';
import { importsInProse, withoutCode } from '../assistants/imports';
import type { ContextDocument } from '../document';
import { rewriteSpans } from '../formats/markdown';
import { stampedPassage } from '../includes/copyStamp';
import { formatInclude } from '../includes/formatInclude';
import type { Site } from '../includes/includeSites';
import { findInPlace, inPlaceMarker } from '../includes/inPlace';
import type { Target } from '../includes/targets';
import { MAX_INCLUDE_DEPTH } from '../limits';
import type { ProjectDraft } from './projectDraft';
import { withoutPointers } from './pointers';

/** Lines `first` to `last` of a file, from 0, and what takes their place. Empty text removes them. */
export interface LineEdit {
  first: number;
  last: number;
  text: string;
}

export function withLineEdits(text: string, edits: LineEdit[]): string {
  const lines = text.split('\n');
  for (const { first, last, text: own } of edits.toSorted((a, b) => b.first - a.first)) {
    const leavesGap = !own && lines[first - 1] === '' && !lines[last + 1];
    lines.splice(first - Number(leavesGap), last - first + 1 + Number(leavesGap), ...(own ? [own] : []));
  }
  return lines.join('\n');
}

interface SiteText {
  text: string;
  documents: ContextDocument[];
}

/** Works out the text of a rule's includes, as it would stand in a file in `folder`. Each file comes once. */
export class IncludedText {
  /** The included files that may be copied, in their order. */
  readonly documents: ContextDocument[] = [];
  /** For each that may not, its path and why, as the start of a sentence. */
  readonly withheld: string[] = [];

  /** `seen` holds the real paths of the files that arrive anyway, and grows. */
  constructor(
    private readonly draft: ProjectDraft,
    private readonly folder: string,
    private readonly seen: Set<string>,
  ) {}

  /** The text for each of the document's includes that can be written out. */
  async bySite(document: ContextDocument, via: ContextDocument[] = []): Promise<Map<Site, string>> {
    return new Map(Array.from(await this.withDocumentsBySite(document, via), ([site, { text }]) => [site, text]));
  }

  /** The same, with the files that each text holds. */
  async withDocumentsBySite(document: ContextDocument, via: ContextDocument[] = []): Promise<Map<Site, SiteText>> {
    this.seen.add(document.realPath);
    const texts = new Map<Site, SiteText>();
    for (const site of (await this.draft.graph.sitesOf(document, via)).sites) {
      const parts: string[] = [];
      const earlier = this.documents.length;
      let isWritable = false;
      for (const target of site.targets) {
        const text = await this.ofTarget(target, [...via, document]);
        isWritable ||= text !== undefined;
        // An assistant that imports it still does.
        parts.push(text ?? this.importOf(target));
      }
      if (site.omitted > 0)
        this.withheld.push(`${site.written} matches more than ${plural(site.targets.length, 'file')}`);
      if (isWritable && site.omitted === 0)
        texts.set(site, { text: parts.filter(Boolean).join('\n\n'), documents: this.documents.slice(earlier) });
    }
    return texts;
  }

  /** The document's body with its includes written out, and no markers. */
  async whole(document: ContextDocument, via: ContextDocument[] = []): Promise<string> {
    const texts = await this.bySite(document, via);
    const { sites } = await this.draft.graph.sitesOf(document, via);
    const inSentences = sites.filter((site) => site.inline && texts.has(site));
    const linked = withLinksFor(inSentences, document.body, document.bodyLine);
    const edits = sites
      .filter(({ inline }) => !inline)
      .map((site) => ({
        ...linesOfSite(site, document.bodyLine),
        text: texts.get(site) ?? site.targets.map((target) => this.importOf(target)).join('\n'),
      }));
    const own = withLineEdits(await this.moved(linked, dirname(document.realPath)), edits);
    const parts = [await withoutPointers(own), ...inSentences.map((site) => texts.get(site) ?? '')];
    return parts.flatMap((part) => part.replace(/^\s*\n/, '').trimEnd() || []).join('\n\n');
  }

  private importOf({ written, file }: Target): string {
    return startsWithVariable(written) || /^[~/]/.test(written) ? `@${written}` : formatInclude(this.folder, file);
  }

  private async ofTarget(target: Target, via: ContextDocument[]): Promise<string | undefined> {
    if (this.seen.has(target.realPath ?? '')) return '';
    const document = await this.copyable(target, via.length);
    if (typeof document === 'string') return void this.withheld.push(`${target.written} ${document}`);
    this.documents.push(document);
    return this.whole(document, via);
  }

  /** The document, or why its text must stay where it is. */
  private async copyable(target: Target, depth: number): Promise<ContextDocument | string> {
    const { graph, gate } = this.draft;
    if (startsWithVariable(target.written) || target.written.startsWith('~') || !isInside(gate.root, target.file))
      return 'is outside the repository';
    const document = target.refusal ?? (await graph.read(target.file));
    if (document.state !== 'loaded') return document.reason.split('. ')[0] ?? '';
    if (gate.display(document.realPath).split('/').includes('.git')) return 'is outside the repository';
    if (await this.draft.isIgnored(document.realPath)) return 'is ignored by git';
    if (document.problems.some(({ code }) => code === 'secret.redacted')) return 'holds a secret';
    if (document.problems.some(({ code }) => code === 'file.encoding')) return 'is not UTF-8';
    return depth > MAX_INCLUDE_DEPTH ? `is more than ${MAX_INCLUDE_DEPTH} includes deep` : document;
  }

  /** With its links and `@` paths leading from our folder to the same files. */
  private async moved(text: string, from: string): Promise<string> {
    if (from === this.folder) return text;
    const links = Array.from(
      (await withoutCode(text)).matchAll(/(?<=\]\()[^\s():#/][^\s():#]*(?=[\s)#])/g),
      (link) => ({
        start: link.index,
        path: link[0],
      }),
    );
    const mentions = (await importsInProse(text)).map(({ start, path }) => ({ start: start + 1, path }));
    const spans = [];
    for (const { start, path } of [...links, ...mentions].sort((a, b) => a.start - b.start))
      if (text.startsWith(path, start) && (await this.draft.finder.stat(resolveFrom(from, path))))
        spans.push({ start, end: start + path.length });
    return rewriteSpans(text, spans, (path) => relative(this.folder, resolveFrom(from, path)) || '.');
  }
}

export const linesOfSite = ({ at, closingLine = at.line }: Site, firstLine = 1): { first: number; last: number } => ({
  first: at.line - firstLine,
  last: closingLine - firstLine,
});

/** An import in a sentence becomes a link, or the assistants that expand it would get its text twice. */
export function withLinksFor(sites: Site[], text: string, firstLine = 1): string {
  const lines = text.split('\n');
  for (const { at, written } of sites.toReversed()) {
    const line = lines[at.line - firstLine] ?? '';
    const start = line.indexOf(`@${written}`, at.columns[0]);
    if (start >= 0)
      lines[at.line - firstLine] =
        `${line.slice(0, start)}[${written}](${written})${line.slice(start + written.length + 1)}`;
  }
  return lines.join('\n');
}

/** With its markers. Undefined if the text would hide the closing one, as an unclosed code fence does. */
export async function inPlaceIncludeOf(written: string, text: string): Promise<string | undefined> {
  const all = [inPlaceMarker('begin', written), await stampedPassage(text), inPlaceMarker('end', written)].join('\n');
  const [found] = await findInPlace(all);
  return found?.written === written && found.last === all.split('\n').length - 1 ? all : undefined;
}
