import { dirname } from 'pathe';
import { problem, type Problem } from '../base/problems';
import { plural } from '../base/text';
import { isPath, type Reference } from '../references/reference';
import { unreadProblems, type ContextDocument } from './document';
import type { HeaderValue } from './formats/header';
import type { IncludeGraph } from './includes/includeGraph';
import { MAX_GLOB_MATCHES, resolveTargets } from './includes/targets';
import { MAX_INCLUDED_FILES } from './limits';
import type { ContextEntry } from './projectContext';

/** The `context:` entries of one `.hermes.md`. Files go through the gate and the scanner like includes. */
export async function readContextEntries(graph: IncludeGraph, { header, realPath }: ContextDocument) {
  const { gate } = graph;
  const entries: ContextEntry[] = [];
  const problems: Problem[] = [];

  const parts = (await Promise.all((header.values('context') ?? []).map(partsOf))).flat();
  for (const [index, { text, line, reference }] of parts.entries()) {
    const at = { ...gate.placeOf(realPath), line };
    if (Math.max(index, entries.length) >= MAX_INCLUDED_FILES) {
      const message = `"context" stops here, after ${plural(MAX_INCLUDED_FILES, 'file')}. Attach fewer, or use @codebase.`;
      problems.push(problem('budget.exceeded', message, at));
      break;
    }
    if (reference?.kind === 'url') {
      problems.push(
        problem(
          'reference.invalid',
          '"context" cannot fetch a URL. Save the page in the project, or mention it in the chat.',
          at,
        ),
      );
      continue;
    }
    if (reference && !isPath(reference)) {
      entries.push({ reference: text, at });
      continue;
    }

    const written = reference?.value ?? text;
    const { targets, omitted } = await resolveTargets(gate, [dirname(realPath)], written, realPath);
    if (omitted > 0) {
      problems.push(
        problem(
          'budget.exceeded',
          `${written} matches ${plural(omitted, 'more file')} than the limit of ${MAX_GLOB_MATCHES}. Narrow the pattern.`,
          at,
        ),
      );
    }
    for (const target of targets) {
      const read = target.refusal ?? (target.isDirectory ? undefined : await graph.read(target.file));
      const isAttachable = !read || read.state === 'loaded' || (read.state !== 'blocked' && read.binary);
      if (isAttachable) entries.push({ file: target.realPath ?? target.file, range: reference?.range, at });
      else problems.push(...unreadProblems(read, target.written, at));
    }
  }
  return { entries, problems };
}

/** An item is a path, or any number of references. */
export async function partsOf({ text, line }: HeaderValue): Promise<(HeaderValue & { reference?: Reference })[]> {
  // The grammar brings every resolver with it, which activation does not need.
  const references = text.startsWith('@') ? (await import('../references/grammar')).parseReferences(text) : [];
  return references.length > 0
    ? references.map((reference) => ({ text: reference.text, line, reference }))
    : [{ text, line }];
}
