import { Passages, USUAL_LENGTH, type DocsPassage } from './passage';

const FENCE = /^\s*(?:[-*>]\s+)?(`{3,}(?!.*`)|~{3,}(?!.*~))(.*)/;
const MARKED_HEADING = /^(#{1,6}|={1,6})\s+\S|^<h([1-6])[\s>]/;
const UNDERLINE = /^([=\-~^"*+#])\1{2,}\s*$/;
const LINK = /!?\[((?:[^[\]\n]|\[[^[\]\n]*\]){0,300})\]\((?:[^()\s]|\\[()]|\([^()\s]*\)){0,2000}(?: "[^"\n]*")?\)/g;

/** For each line, from 0, whether it belongs to fenced code. */
export function fencedLines(lines: string[]): boolean[] {
  let opener = '';
  return lines.map((line, at) => {
    const [, fence = '', rest = ''] = FENCE.exec(line.slice(0, 200)) ?? [];
    if (opener) {
      if (fence.startsWith(opener) && !rest.trim()) opener = '';
      return true;
    }
    // In reStructuredText, tildes underline a heading.
    if (!(fence.startsWith('~') && !rest && lines[at - 1]?.trim())) opener = fence;
    return opener !== '';
  });
}

/** The sections of Markdown, reStructuredText, AsciiDoc or plain text. A long one is parted between its paragraphs. */
export function cutProse(lines: string[]): DocsPassage[] {
  const passages = new Passages(lines);
  const isFenced = fencedLines(lines);
  const underlines = ['=', '-'];
  let headings: { line: number; level: number }[] = [];
  let trail: number[] = [];
  let hasText = false;

  function levelAt(at: number): number | undefined {
    const [, marks, digit] = MARKED_HEADING.exec(lines[at] ?? '') ?? [];
    if (marks || digit) return marks?.length ?? Number(digit);
    const [before = '', text = '', sign] = [lines[at - 1], lines[at], UNDERLINE.exec(lines[at + 1] ?? '')?.[1]];
    if (!sign || !/^\S/.test(text) || (before.trim() && !before.startsWith(sign.repeat(3)))) return undefined;
    if (!underlines.includes(sign)) underlines.push(sign);
    return underlines.indexOf(sign) + 1;
  }

  lines.forEach((text, at) => {
    const level = isFenced[at] ? undefined : levelAt(at);
    if (level) {
      // A heading with nothing under it shows in the trail of the next.
      if (!hasText && passages.length > 0) passages.all.pop();
      headings = [...headings.filter((outer) => outer.level < level), { line: at + 1, level }];
      trail = headings.map(({ line }) => line);
      hasText = false;
      passages.close();
    } else {
      // An example stays with the sentence that leads to it.
      const startsParagraph = !isFenced[at] && /^\S/.test(text) && !lines[at - 1]?.trim();
      if (startsParagraph && passages.length > USUAL_LENGTH) passages.close();
      hasText ||= text.trim() !== '' && !UNDERLINE.test(text);
    }
    passages.add(at + 1, trail);
  });
  return passages.all;
}

/** A heading's words. A long list of parameters is left out. */
export const titleIn = (line: string): string =>
  line
    .slice(0, 400)
    .replace(LINK, '$1')
    .replace(/^[#=]+\s|\s#+\s*$|<\/?(?:h\d|a|code)\b[^<>]*>|\{#[^}]*\}|[`\u200b]/g, '')
    .replace(/(?<=\w)\(.{30,}/, '()')
    .trim();

/** Markdown with each link's text alone. On a generated page the addresses take more room than the words. */
export function withoutLinkTargets(markdown: string): string {
  const lines = markdown.split('\n');
  const isFenced = fencedLines(lines);
  // Inline code is stepped over, since `a[0](b)` is no link.
  const codeOrLink = new RegExp(`\`[^\`\\n]{1,300}\`|${LINK.source}`, 'g');
  const plain = (line: string) => line.replace(codeOrLink, (whole, text?: string) => text ?? whole);
  return lines.map((line, at) => (isFenced[at] ? line : plain(line))).join('\n');
}
