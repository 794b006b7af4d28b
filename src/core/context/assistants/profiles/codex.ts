import type { Assistant } from '../assistant';
import { codexSkill } from '../listings';
import { ROOT_TO_START, skills } from '../lookups';

export const CODEX: Assistant = {
  id: 'codex',
  name: 'Codex',
  clientName: /^codex/i,
  agent: { command: 'codex-acp', name: /^(@[\w-]+\/)?codex-acp$/ },
  basis: 'recordings',
  version: '0.177.3',
  signs: ['.codex', 'AGENTS.override.md'],
  weakSign: 'AGENTS.md',
  settings: { home: ['.codex/config.toml'], project: ['.codex/config.toml'], at: ROOT_TO_START },
  lookups(settings) {
    const fallbacks = settings.lists('project_doc_fallback_filenames').at(-1)?.items ?? [];
    return [
      { names: ['.codex/AGENTS.override.md', '.codex/AGENTS.md'], at: ['home'], takes: 'first' },
      {
        names: ['AGENTS.override.md', 'AGENTS.md', ...fallbacks.filter((name) => !/[\\/*]/.test(name))],
        rootMarkers: settings.lists('project_root_markers').at(-1)?.items,
        at: ROOT_TO_START,
        takes: 'first',
        emptyHides: true,
        limit: { sharedBytes: settings.number('project_doc_max_bytes') ?? 32 * 1024 },
      },
      ...skills(['.agents', '.codex'], ['home', ...ROOT_TO_START], {
        entry: codexSkill,
        below: ['**'],
        repeatsNames: true,
      }),
    ];
  },
};
