import * as vscode from 'vscode';
import { normalizeLineEnds } from '../../core/workspace/decode';
import type { Gate } from '../../core/workspace/gate';
import { listDirectory } from '../../core/workspace/listing';
import { childOf } from '../../core/workspace/paths';
import { plainPath, resolveWrittenPath } from '../../core/workspace/writtenPath';
import { pathOfDocument } from '../workspace/buffers';
import type { ContextService } from './contextService';
import { ANY_FILE } from './places';

const { File, Folder, Property } = vscode.CompletionItemKind;
const SUGGEST = { title: '', command: 'editor.action.triggerSuggest' };

export function registerCompletion(service: ContextService): vscode.Disposable {
  const provider: vscode.CompletionItemProvider = {
    async provideCompletionItems(document, position) {
      const typed = document.lineAt(position).text.slice(0, position.character);
      const file = pathOfDocument(document);
      if (/^\w*$/.test(typed)) return keyItems(document, position, file);

      const [, margin = '', quote = '', folder = '', name] =
        /^(\s*)@(["']?)(.*[/\\](?! ))?((?:\\ |[^/\\])*)$/.exec(typed) ?? [];
      const project = service.projects.holding(file) ?? service.projects.active;
      if (name === undefined || !project || !(await service.sourceOf(document))) return [];
      // The whole include is written anew, since a name may call for quotes around it.
      const isClosed = quote && document.lineAt(position).text[position.character] === quote;
      const range = new vscode.Range(
        position.with({ character: margin.length }),
        position.translate(0, isClosed ? 1 : 0),
      );
      const { importStyles, includeOf, literalPath } = await import('./lazyLoader');
      const style = importStyles((await service.survey()).map(({ source }) => source)).get(file);
      return (await entriesOf(service.gate(project), file, folder)).map((label): vscode.CompletionItem => {
        const path = folder ? plainPath(folder) + label : literalPath(label);
        const include = includeOf(path, style);
        const filterText = `@${quote}${folder}${name.includes('\\') ? label.replaceAll(' ', '\\ ') : label}`;
        if (!label.endsWith('/')) return { label, kind: File, range, filterText, insertText: include };
        // The cursor stays inside the quotes, for the next name.
        const end = include.lastIndexOf('/') + 1;
        const insertText = new vscode.SnippetString()
          .appendText(include.slice(0, end))
          .appendTabstop(0)
          .appendText(include.slice(end));
        return { label, kind: Folder, range, filterText, insertText, command: SUGGEST };
      });
    },
  };
  return vscode.languages.registerCompletionItemProvider(ANY_FILE, provider, '@', '/');
}

/** The names that can follow `writtenFolder` in an include of `file`. A folder's ends with a slash. */
async function entriesOf(gate: Gate, file: string, writtenFolder: string): Promise<string[]> {
  const { includeBases } = await import('./lazyLoader');
  const names = new Set<string>();
  for (const base of includeBases(file, file)) {
    const directory = resolveWrittenPath(gate.workspace, base, writtenFolder || '.');
    if (!directory) continue;
    const exclusions = gate.exclusionsAt(directory);
    const keepsNoise = await exclusions.isNoise(directory, true);
    for (const { name, kind } of await listDirectory(gate, directory)) {
      const path = childOf(directory, name);
      const isFolder = kind === 'directory';
      if (path === file || (!keepsNoise && (await exclusions.isNoise(path, isFolder)))) continue;
      names.add(isFolder ? `${name}/` : name);
    }
  }
  return [...names];
}

async function keyItems(
  document: vscode.TextDocument,
  position: vscode.Position,
  file: string,
): Promise<vscode.CompletionItem[]> {
  const { formatOf, headerAround } = await import('./lazyLoader');
  const keys = formatOf(file)?.format.keys;
  if (!keys) return [];
  const header = await headerAround(normalizeLineEnds(document.getText()), position.line + 1);
  if (!header) return [];
  return Object.entries(keys)
    .filter(([key]) => !header.entry(key))
    .map(([key, meaning]) => ({
      label: key,
      kind: Property,
      insertText: `${key}: `,
      documentation: new vscode.MarkdownString(meaning),
    }));
}
