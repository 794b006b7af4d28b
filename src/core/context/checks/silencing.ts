import { remember } from '../../base/memoize';
import type { Problem } from '../../base/problems';
import type { Gate } from '../../workspace/gate';
import { withoutCodeSpans } from '../formats/markdown';
import { blockAt, layoutOf, type RuleLayout } from './ruleLayout';
import { isContinued, silencingFixes } from './silencingComment';

// Not "ignore": Hermes Agent refuses a whole file that has that word in an HTML comment.
const COMMENT = /(?:<!--|#|\/\/)\s*hermes-disable-(line|next-line|next-block|file)\b((?:[ ,]+[a-z]+\.[a-z]+)*)/g;
const ONLY_A_COMMENT = /^[\s>]*(?:<!--|#|\/\/)\s*hermes-disable-next-/;

type Comments = Awaited<ReturnType<typeof readComments>>;

/** Drops the findings that a comment silences, and offers that comment for the others. */
export async function withoutSilenced(gate: Gate, problems: Problem[]): Promise<Problem[]> {
  const texts = new Map<string, Promise<Comments>>();
  const kept: Problem[] = [];
  for (const found of problems) {
    const { file = '', code, line = 1, fixes = [] } = found;
    const text = file && /^(rule|theory)\./.test(code) && (await remember(texts, file, () => readComments(gate, file)));
    if (!text) kept.push(found);
    else if (!silences(text, code, line))
      kept.push({ ...found, fixes: [...fixes, ...silencingFixes(found, file, text.layout)] });
  }
  return kept;
}

/** Tells whether a comment silences a code on a line. It reads each file once. */
export function silenceTestOf(gate: Gate): (file: string, code: string, line: number) => Promise<boolean> {
  const texts = new Map<string, Promise<Comments>>();
  return async (file, code, line) => silences(await remember(texts, file, () => readComments(gate, file)), code, line);
}

const silences = (text: Comments, code: string, line: number): boolean =>
  !!text?.comments.some(({ start, end, codes }) => start < line && line <= end && (codes?.includes(code) ?? true));

async function readComments(gate: Gate, file: string) {
  const read = await gate.readUnredacted(file);
  if (read.state !== 'loaded') return undefined;
  const layout = await layoutOf(file, read.text);
  // One that is only quoted, in a code span or as a sample in a code block, silences no more than a line of that block.
  const comments = layout.written.flatMap((line, index) =>
    Array.from(line.includes('hermes-disable-') ? withoutCodeSpans(line).matchAll(COMMENT) : [])
      .filter(([, reach]) => reach !== 'file' || !layout.isCode[index])
      .map(([, reach = '', codes]) => ({ ...linesReached(layout, index, reach), codes: codes?.match(/[a-z.]+/g) })),
  );
  return { layout, comments };
}

/** From 0, with `end` after the last. */
function linesReached(layout: RuleLayout, index: number, reach: string): { start: number; end: number } {
  const { written, isCode } = layout;
  if (reach === 'file') return { start: 0, end: Infinity };
  if (reach === 'line') return { start: index, end: index + 1 };
  const isPassedOver = (line: string) => ONLY_A_COMMENT.test(line) || (reach === 'next-block' && /^[\s>]*$/.test(line));
  let start = index + 1;
  while (start < written.length && isPassedOver(written[start] ?? '')) start++;
  let end = start + 1;
  while (isCode[end] && isContinued(written[end - 1])) end++;
  return { start, end: reach === 'next-block' ? (blockAt(layout, start)?.end ?? end) : end };
}
