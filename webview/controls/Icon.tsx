const KIND_ICONS: Record<string, string> = {
  file: 'file',
  path: 'file',
  folder: 'folder',
  diff: 'diff',
  staged: 'diff-added',
  git: 'git-commit',
  url: 'globe',
  docs: 'book',
  web: 'search-fuzzy',
  codebase: 'search',
  symbol: 'symbol-method',
  selection: 'selection',
  problems: 'warning',
  command: 'file-text',
  report: 'checklist',
  terminal: 'terminal',
  pasted: 'attach',
  outline: 'list-tree',
  uses: 'references',
  tests: 'beaker',
  chat: 'comment-discussion',
};

export const iconOfKind = (kind: string): string => KIND_ICONS[kind] ?? 'mention';

export function Icon({ name, spins }: { name: string; spins?: boolean }) {
  return <span class={`codicon codicon-${name}${spins ? ' spins' : ''}`} aria-hidden="true" />;
}
