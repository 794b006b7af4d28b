import { check } from '../../../src/core/operations/check';
import { diskProject } from './diskProject';

export const staleIn = async (project) =>
  (await check(project.gate(), { folder: project.root })).filter(({ code }) => code === 'rule.stale');

/** The false texts of a project with one commit for each set of files. */
export async function staleAfter(first, ...changes) {
  const project = diskProject(first, { repository: changes.length > 0 });
  for (const files of changes.length > 0 ? [{}, ...changes] : []) {
    for (const [path, text] of Object.entries(files)) project.write(path, text);
    project.commit();
  }
  return staleIn(project);
}

export const subjectsOf = (problems) => problems.map(({ subject }) => subject);
