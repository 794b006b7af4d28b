import type { Definition, Outline } from '../outline';
import { isCallable, isCode, isType, type FileLines, type Passage, type LineSpan } from './passage';

/** In lines of code. A longer definition is ranked in parts. */
const LONG = 50;
const PART = { least: 15, most: 35 };
/** A shorter function inside a long one is read with the lines around it. */
const OWN_PASSAGE = 6;
const ANNOTATION = /^\s*(@|#\[)/;
const CONTINUATION = /^\s*([)\]}.]|(else|elif|except|finally|catch|end)\b)/;

const cuts = new WeakMap<FileLines, { outline?: Outline; passages: Passage[] }>();

/** The passages of a file, in order. No line is in two. */
export function passagesOf(page: FileLines): Passage[] {
  const { outline } = page.file;
  let cut = cuts.get(page);
  if (!cut || cut.outline !== outline) cuts.set(page, (cut = { outline, passages: new Cutter(page).passages }));
  // Each question sets its own `focus`.
  return cut.passages.map((passage) => ({ ...passage }));
}

/** The members of a class are read one by one. The rest are read whole unless they are long. */
const isReadWhole = (definition: Definition) =>
  isCallable(definition) || isType(definition) || ['constant', 'enum'].includes(definition.kind);

class Cutter {
  readonly passages: Passage[] = [];
  /** The lines of code up to each line, and their characters. */
  private readonly sizes = [0];
  private readonly characters = [0];
  private readonly members = new Map<Definition | undefined, Definition[]>([[undefined, []]]);

  constructor(private readonly page: FileLines) {
    let [size, characters] = [0, 0];
    page.lines.forEach((line, at) => {
      const counts = isCode(page, at + 1);
      this.sizes.push((size += Number(counts)));
      this.characters.push((characters += counts ? line.trimStart().length : 0));
    });
    const open: Definition[] = [];
    for (const definition of page.file.outline?.definitions ?? []) {
      open.length = Math.min(open.length, definition.depth);
      this.members.get(open.at(-1))?.push(definition);
      this.members.set(definition, []);
      open.push(definition);
    }
    this.cut({ start: 1, end: page.lines.length });
  }

  private cut(span: LineSpan, definition?: Definition): void {
    const whole = definition && isReadWhole(definition) ? span : undefined;
    if (whole && this.sizeOf(span) <= LONG) return this.add(span, definition);
    let next = span.start;
    for (const member of this.members.get(definition) ?? []) {
      const end = Math.min(member.end, span.end);
      if (member.start < next || member.start > end || member.line === definition?.line) continue;
      if (whole && this.sizeOf({ start: member.start, end }) < OWN_PASSAGE) continue;
      let { start } = member;
      while (start > next && this.leadsIn(start - 1)) start--;
      this.split({ start: next, end: start - 1 }, definition, whole);
      this.cut({ start, end }, member);
      next = end + 1;
    }
    this.split({ start: next, end: span.end }, definition, whole);
  }

  private leadsIn(line: number): boolean {
    return this.page.isComment[line] === 1 || ANNOTATION.test(this.page.lines[line - 1] ?? '');
  }

  private split({ start, end }: LineSpan, definition?: Definition, whole?: LineSpan): void {
    while (this.sizeOf({ start, end }) > PART.most + PART.least / 3) {
      const next = this.bestBreak({ start, end });
      this.add({ start, end: next - 1 }, definition, whole);
      start = next;
    }
    this.add({ start, end }, definition, whole);
  }

  /** The line that starts the next part: the least indented, and after a blank line if there is one. */
  private bestBreak({ start, end }: LineSpan): number {
    const { lines, isComment } = this.page;
    let [best, least] = [end, Infinity];
    for (let line = start + 1; line <= end; line++) {
      const before = this.sizeOf({ start, end: line - 1 });
      if (before > PART.most) break;
      const text = lines[line - 1] ?? '';
      const indent = text.search(/\S/);
      if (before < PART.least || indent < 0) continue;
      const isBad = CONTINUATION.test(text) || isComment[line - 1];
      const cost = indent + (isBad ? 100 : 0) + (lines[line - 2]?.trim() ? 3 : 0);
      if (cost <= least) [best, least] = [line, cost];
    }
    return best;
  }

  private add({ start, end }: LineSpan, definition?: Definition, whole?: LineSpan): void {
    const { page, characters } = this;
    while (start <= end && !page.lines[start - 1]?.trim()) start++;
    while (start <= end && !page.lines[end - 1]?.trim()) end--;
    if (start > end) return;
    const length = (characters[end] ?? 0) - (characters[start - 1] ?? 0);
    // A block that declares nothing is cut out as a definition is, but has no name or signature to show.
    if (!definition?.name) definition = undefined;
    this.passages.push({ page, start, end, definition, whole, size: this.sizeOf({ start, end }), characters: length });
  }

  private sizeOf({ start, end }: LineSpan): number {
    return (this.sizes[end] ?? 0) - (this.sizes[start - 1] ?? 0);
  }
}
