/** A draft is data: one text for each part that changes. This file takes it from a reply, and checks it. */
import { logEntriesIn } from '../context/checks/theoryLog';
import { parseMarkdown } from '../context/formats/markdown';
import type { Part, ToolSchema } from '../model/messages';
import { addsMarker } from '../tools/editFile';
import { normalizeLineEnds } from '../workspace/decode';
import { partNamed, theoryPartsOf, staysInPart, type PartTexts, type TheoryPart } from './parts';
import { placeholderIn, saysUnchanged, lowerCaseWordsIn } from './placeholders';

export const WRITE_THEORY = 'write_theory';
export const NO_CHANGE = 'NO CHANGE';

/** It counts only if it has no faults. They are worded for the model and the user alike. */
export interface TheoryDraft {
  texts: PartTexts;
  faults: string[];
}

const LEAST_WORDS = 4;
const VERDICT = /\bNO CHANGES?\b/;

export const toolFor = (parts: readonly TheoryPart[]): ToolSchema => ({
  name: WRITE_THEORY,
  description:
    'Replace parts of THEORY.MD. Give a part its whole new text, without its heading. A part left out stays.',
  parameters: {
    type: 'object',
    properties: Object.fromEntries(parts.map(({ name, title }) => [name, { type: 'string', description: title }])),
    required: [],
  },
});

const refused = (fault: string): TheoryDraft => ({ texts: {}, faults: [fault] });

const wordsOfReply = (reply: Part[]): string => reply.map((part) => (part.type === 'text' ? part.text : '')).join('');

const declines = (words: string): boolean => VERDICT.test(words) || saysUnchanged(words);

/** The words around a call are never part of the draft. Some models make one call for each part. */
export async function draftInCalls(reply: Part[], parts: readonly TheoryPart[], file: string): Promise<TheoryDraft> {
  const calls = reply.filter((part) => part.type === 'toolCall').filter(({ name }) => name === WRITE_THEORY);
  if (calls.length === 0)
    return declines(wordsOfReply(reply))
      ? { texts: {}, faults: [] }
      : refused(`The reply did not call ${WRITE_THEORY}.`);

  const given = new Map<TheoryPart, string>();
  for (const { input } of calls) {
    const written = objectIn(input);
    if (!written) return refused('The arguments are not one JSON object.');
    for (const [key, value] of Object.entries(written)) {
      if (value === null || value === '') continue;
      const part = parts.find(({ name }) => name === key);
      if (!part) return refused(`The arguments are ${parts.map(({ name }) => name).join(', ')}, and not "${key}".`);
      if (typeof value !== 'string') return refused(`"${key}" must be a string.`);
      if ((given.get(part) ?? value) !== value) return refused(`"${key}" was given in two versions.`);
      given.set(part, value);
    }
  }
  return checked(given, file);
}

/** For a model without tools, whose whole reply is one part. Chatter cannot be told from it, so the user must review it. */
export async function draftInWords(reply: Part[], part: TheoryPart, file: string): Promise<TheoryDraft> {
  const words = wordsOfReply(reply);
  return checked(new Map(declines(words) ? [] : [[part, words]]), file);
}

function objectIn(json: string): object | undefined {
  try {
    const value: unknown = JSON.parse(json.trim() || '{}');
    return value && typeof value === 'object' && !Array.isArray(value) ? value : undefined;
  } catch {
    return undefined;
  }
}

async function checked(given: Map<TheoryPart, string>, file: string): Promise<TheoryDraft> {
  const current = await theoryPartsOf(file);
  const draft: TheoryDraft = { texts: {}, faults: [] };
  for (const [part, written] of given) {
    const text = normalizeLineEnds(written)
      .toWellFormed()
      .trim()
      .replace(/^#{1,6} (.*)\n*/, (line, heading: string) => (partNamed(heading) === part ? '' : line));
    const old = current[part.name] ?? '';
    if (lowerCaseWordsIn(text).length === 0 || saysUnchanged(text) || text === old.trim()) continue;
    draft.texts[part.name] = text;
    draft.faults.push(...(await faultsOf(text, old, file)).map((fault) => `${part.title}: ${fault}`));
  }
  return draft;
}

async function faultsOf(text: string, old: string, file: string): Promise<string[]> {
  const faults = new Set(logEntriesIn(await parseMarkdown(text)).map(({ message }) => message));
  const placeholder = placeholderIn(text, old);
  if (placeholder) faults.add(`"${placeholder}" is a placeholder. Give the whole text, or leave the part out.`);
  if (lowerCaseWordsIn(text).length < LEAST_WORDS)
    faults.add('It says too little. Write sentences, or leave the part out.');
  if (/^(?:```|~~~)/.test(text) || !(await staysInPart(text, file)))
    faults.add('It must be prose alone, with no heading, horizontal rule or open code fence, and in no fence.');
  if (!text.includes('\n') && text.includes('\\n\\n')) faults.add('Its line ends are escaped twice.');
  if (text.includes('\0')) faults.add('It holds a NUL character.');
  if (addsMarker('', text)) faults.add('It holds a redaction or truncation marker. Leave that text out.');
  return [...faults];
}
