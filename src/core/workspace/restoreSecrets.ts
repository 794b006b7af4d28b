import type { GatedFile } from './gate';
import { editedTextOf } from './notebook';

// Comparing is quadratic in this.
const MOST_EDITS = 2000;

/**
 * `written` is a new version of a file by someone who saw it redacted. This puts each secret back in its line.
 * Undefined if such a line was changed or removed, or if it is unsure which secret belongs where.
 */
export async function withSecretsRestored(file: GatedFile, written: string) {
  const [text, unredacted] = [file.text, editedTextOf(file)];
  if (text === unredacted) return written;
  const [shown, real, next] = [text.split('\n'), unredacted.split('\n'), written.split('\n')];
  const hiding = shown.flatMap((line, at) => (line === real[at] ? [] : at));
  // A writer that read the disk has the real lines.
  const asShown = new Map(hiding.map((at) => [real[at], shown[at]]));
  const { diffArrays } = await import('diff');
  const changes = diffArrays(
    shown,
    next.map((line) => asShown.get(line) ?? line),
    { maxEditLength: MOST_EDITS },
  );
  if (!changes) return undefined;

  const [restored, added, removed]: [string[], string[], string[]] = [[], [], []];
  let at = 0;
  for (const change of changes) {
    for (const line of change.value) {
      const own = next[restored.length] ?? '';
      if (change.added) {
        added.push(line.trim());
        restored.push(own);
      } else if (change.removed) {
        if (line !== real[at++]) return undefined;
        removed.push(line.trim());
      } else {
        restored.push(own === line ? (real[at] ?? '') : own);
        at++;
      }
    }
  }
  // Lines that look alike once redacted are told apart only by those around them.
  const hasTwins = new Set(asShown.values()).size < asShown.size;
  return hasTwins && removed.some((line) => line && added.includes(line)) ? undefined : restored.join('\n');
}
