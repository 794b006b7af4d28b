/** The five parts of THEORY.MD: where they stand in the file, and how to replace one without touching the rest. */
import { splitFrontmatter } from '../context/formats/frontmatter';
import { parseBody } from '../context/formats/markdown';

export const PARTS = [
  { name: 'problem', title: 'The problem', heading: /^problem(?: thesis| statement)?$/ },
  { name: 'operating_theory', title: 'The operating theory', heading: /^operating theory$/ },
  { name: 'strategy', title: 'The strategy', heading: /^(?:systematic )?strategy$/ },
  { name: 'discoveries', title: 'Discoveries and pivots', heading: /^(?:key )?discoveries(?: and pivots)?$/ },
  { name: 'open_questions', title: 'Open questions', heading: /^open questions(?: and uncertainties)?$/ },
] as const;

export type TheoryPart = (typeof PARTS)[number];

/** The text under each part's heading. */
export type PartTexts = Partial<Record<TheoryPart['name'], string>>;

/** A heading, or with level 0 a horizontal rule. It takes the lines from `start` up to `end`, counted from 0. */
interface Divider {
  level: number;
  text: string;
  start: number;
  end: number;
}

/** A part's text is the lines from its heading's end up to `end`. */
interface Span {
  part: TheoryPart;
  heading: Divider;
  end: number;
}

/** The part that a heading names, with or without a number, emphasis or a subtitle. */
export function partNamed(heading: string): TheoryPart | undefined {
  const [name = ''] = heading.toLowerCase().split(/[:(—–]| - /);
  const words = (name.replace('&', ' and ').match(/\p{L}+/gu) ?? []).join(' ').replace(/^(?:the|our) /, '');
  return PARTS.find((part) => part.heading.test(words));
}

async function dividersIn(text: string): Promise<Divider[]> {
  const { blocks } = await parseBody(await splitFrontmatter(text));
  return blocks.flatMap(({ kind, depth, level = 0, label = '', start, end }) =>
    depth === 0 && (kind === 'heading' || kind === 'rule') ? { level, text: label, start, end } : [],
  );
}

/** A part ends at a rule, or at a heading that is not below its own. Comments at its end are the user's. */
async function spansIn(text: string): Promise<Span[]> {
  const [lines, dividers] = [text.split('\n'), await dividersIn(text)];
  const [first, ...others] = dividers.filter(({ level }) => level > 0);
  // A title such as "Operating theory" is no part.
  const isTitle =
    first && others.every(({ level }) => level > first.level) && others.some(({ text }) => partNamed(text));
  const named = (isTitle || !first ? others : [first, ...others]).filter(({ text }) => partNamed(text));
  const level = Math.min(...named.map((heading) => heading.level));
  return PARTS.flatMap((part) => {
    const heading = named.find((each) => each.level === level && partNamed(each.text) === part);
    if (!heading) return [];
    let end = dividers.find((each) => each.start > heading.start && each.level <= level)?.start ?? lines.length;
    for (;;) {
      while (end > heading.end && !lines[end - 1]?.trim()) end--;
      const isComment = lines[end - 1]?.trimEnd().endsWith('-->');
      const opening = isComment ? lines.slice(0, end).findLastIndex((line) => line.includes('<!--')) : -1;
      if (opening < heading.end || !lines[opening]?.startsWith('<!--')) return { part, heading, end };
      end = opening;
    }
  });
}

const withoutBlankStart = (text: string): string => text.replace(/^\s*\n/, '');

export async function theoryPartsOf(text: string): Promise<PartTexts> {
  const lines = text.split('\n');
  const textOf = ({ heading, end }: Span): string => withoutBlankStart(lines.slice(heading.end, end).join('\n'));
  return Object.fromEntries((await spansIn(text)).map((span) => [span.part.name, textOf(span)]));
}

/** The file with these parts replaced or added. Every other line stays. */
export async function withParts(file: string, texts: PartTexts): Promise<string> {
  let text = file.trim() ? file : '# Theory\n';
  for (const part of PARTS) {
    const body = texts[part.name];
    if (body !== undefined) text = await withPart(text, part, body);
  }
  return text;
}

async function withPart(text: string, part: TheoryPart, body: string): Promise<string> {
  const [lines, spans] = [text.split('\n'), await spansIn(text)];
  const spliced = (start: number, end: number, ...inserted: string[]): string => {
    const rest = lines.slice(end);
    return [...lines.slice(0, start), ...inserted, ...(rest[0]?.trim() === '' ? [] : ['']), ...rest].join('\n');
  };
  const own = spans.find((span) => span.part === part);
  if (own) {
    const old = lines.slice(own.heading.end, own.end);
    const kept = await subsectionsNotIn(body, old);
    return spliced(own.heading.end, own.end, ...(old[0]?.trim() ? [] : ['']), [body, ...kept].join('\n\n'));
  }

  const heading = `${'#'.repeat(spans[0]?.heading.level ?? 2)} ${part.title}`;
  const later = spans.find((span) => PARTS.indexOf(span.part) > PARTS.indexOf(part));
  if (later) return spliced(later.heading.start, later.heading.start, heading, '', body);
  // Before the next divider, so that nothing of the user's comes to stand under the new heading.
  const last = spans.at(-1);
  const next = last && (await dividersIn(text)).find(({ start }) => start >= last.end);
  const end = lines.slice(0, next?.start).findLastIndex((line) => line.trim()) + 1;
  return spliced(end, end, '', heading, '', body);
}

/** A subsection may be the user's own, so it is replaced only by one with the same heading. */
async function subsectionsNotIn(body: string, old: string[]): Promise<string[]> {
  const restated = new Set((await dividersIn(body)).map(({ text }) => text));
  const headings = await dividersIn(old.join('\n'));
  return headings.flatMap(({ text, start }, at) =>
    restated.has(text)
      ? []
      : old
          .slice(start, headings[at + 1]?.start)
          .join('\n')
          .trimEnd(),
  );
}

/** Whether `body` would stay within its part. An open code fence, a rule or a heading such as the parts' own would not. */
export async function staysInPart(body: string, file: string): Promise<boolean> {
  const level = (await spansIn(file))[0]?.heading.level ?? 2;
  const dividers = await dividersIn(`Start\n\n${body}\n\n# End`);
  return dividers.pop()?.text === 'End' && dividers.every((each) => each.level > level && !partNamed(each.text));
}
