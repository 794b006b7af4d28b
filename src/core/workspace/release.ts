import type { Problem } from '../base/problems';
import { CredentialReader } from './credentialValues';
import { Gate } from './gate';
import { KnownSecrets } from './knownSecrets';
import { hideKnownSecrets, REDACTION_MARKER, secretSummary, type GatedText } from './secrets';

/**
 * The gate for one request or served call. All that it redacts joins `known`, as do the values in the project's
 * credential files, and it hides those wherever they stand.
 */
export function gateForModel({ workspace, policy, credentials }: Gate, known = credentials?.known): Gate {
  const { root, otherRoots = [], restricted = false } = policy;
  const reader = new CredentialReader(workspace, [root, ...otherRoots], restricted, known ?? new KnownSecrets());
  return new Gate(workspace, policy, reader);
}

/** Text with the real paths of the files that it draws on. */
export interface SourcedText {
  text: string;
  drawnFrom?: string[];
}

const filesLearned = new WeakMap<KnownSecrets, Set<string>>();

/** A worker, or this conversation before a reload, may have redacted these texts. Their files tell what was hidden. */
export async function learnSecretsBehind(gate: Gate, texts: SourcedText[]): Promise<void> {
  const { credentials } = gate;
  if (!credentials) return;
  await credentials.read();
  const learned = filesLearned.get(credentials.known) ?? new Set();
  filesLearned.set(credentials.known, learned);
  for (const { text, drawnFrom = [] } of texts) {
    const files = drawnFrom.filter((file) => !learned.has(file));
    if (files.length === 0 || !text.includes(REDACTION_MARKER)) continue;
    for (const file of files) await gate.read(file).then(() => learned.add(file));
  }
}

/** The last step before text leaves for a model. `name` is what the problem calls the text. */
export async function release(
  gate: Gate,
  whole: SourcedText,
  name: string,
): Promise<{ text: GatedText; problems: Problem[] }> {
  const knowing = gate.credentials ? gate : gateForModel(gate);
  await learnSecretsBehind(knowing, [whole]);
  const { text, count } = hideKnownSecrets(whole.text, knowing.credentials?.known);
  return { text, problems: secretSummary(name, count) };
}
