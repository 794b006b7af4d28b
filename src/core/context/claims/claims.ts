import { remember } from '../../base/memoize';
import type { CheckedProject, CheckedRule } from '../checks/check';
import type { ProjectFiles } from '../checks/projectFiles';
import type { ContextDocument } from '../document';
import { isEditedCopy, stampIn } from '../includes/copyStamp';
import { findInPlace } from '../includes/inPlace';
import { pointerListIn } from '../sync/pointers';
import type { ClaimJudge, JudgedClaim } from './claim';
import { judgeCommands } from './commands';
import { judgeDefaults } from './defaults';
import { judgeLibraries } from './libraries';
import { judgeLinks } from './links';
import { judgeNames } from './names';
import { DEPENDENCIES, judgePaths } from './paths';
import { judgeTrees } from './trees';
import { judgeVersions } from './versions';

const JUDGES: ClaimJudge[] = [
  judgeLinks,
  judgePaths,
  judgeTrees,
  judgeCommands,
  judgeNames,
  judgeVersions,
  judgeLibraries,
  judgeDefaults,
];

const judged = new WeakMap<ProjectFiles, WeakMap<ContextDocument, Promise<JudgedClaim[]>>>();

/** A file that the editor has not read again keeps its verdicts for as long as the project's files are known. */
export function claimsOf(project: CheckedProject, rule: CheckedRule): Promise<JudgedClaim[]> {
  const known = remember(judged, project.files, () => new WeakMap());
  return remember(known, rule.document, async () => {
    // A dependency's rules speak of its own repository.
    if (DEPENDENCIES.test(rule.place.path)) return [];
    const claims: JudgedClaim[] = [];
    for (const judge of JUDGES) claims.push(...(await judge(project, rule)));
    // What is false in a copy is told, and mended, in its original.
    const isCopied = await copiedLinesOf(rule.document.stored);
    return claims.filter(({ target, line }) => target ?? !isCopied(line - 1));
  });
}

/** Whether a line, from 0, is as `sync` wrote it. */
async function copiedLinesOf(text: string): Promise<(index: number) => boolean> {
  if (stampIn(text)?.original && !(await isEditedCopy(text))) return () => true;
  // The loader judges the path in a marker, as it does that of any include.
  const markers = new Set((await findInPlace(text)).flatMap(({ first, last }) => [first, last]));
  const list = await pointerListIn(text);
  if (!list || (await isEditedCopy(list.text))) return (index) => markers.has(index);
  return (index) => markers.has(index) || (list.first < index && index < list.last);
}
