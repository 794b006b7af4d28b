import { pathAfterMoves, type Move } from '../../core/workspace/paths';

export interface StoredChoices {
  version: 1;
  /** Real paths outside the project. */
  approved: string[];
  switches: Record<string, boolean>;
  loadAnyway: Record<string, string>;
  /** Those that a model may run unasked: the exact line, in the folder with this real path. */
  commands: { line: string; folder: string }[];
}

export const CHOICES_KEY = 'choices';
const NONE: StoredChoices = { version: 1, approved: [], switches: {}, loadAnyway: {}, commands: [] };

/** `storage` is the editor's state for the workspace. */
export function readChoices(storage: { get(key: string): StoredChoices | undefined }): StoredChoices {
  return { ...NONE, ...storage.get(CHOICES_KEY) };
}

/** Every choice names its file or folder by path, so each must follow when that is moved. */
export function choicesAfterMoves(choices: StoredChoices, moves: Move[]): StoredChoices {
  const moved = (path: string) => pathAfterMoves(moves, path);
  const rekeyed = <T>(byPath: Record<string, T>): Record<string, T> => {
    // A moved file's choice replaces one that an earlier file left at its new path.
    const entries = Object.entries(byPath).sort(([a], [b]) => Number(moved(a) !== a) - Number(moved(b) !== b));
    return Object.fromEntries(entries.map(([path, value]) => [moved(path), value]));
  };
  return {
    ...choices,
    approved: choices.approved.map(moved),
    switches: rekeyed(choices.switches),
    loadAnyway: rekeyed(choices.loadAnyway),
    commands: choices.commands.map(({ line, folder }) => ({ line, folder: moved(folder) })),
  };
}
