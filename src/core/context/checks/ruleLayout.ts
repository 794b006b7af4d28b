import { formatOf } from '../formats/formats';
import { splitFrontmatter, type SplitText } from '../formats/frontmatter';
import { parseBody, type MarkdownBlock } from '../formats/markdown';

/** Which parts of a rule file are Markdown, and which are YAML, TOML or code. */
export interface RuleLayout {
  written: string[];
  /** The Markdown, at its places in the file. Other lines are empty. */
  markdown: string[];
  blocks: MarkdownBlock[];
  isCode: boolean[];
  /** What a comment after the file's last line looks like. Undefined where we know of none. */
  syntax?: 'html' | 'hash';
}

const MARKDOWN = /(\.(mdc?|markdown|txt)|rules|\/[^./]+)$/i;
const HASH_COMMENTS = /\.(toml|ya?ml|sh|py|rb)$/i;
const KEY = /^\s*["']?[\w.-]+["']?\s*:/;
const CONTAINERS = ['item', 'quote', 'table', 'rule'];
const NO_BODY = { body: '', bodyLine: 1 };

export async function layoutOf(file: string, text: string): Promise<RuleLayout> {
  const written = text.split('\n');
  const syntax = HASH_COMMENTS.test(file) ? 'hash' : MARKDOWN.test(file) || formatOf(file) ? 'html' : undefined;
  const split =
    syntax === 'html' ? await splitFrontmatter(text) : /\.toml$/i.test(file) ? await promptIn(text, written) : NO_BODY;
  const { lines: markdown, blocks, isCode } = await parseBody(split);
  const yaml = syntax === 'html' ? written.slice(0, split.bodyLine - 1) : /\.ya?ml$/i.test(file) ? written : [];
  const leaves = blocks.filter(({ kind }) => !CONTAINERS.includes(kind));
  return { written, markdown, blocks: [...keyBlocks(yaml), ...leaves], syntax, isCode };
}

export const blockAt = ({ blocks }: RuleLayout, index: number): MarkdownBlock | undefined =>
  blocks.find(({ start, end }) => start <= index && index < end);

/** None unless the prompt stands in the file line for line, without escapes. */
async function promptIn(text: string, written: string[]): Promise<Omit<SplitText, 'header'>> {
  const split = (await import('../formats/tomlPrompt')).splitTomlPrompt(text);
  return /("""|''')$/.test(written[split.bodyLine - 2] ?? '') && text.includes(split.body) ? split : NO_BODY;
}

function keyBlocks(lines: string[]): MarkdownBlock[] {
  const margin = lines.find((line) => KEY.test(line))?.search(/\S/);
  const starts = lines.flatMap((line, index) => (KEY.test(line) && line.search(/\S/) === margin ? index : []));
  return starts.map((start, index) => ({ kind: 'key', start, end: starts[index + 1] ?? lines.length, depth: 0 }));
}
