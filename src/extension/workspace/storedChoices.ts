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
