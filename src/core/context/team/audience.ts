import type { Gate } from '../../workspace/gate';
import type { Assistant } from '../assistants/assistant';
import { assistantsInUse, Coverage } from '../assistants/coverage';
import { FileFinder } from '../assistants/fileFinder';
import type { Source } from '../projectContext';
import type { Certainty } from './losses';
import { ruleInventoryOf, type RuleInventory } from './ruleInventory';
import { SharedFileFinder } from './sharedFileFinder';
import type { TeamFile } from './teamFile';

/** The assistants that a project's rules are written for. The checks share it, so each folder is read once for each. */
export interface Audience {
  finder: FileFinder;
  inventory: RuleInventory;
  /** Those that the team names, then those that the project shows signs of. */
  readers: { coverage: Coverage; certainty: Certainty }[];
}

export async function audienceOf(gate: Gate, team: TeamFile, sources: Source[]): Promise<Audience> {
  const finder = team.exists ? new SharedFileFinder(gate) : new FileFinder(gate);
  const certainties = new Map<Assistant, Certainty>(team.assistants.map((assistant) => [assistant, 'named']));
  for (const { assistant, isSure } of await assistantsInUse(finder))
    if (!certainties.has(assistant)) certainties.set(assistant, isSure ? 'likely' : 'possible');
  return {
    finder,
    inventory: await ruleInventoryOf(finder, sources),
    readers: [...certainties].map(([assistant, certainty]) => ({
      coverage: new Coverage(finder, assistant),
      certainty,
    })),
  };
}
