import { blockParser, codeLines } from '../formats/codeBlocks';
import { blank } from '../formats/comments';
import { formatOf } from '../formats/formats';
import { splitFrontmatter } from '../formats/frontmatter';

/** Lines that belong together. They count from 0, and `end` is the first line after them. */
export interface Block {
  /** A `key` is one of a header or a YAML file, with its value. */
  kind: 'key' | 'paragraph' | 'heading' | 'row' | 'fence' | 'indented';
  start: number;
  end: number;
  /** Of a fence. */
  language?: string;
}

/** Which parts of a rule file are Markdown, and which are YAML, TOML or code. */
export interface RuleLayout {
  written: string[];
  /** The Markdown, at its places in the file. Other lines are empty. */
  markdown: string[];
  blocks: Block[];
  isCode: boolean[];
  /** What a comment after the file's last line looks like. Undefined where we know of none. */
  syntax?: 'html' | 'hash';
}

// The checks stop before this, and the parser's tokens take much room.
const MAX_LINES = 20_000;
const MARKDOWN = /(\.(mdc?|markdown|txt)|rules|\/[^./]+)$/i;
const HASH_COMMENTS = /\.(toml|ya?ml|sh|py|rb)$/i;
const KEY = /^\s*["']?[\w.-]+["']?\s*:/;
const SILENCING_LINE = /<!--\s*hermes-disable-next-[^>]*-->\s*$/;
const KINDS: Record<string, Block['kind']> = {
  paragraph_open: 'paragraph',
  heading_open: 'heading',
  tr_open: 'row',
  fence: 'fence',
  code_block: 'indented',
};

export async function layoutOf(file: string, text: string): Promise<RuleLayout> {
  const written = text.split('\n');
  const syntax = HASH_COMMENTS.test(file) ? 'hash' : MARKDOWN.test(file) || formatOf(file) ? 'html' : undefined;
  if (syntax !== 'html') {
    const markdown = /\.toml$/i.test(file) ? await promptLines(text, written) : [];
    const blocks = /\.ya?ml$/i.test(file) ? keyBlocks(written) : await markdownBlocks(markdown);
    return { written, markdown, blocks, syntax, isCode: await codeLines(markdown.join('\n'), markdown) };
  }
  const headerLength = (await splitFrontmatter(text)).bodyLine - 1;
  const markdown = written.map((line, index) => (index < headerLength ? '' : line));
  const blocks = [...keyBlocks(written.slice(0, headerLength)), ...(await markdownBlocks(markdown))];
  return { written, markdown, blocks, syntax, isCode: await codeLines(text, markdown) };
}

export const blockAt = ({ blocks }: RuleLayout, index: number): Block | undefined =>
  blocks.find(({ start, end }) => start <= index && index < end);

/** None unless the prompt stands in the file line for line, without escapes. */
async function promptLines(text: string, written: string[]): Promise<string[]> {
  const { body, bodyLine } = (await import('../formats/tomlPrompt')).splitTomlPrompt(text);
  const lines = [...new Array<string>(bodyLine - 1).fill(''), ...body.split('\n')];
  const isAsWritten = /("""|''')$/.test(written[bodyLine - 2] ?? '') && text.includes(body);
  return isAsWritten ? lines : [];
}

function keyBlocks(lines: string[]): Block[] {
  const margin = lines.find((line) => KEY.test(line))?.search(/\S/);
  const starts = lines.flatMap((line, index) => (KEY.test(line) && line.search(/\S/) === margin ? index : []));
  return starts.map((start, index) => ({ kind: 'key', start, end: starts[index + 1] ?? lines.length }));
}

async function markdownBlocks(lines: string[]): Promise<Block[]> {
  // Our parser knows no HTML, and would join a comment to the block below it.
  const text = lines.slice(0, MAX_LINES).map((line) => line.replace(SILENCING_LINE, blank));
  return (await blockParser()).parse(text.join('\n'), {}).flatMap(({ type, map, info }): Block[] => {
    const kind = KINDS[type];
    return kind && map ? [{ kind, start: map[0], end: map[1], language: /\w+/.exec(info)?.[0] }] : [];
  });
}
