import type { Assistant, Lookup } from '../assistant';
import { geminiTrusts } from '../geminiTrust';
import { GEMINI_IMPORTS } from '../imports';
import { ROOT_TO_START, skills } from '../lookups';

export const GEMINI: Assistant = {
  id: 'gemini',
  name: 'Gemini CLI',
  clientName: /^gemini-cli/i,
  agent: { command: 'gemini --acp', name: /^gemini-cli$/, trusts: geminiTrusts, wantsMissingAsEmpty: true },
  basis: 'recordings',
  version: '0.72.0',
  signs: ['GEMINI.md', '.gemini/settings.json', '.gemini/commands', '.gemini/skills'],
  bridge: ['GEMINI.md'],
  settings: { home: ['.gemini/settings.json'], project: ['.gemini/settings.json'], at: ['start'] },
  lookups(settings) {
    const { items = [], isFromRepository } = settings.lists('context.fileName').at(-1) ?? {};
    const names = [...items, 'GEMINI.md'];
    const imports = GEMINI_IMPORTS;
    const listing = { below: ['.', '*'], walk: { skipsHidden: true } };
    return [
      ...names.map((name): Lookup => ({
        names: [`.gemini/${name}`],
        at: ['home'],
        imports,
        // A Markdown file in its own folder is a fixed place, whoever names it.
        isFromRepository: isFromRepository && !/^[\w.-]+\.md$/.test(name),
      })),
      { names, at: ROOT_TO_START, imports },
      // These arrive as part of a tool's result, and share its limit.
      { names, at: ['entered'], imports, limit: { sharedBytes: 64 * 1024 } },
      ...skills(['.agents', '.gemini'], ['start'], listing),
      ...skills(['.agents', '.gemini'], ['home'], listing),
    ];
  },
};
