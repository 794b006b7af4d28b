import { flattenSources, type ContextSection, type Source, type Span } from '../context/projectContext';

/** The end of a file whose start the reader has. */
export interface MissingEnd {
  line: number;
  text: string;
}

/** By real path. */
export interface PartlySent {
  missingEnds?: Map<string, MissingEnd>;
  /** Files that there is no room for. The caller names them. */
  omitted?: Set<string>;
}

/**
 * A rule file's section without the text of the files in `known`, at any depth. What those include stays. Empty when
 * nothing is left.
 */
export function withoutKnownFiles(
  { text, source }: ContextSection,
  known: Set<string>,
  partly: PartlySent = {},
): string {
  const { missingEnds, omitted } = partly;
  const isChanged = ({ realPath = '' }: Source) => [known, missingEnds, omitted].some((files) => files?.has(realPath));
  if (!source?.span || !flattenSources([source]).some(isChanged)) return text;

  /** Undefined if nothing is left of the file, or of what it includes. */
  function bodyOf({ realPath = '', includes }: Source, own: Span): string | undefined {
    const included = includes
      .flatMap((include) => {
        const { span } = include;
        if (!span) return [];
        const body = bodyOf(include, span);
        if (body === undefined && omitted?.has(include.realPath ?? '')) return { ...span, block: '' };
        const [opening, closing] = [text.slice(span.start, span.bodyStart), text.slice(span.bodyEnd, span.end)];
        const shown = body?.trimEnd() ?? '[You have this file already.]';
        return { ...span, block: `${opening}${shown}\n${closing.trimStart()}`, isNew: body !== undefined };
      })
      .sort((a, b) => a.start - b.start);
    const blocks = included.flatMap((each) => ('isNew' in each && each.isNew ? each.block.trimStart() : []));
    const onlyIncludes = (why: string): string | undefined =>
      blocks.length > 0 ? [`[${why} It includes what follows.]`, ...blocks].join('\n') : undefined;
    if (known.has(realPath)) return onlyIncludes('You have this file already.');
    if (omitted?.has(realPath)) return onlyIncludes('There is no room for this file.');
    const end = missingEnds?.get(realPath);
    if (end)
      return [`[Your copy of this file is cut. It goes on from line ${end.line}:]`, end.text, ...blocks].join('\n');
    const pieces = included.map(
      ({ start, block }, n) => text.slice(included[n - 1]?.end ?? own.bodyStart, start) + block,
    );
    return pieces.join('') + text.slice(included.at(-1)?.end ?? own.bodyStart, own.bodyEnd);
  }

  const body = bodyOf(source, source.span);
  return body === undefined ? '' : text.slice(0, source.span.bodyStart) + body;
}
