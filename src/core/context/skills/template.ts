import { dirname } from 'pathe';
import type { ContextDocument } from '../document';

export interface Filled {
  text: string;
  /** The shell commands that its own tool would have run. */
  unrun: string[];
}

export interface Call {
  /** What follows the name. */
  argument: string;
  /** The file, as people see it. */
  path: string;
}

/** Claude Code's and Gemini CLI's shell inserts, the arguments of those two and Copilot, and Gemini CLI's files. */
const SHELL = /(?<![\w`])!`([^`\n]+)`|^```!\s*\n([^]*?)\n```|!\{((?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})+)\}/;
const INSERT =
  /(?<!\\)\\\$\w+|\$ARGUMENTS(?:\[\d+\])?|\$\d+(?:[.,]\d+)+|\$\w+|\$\{[^{}\n]+\}|\{\{args\}\}|@\{[^{}\n]+\}/;
const WORDS = /"([^"]*)"|'([^']*)'|\S+/g;

/** One pass, so that nothing in an argument is taken for an insert. What is not known stays as it is written. */
export function fillIn({ body, header }: ContextDocument, { argument, path }: Call): Filled {
  const isClaudes = /(^|\/)\.claude\//.test(path);
  const isGeminis = /\.toml$/i.test(path);
  const words = Array.from(argument.matchAll(WORDS), ([word, double, single]) => double ?? single ?? word);
  const inputs = [...new Set(Array.from(body.matchAll(/\$\{input:([^:}]+)/g), ([, name]) => name))];
  const named = (header.list('arguments') ?? []).flatMap((names) => names.split(/\s+/));

  function valueOf(insert: string): string | undefined {
    if (isGeminis) {
      const file = /^@\{(.*)\}$/.exec(insert)?.[1];
      if (file) return /\s/.test(file) ? `@file:"${file}"` : `@${file}`;
      return insert === '{{args}}' ? argument : undefined;
    }
    // One backslash keeps an argument's placeholder as text, and is dropped. Before any other `$` it stays.
    if (insert.startsWith('\\')) {
      const name = insert.slice(2);
      return name.startsWith('ARGUMENTS') || named.includes(name) || (isClaudes && /^\d/.test(name))
        ? `$${name}`
        : insert;
    }
    if (insert === '$ARGUMENTS') return argument;
    if (insert === '${CLAUDE_SKILL_DIR}') return dirname(path);
    if (insert === '${selection}' || insert === '${selectedText}') return '@selection';
    const input = /^\$\{input:([^:}]+)/.exec(insert)?.[1];
    if (input) {
      const given = words.find((word) => word.startsWith(`${input}=`))?.slice(input.length + 1);
      return given ?? (inputs.length === 1 ? argument || undefined : words[inputs.indexOf(input)]);
    }
    const index = /^\$ARGUMENTS\[(\d+)\]$/.exec(insert)?.[1] ?? (isClaudes ? /^\$(\d+)$/.exec(insert)?.[1] : undefined);
    if (index !== undefined) return words[Number(index)];
    const place = named.indexOf(insert.slice(1));
    return place < 0 ? undefined : (words[place] ?? '');
  }

  const unrun: string[] = [];
  const pattern = new RegExp(`${SHELL.source}|${INSERT.source}`, 'gm');
  const text = body.replace(pattern, (insert, inline?: string, block?: string, braced?: string) => {
    const shell = isGeminis ? braced : (inline ?? block);
    if (shell === undefined) return valueOf(insert) ?? insert;
    const command = shell.replace(new RegExp(INSERT, 'g'), (inner) => valueOf(inner) ?? inner).trim();
    unrun.push(command);
    return `[The output of this command belongs here, but it was not run: ${command}]`;
  });
  return { text: text.trim(), unrun };
}
