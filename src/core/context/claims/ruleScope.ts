/** Which part of the project a rule speaks of. */
import { relative } from 'pathe';
import type { CheckedProject, CheckedRule } from '../checks/check';

/** Its bases relative to the root, which is `.`. */
export const foldersOfRule = ({ gate }: CheckedProject, { bases }: CheckedRule): string[] =>
  bases.map((base) => relative(gate.root, base) || '.').filter((folder) => !folder.startsWith('..'));

/** Skills and subagents are often written for any project, or for the project's users. */
export const mayBeOfOtherProjects = ({ place }: CheckedRule): boolean =>
  /(^|\/)(skills|agents|templates?|examples?|fixtures?)\/|(^|\/)SKILL\.md$/.test(place.path);
