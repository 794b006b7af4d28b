import * as vscode from 'vscode';
import { withRemedy } from '../../core/base/problems';
import { isSent } from '../../core/base/state';
import { plural } from '../../core/base/text';
import { formatTokens, tokensOf } from '../../core/base/tokens';
import { flattenSources, type Source } from '../../core/context/projectContext';
import { pathOfDocument } from '../workspace/buffers';
import type { ContextService } from './contextService';
import { ANY_FILE, includeLinesOf, type IncludeLine } from './places';

export function registerCodeLens(service: ContextService): vscode.Disposable {
  return vscode.languages.registerCodeLensProvider(ANY_FILE, {
    onDidChangeCodeLenses: service.onDidChange,
    async provideCodeLenses(document) {
      const source = await service.sourceOf(document);
      if (!source) return [];
      const top = new vscode.Range(0, 0, 0, 0);
      return [
        new vscode.CodeLens(top, {
          title: summary(source),
          tooltip: withRemedy(source),
          command: 'hermesContext.showProjectContext',
        }),
        new vscode.CodeLens(top, {
          title: 'Show expanded',
          command: 'hermesContext.showExpanded',
          arguments: [pathOfDocument(document)],
        }),
        ...includeLinesOf(source).map((line) => {
          const [{ realPath }, second] = line.includes;
          const opens =
            realPath && !second
              ? { command: 'vscode.open', arguments: [service.projects.uriOf(realPath)] }
              : { command: '' };
          return new vscode.CodeLens(line.range, { title: includeSummary(line), ...opens });
        }),
      ];
    },
  });
}

function summary({ state, tokens, reason }: Source): string {
  if (isSent(state)) return `Hermes: ${formatTokens(tokens)} in all${state === 'truncated' ? ', truncated' : ''}`;
  return `Hermes: ${state}${tokens > 0 ? ` (${formatTokens(tokens)})` : ''} · ${reason}`;
}

function includeSummary({ includes }: IncludeLine): string {
  const sent = includes.filter(({ state }) => isSent(state));
  if (sent.length === 0) return `Not loaded · ${includes[0].reason}`;
  const nested = flattenSources(sent).filter(({ state }) => isSent(state)).length - sent.length;
  return [
    formatTokens(tokensOf(sent)),
    includes.length > 1 && `${sent.length} of ${plural(includes.length, 'file')}`,
    nested > 0 && plural(nested, 'nested file'),
    sent.some(({ state }) => state === 'truncated') && 'truncated',
  ]
    .filter(Boolean)
    .join(' · ');
}
