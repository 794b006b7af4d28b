import fs from 'node:fs/promises';
import path from 'node:path';
import { normalizeLineEnds } from '../core/workspace/decode';

export interface BuiltInSkill {
  name: string;
  /** Its whole SKILL.md. */
  text: string;
}

const NAMES = ['theorist', 'audit-rules'];

/** The skills that come with the product. The build copies them from `media/skills` into `dist`. */
export const readBuiltInSkills = (dist: string): Promise<BuiltInSkill[]> =>
  Promise.all(
    NAMES.map(async (name) => ({
      name,
      text: normalizeLineEnds(await fs.readFile(path.join(dist, 'skills', name, 'SKILL.md'), 'utf8')),
    })),
  );
