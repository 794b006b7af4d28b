import { createHash } from 'node:crypto';
import path from 'node:path';
import type { FileChange } from '../../core/workspace/changes';
import type { BuiltInSkill } from '../builtInSkills';
import { asChangeText, exactTextOf, writeTargetOf } from '../changes/diskFiles';

/** From the real path of each SKILL.md that we wrote, to the digest of what we wrote. */
export type InstalledSkills = Record<string, string>;

export interface SkillPlan {
  changes: FileChange[];
  /** For the receipt, once the changes are made. */
  installed: InstalledSkills;
  /** A sentence for each file that is the user's, and so stays. */
  notes: string[];
}

export interface SkillRecords {
  own: InstalledSkills;
  /** Other assistants' receipts, since a link may give two of them one folder. */
  others: InstalledSkills[];
}

const digestOf = (text: string): string => createHash('sha256').update(text).digest('hex');

/** Adds, renews or removes our skills in `folder`. A file that we did not write, or that was edited, is never changed. */
export async function planSkills(
  skills: BuiltInSkill[],
  folder: string,
  connects: boolean,
  { own, others }: SkillRecords,
): Promise<SkillPlan> {
  const plan: SkillPlan = { changes: [], installed: { ...own }, notes: [] };
  for (const { name, text } of skills) {
    const written = path.join(folder, name, 'SKILL.md');
    const found = await readSkill(written);
    if (!found) {
      if (connects) plan.notes.push(`${written} cannot be read, so the ${name} skill is not installed there.`);
      continue;
    }
    const { file, before } = found;
    const recorded = [own, ...others].flatMap((installed) => installed[file] ?? []);
    const isOurs = before === undefined || recorded.includes(digestOf(before));
    if (!connects) {
      delete plan.installed[file];
      if (!own[file] || before === undefined || others.some((installed) => installed[file])) continue;
      if (isOurs) plan.changes.push({ file, before });
      else plan.notes.push(`${written} was edited, so it stays.`);
    } else if (isOurs) {
      plan.installed[file] = digestOf(text);
      if (before !== text) plan.changes.push({ file, before, after: text });
    } else if (before !== text) plan.notes.push(`${written} differs from our ${name} skill, and stays as it is.`);
  }
  return plan;
}

/** Undefined if something unreadable is in its place. `before` is absent if nothing is. */
async function readSkill(written: string): Promise<Pick<FileChange, 'file' | 'before'> | undefined> {
  try {
    return { file: writeTargetOf(written), before: asChangeText(await exactTextOf(written)) };
  } catch {
    return undefined;
  }
}

/** One line for each: a skill's whole text would bury the change to the settings. */
export const describeSkillChanges = (changes: FileChange[]): string =>
  changes
    .map(
      ({ file, before, after }) =>
        `${file} (${before === undefined ? 'new' : after === undefined ? 'removed' : 'updated'})\n`,
    )
    .join('');
