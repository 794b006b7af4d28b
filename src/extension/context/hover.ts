import * as vscode from 'vscode';
import { withRemedy } from '../../core/base/problems';
import { isSent } from '../../core/base/state';
import { fenced } from '../../core/base/text';
import { formatTokens } from '../../core/base/tokens';
import type { Include } from '../../core/context/projectContext';
import { escapeMarkdown } from '../../core/operations/contextReport';
import type { ContextService } from './contextService';
import { ANY_FILE, includeLinesOf } from './places';

const PREVIEW_LINES = 12;
const PREVIEW_CHARACTERS = 1200;
const LISTED_FILES = 15;

export function registerHover(service: ContextService): vscode.Disposable {
  async function preview({ state, realPath }: Include): Promise<string> {
    const project = realPath && (service.projects.holding(realPath) ?? service.projects.active);
    const file = project && isSent(state) ? await service.gate(project).read(realPath) : undefined;
    if (file?.state !== 'loaded') return '';
    const start = file.text.slice(0, PREVIEW_CHARACTERS).split('\n', PREVIEW_LINES).join('\n').trimEnd();
    return fenced(
      start.length < file.text.trimEnd().length ? `${start}\n…` : start,
      /\.mdc?$/i.test(file.realPath) ? 'markdown' : 'text',
    );
  }

  return vscode.languages.registerHoverProvider(ANY_FILE, {
    async provideHover(document, position) {
      if (!document.lineAt(position).text.includes('@')) return undefined;
      const line = includeLinesOf(await service.sourceOf(document)).find(({ range }) => range.contains(position));
      if (!line) return undefined;
      const [only, second] = line.includes;
      const parts = second
        ? [list('Matches', line.includes)]
        : [
            headline(only),
            `${escapeMarkdown(withRemedy(only))}.`,
            list('Includes', only.includes),
            await preview(only),
          ];
      return new vscode.Hover(new vscode.MarkdownString(parts.filter(Boolean).join('\n\n')), line.range);
    },
  });
}

function headline({ path, state, tokens }: Include): string {
  return `**${escapeMarkdown(path)}** · ${state}${isSent(state) ? ` · ${formatTokens(tokens)}` : ''}`;
}

function list(title: string, includes: Include[]): string {
  if (includes.length === 0) return '';
  const rest = includes.length > LISTED_FILES ? [`and ${includes.length - LISTED_FILES} more`] : [];
  return [`${title}:`, ...includes.slice(0, LISTED_FILES).map(headline), ...rest].join('\n- ');
}
