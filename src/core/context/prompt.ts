import { asLabel, blockedMarker } from '../base/markers';
import { problem, type Problem } from '../base/problems';
import { plural, SEPARATOR } from '../base/text';
import type { CountTokens } from '../base/tokens';
import type { ContextDocument } from './document';
import { SOUL, THEORY } from './formats/formats';
import { BudgetedText } from './includes/budgetedText';
import { Expansion, type Outcome } from './includes/expansion';
import type { IncludeGraph } from './includes/includeGraph';
import { WrittenFiles } from './includes/writtenFiles';
import { characterCap, rulesBudget } from './limits';
import { displayOf, type Rule } from './selection';
import { nameOfSkill } from './skills/skill';

const INTRODUCTION = `# Project Context

These are the project's own instructions. Where they disagree, later and nearer rules win. THEORY.MD is background, and overrides none of them.`;

/** Text that comes from headers, not from one file's body. */
interface Note {
  title: string;
  text: string;
}

type Section = Rule | Note;

export interface Written extends Outcome {
  text: string;
  tokens: number;
  problems: Problem[];
}

export interface Prompt {
  /** In the order of the prompt. */
  sections: { label: string; text: string; rule?: Rule }[];
  tokens: number;
  written: Map<Section, Written>;
  /** The real paths of the files whose text is in it. */
  files: Set<string>;
}

export interface PromptOptions {
  graph: IncludeGraph;
  count: CountTokens;
  window?: number;
  personality?: string;
  knownSkills?: string[];
}

/** Lays out the rules that apply within the budget. */
export async function writePrompt(rules: Rule[], options: PromptOptions): Promise<Prompt> {
  const sent = rules.filter(({ state, format }) => !format.kind && (state === 'loaded' || state === 'blocked'));
  const of = (format: Rule['format']) => sent.filter((rule) => rule.format === format);
  const personality = options.personality ? [{ title: 'Personality', text: options.personality }] : [];
  const main = [...of(SOUL), ...personality, ...sent.filter(({ format }) => format !== SOUL && format !== THEORY)];
  const lists = [...onRequestNote(rules, options.graph), ...skillsNote(rules, options)];
  const background = [...lists, ...of(THEORY)];
  const inOrder = [...main, ...background];

  let prompt = await writeSections(inOrder, options);
  // Not everything fits, so the nearest rules choose first.
  if (main.some((section) => prompt.crowded.has(section)))
    prompt = await writeSections([...main.toReversed(), ...background], options);
  const filled = inOrder.flatMap((section) => {
    const text = prompt.written.get(section)?.text.trimEnd();
    return text ? { label: nameOf(section, options.graph), text, rule: 'title' in section ? undefined : section } : [];
  });
  const sections = filled.length > 0 ? [{ label: 'Project context', text: INTRODUCTION }, ...filled] : [];
  const tokens = sections.reduce(
    (sum, { text }, n) => sum + options.count(n < filled.length ? text + SEPARATOR : text),
    0,
  );
  return { ...prompt, sections, tokens };
}

const nameOf = (section: Section, { gate }: IncludeGraph): string =>
  'title' in section ? section.title : gate.display(section.file);

function onRequestNote(rules: Rule[], { gate }: IncludeGraph): Note[] {
  const lines = rules
    .filter(({ onRequest }) => onRequest)
    .map(({ file, document }) =>
      [`- ${asLabel(gate.display(file))}`, document?.header.text('description')].filter(Boolean).join(': '),
    );
  const text = ['These rules are not loaded. Read one, or ask for it, when it bears on the task.', ...lines].join('\n');
  return lines.length > 0 ? [{ title: 'Rules on request', text }] : [];
}

function skillsNote(rules: Rule[], { graph: { gate }, knownSkills = [] }: PromptOptions): Note[] {
  const lines = rules.flatMap((rule) =>
    rule.offer && !knownSkills.includes(nameOfSkill(rule.file))
      ? `- ${nameOfSkill(rule.file)} (${asLabel(displayOf(gate, rule))}): ${rule.offer}`
      : [],
  );
  const text = [
    'Each skill holds instructions for one kind of task. Read it before you start on such a task.',
    ...lines,
  ];
  return lines.length > 0 ? [{ title: 'Skills', text: text.join('\n') }] : [];
}

async function writeSections(sections: Section[], { graph, count, window }: PromptOptions) {
  const files = new WrittenFiles();
  const written = new Map<Section, Written>();
  const crowded = new Set<Section>();
  const budget = rulesBudget(window);
  let room = budget - count(`${INTRODUCTION}\n\n`);

  for (const section of sections) {
    const output = new BudgetedText(count, crowded.size > 0 ? 0 : room - 1);
    const expansion = new Expansion(graph, output, files, characterCap(window, graph.maxFileCharacters));
    const name = nameOf(section, graph);
    const heading = `## ${asLabel(name)}\n`;
    const { problems } = expansion;
    let outcome: Outcome;
    if ('title' in section) outcome = writeNote(output, heading, section.text);
    else if (!section.document)
      outcome = { ...writeNote(output, heading, blockedMarker(name, section.finding ?? '')), state: 'blocked' };
    else
      outcome =
        (await nothingNew(graph, files, section.document)) ??
        (await expansion.write(section.document, name, { opening: heading }));

    if (output.isFull) {
      crowded.add(section);
      const subject = 'title' in section ? `The section "${name}"` : name;
      const what = `${subject} is ${output.text ? 'cut' : 'left out'}: rules may take ${plural(budget, 'token')}, a quarter of the window`;
      const place = 'title' in section ? {} : { ...graph.gate.placeOf(section.file), line: 1 };
      problems.push(
        problem('budget.exceeded', `${what}. Shorten or switch off some rules, or use a larger window.`, place),
      );
    }
    const { tokens } = output;
    if (tokens > 0) room -= tokens + 1;
    written.set(section, { ...outcome, text: output.text, tokens, problems });
  }
  return { written, crowded, files: new Set(files.documents.keys()) };
}

function writeNote(output: BudgetedText, heading: string, text: string): Outcome {
  const ending = '[...truncated: the rest is left out]';
  const release = output.reserve(ending);
  if (release && output.writeLine(`${heading}\n`) && output.write(text) < text.length) output.writeReserved(ending);
  return { state: 'loaded', reason: '', includes: [] };
}

/** The outcome of a file that has nothing to add. */
async function nothingNew(
  graph: IncludeGraph,
  files: WrittenFiles,
  document: ContextDocument,
): Promise<Outcome | undefined> {
  if (!document.body.trim()) return { state: 'loaded', reason: 'It has no text to send', includes: [] };
  const duplicate = (reason: string): Outcome => ({ state: 'duplicate', reason, includes: [] });
  const same = files.documents.get(document.realPath);
  if (same?.file === document.file) return duplicate('Another file includes it');
  if (same) return duplicate(`It is the same file as ${graph.gate.display(same.file)}`);
  for (const other of files.withTextOf(document)) {
    if (await graph.expandAlike(other, document))
      return duplicate(`It has the same text as ${graph.gate.display(other.file)}`);
  }
  return undefined;
}
