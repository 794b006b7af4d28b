import type { Assistant, Lookup } from '../assistant';
import { ROOT_TO_START, skills } from '../lookups';

/** Its versions differ in the `AGENTS.md` files that they look for. */
function hermesLookups(agentsFiles: Pick<Lookup, 'names' | 'at'>): Lookup[] {
  const first = { takes: 'first', limit: { characters: 20_000 } } satisfies Partial<Lookup>;
  const upwards = { ...first, at: ROOT_TO_START, rootMarkers: ['.git'] };
  const own: Lookup = {
    ...upwards,
    names: ['.hermes.md', 'HERMES.md'],
    takes: 'nearest',
    emptyHides: 'alike',
    removes: ['header'],
  };
  const agents = { ...upwards, ...agentsFiles, hiddenBy: [own] };
  const claude: Lookup = { ...first, names: ['CLAUDE.md', 'claude.md'], at: ['start'], hiddenBy: [own, agents] };
  const names = [...own.names, ...agents.names, ...claude.names, '.cursorrules'];
  return [
    { ...first, names: ['$HERMES_HOME/SOUL.md'], at: ['home'] },
    own,
    agents,
    claude,
    {
      names: ['.cursorrules', '.cursor/rules/*.mdc'],
      at: ['start'],
      limit: first.limit,
      hiddenBy: [own, agents, claude],
    },
    { names, at: ['entered'], takes: 'first', limit: { characters: 32_000 } },
    ...skills(['$HERMES_HOME'], ['home'], { below: ['**'] }),
  ];
}

/** The agent that is tried when none is chosen. */
export const HERMES_AGENT = { command: 'hermes acp', name: /^hermes-agent$/ };

export const HERMES: Assistant = {
  id: 'hermes',
  name: 'Hermes Agent',
  clientName: /^hermes/i,
  agent: HERMES_AGENT,
  basis: 'documents',
  version: 'September 2026',
  signs: ['.hermes.md', 'HERMES.md'],
  lookups: () => hermesLookups({ names: ['AGENTS.override.md', 'AGENTS.md', 'agents.md'], at: ROOT_TO_START }),
  // Version 0.18.
  olderLookups: [() => hermesLookups({ names: ['AGENTS.md', 'agents.md'], at: ['start'] })],
  // The least that it cuts at is 20,000 characters, headings included.
  surelyWhole: 19_500,
};
