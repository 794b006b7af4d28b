/** Finds the names of code that a rule mentions. */
import type { CheckedRule } from '../checks/check';
import { codeSpansIn, withoutCodeSpans } from '../formats/markdown';
import type { LinePlace } from '../formats/namedPaths';
import { definitionLineOf } from './definitions';
import { treesIn } from './trees';
import { isMadeUp, isShell, wordsOfName } from './wording';

export interface NamedSymbol extends LinePlace {
  name: string;
  /** What stands before it in `Owner.name`, `Owner::name` or `Owner#name`. */
  owner?: { name: string; separator: string };
  isCalled: boolean;
  /** `span`: alone in backticks. `command`: in a command or among other words in backticks. */
  setting: 'span' | 'command' | 'sample' | 'prose';
}

const CHAIN = /(?<![\w/\\$@<{-]|\w\.)(?:--)?[A-Za-z_]\w*(?:(?:\.|::|#|-(?=[a-z]))[A-Za-z_]\w*)*(?![\w/*>}-])/g;
const WHOLE_SPAN = /^[*&@.$]?[\w.:#-]+[?!]?(?:<.*>)?(?:\(.*\))?(?:=\S*)?$/;
const FILE_NAME =
  /\.(mdx?|mdc|txt|json[cl5]?|ya?ml|toml|xml|html|css|lock|[cm]?[jt]sx?|py|rb|go|rs|java|kt|swift|c|h|cc|cpp|hpp|cs|php|exs?|sh|sql|proto|env|com|org|io|dev|net|log|db|png|svg|csv|vue|erb)$/;
const NOT_CODE = /^(md|markdown|text|txt|json[c5]?|ya?ml|toml|xml|html|css|diff|ini|mermaid|sql|http|log)$/i;

/** Two words or more, as no English word is written. */
export const isDistinctive = (name: string): boolean =>
  wordsOfName(name).filter((word) => /[a-z]/.test(word)).length >= 2;

export function symbolsIn(rule: CheckedRule): NamedSymbol[] {
  const { uncommented, blocks, isCode } = rule;
  const lines = rule.lines.map((line, index) => line && (uncommented[index] ?? ''));
  for (const { start, end } of treesIn(rule)) lines.fill('', start, end);
  const symbols: NamedSymbol[] = [];
  const samples: string[] = [];
  for (const { kind, label = '', start, end } of blocks) {
    if (kind !== 'fence' || NOT_CODE.test(label)) continue;
    for (let index = start + 1; index < end - 1; index++) {
      // Strings and comments are the sample's own.
      const code = (lines[index] ?? '').replace(/"[^"]*"|'[^']*'|`[^`]*`|(?<!\S)(?:#|\/\/).*/g, (text) =>
        ' '.repeat(text.length),
      );
      symbols.push(...chainsIn(code, index + 1, 0, label && isShell(label) ? 'command' : 'sample'));
      samples.push(code);
    }
  }
  for (const [index, line] of lines.entries()) {
    if (isCode[index]) continue;
    for (const { text, textStart } of codeSpansIn(line)) {
      const isWhole = WHOLE_SPAN.test(text);
      // A call's arguments are the writer's own.
      symbols.push(
        ...chainsIn(
          isWhole ? text.replace(/(?<=[(<=]).*/, '') : text,
          index + 1,
          textStart,
          isWhole ? 'span' : 'command',
        ),
      );
    }
    const prose = withoutCodeSpans(line).replace(/\]\([^)]*\)|\S+:\/\/\S+/g, (target) => ' '.repeat(target.length));
    symbols.push(...chainsIn(prose, index + 1, 0, 'prose').filter(({ name, owner }) => !owner && !name.includes('-')));
  }
  const sampled = samples.join('\n');
  const isOwn = new Map<string, boolean>();
  const isDefinedHere = (name: string): boolean => {
    if (!isOwn.has(name)) isOwn.set(name, !name.includes('-') && definitionLineOf('', sampled, name) !== undefined);
    return isOwn.get(name) ?? false;
  };
  return symbols.filter(
    ({ name, owner, setting }) =>
      !isMadeUp(`${owner?.name ?? ''} ${name}`) &&
      (setting !== 'sample' || !isDefinedHere(owner && /^[A-Z]/.test(owner.name) ? owner.name : name)),
  );
}

function chainsIn(text: string, line: number, offset: number, setting: NamedSymbol['setting']): NamedSymbol[] {
  return [...text.matchAll(CHAIN)].flatMap(({ 0: chain, index }) => {
    if (FILE_NAME.test(chain) && text[index + chain.length] !== '(') return [];
    const links = [...chain.matchAll(/(^|\.|::|#)(?:--)?([\w-]+)/g)];
    return links.flatMap(({ 0: link, 1: separator = '', 2: name = '', index: at }, place): NamedSymbol | [] => {
      const end = index + at + link.length;
      const before = links[place - 1]?.[2];
      const isCalled = /^[?!]?\(/.test(text.slice(end, end + 2));
      if (!before && !isDistinctive(name) && !(setting === 'span' && (isCalled || /^[A-Z][a-z]/.test(name)))) return [];
      const owner = before ? { name: before, separator } : undefined;
      return { name, owner, isCalled, setting, line, columns: [offset + end - name.length, offset + end] };
    });
  });
}
