/** "We use Jest", where git shows that the project dropped it. */
import { holdsRequirements, keyOfPackage, requirementsIn } from '../../project/requirements';
import { childOf } from '../../workspace/paths';
import type { CheckedRule } from '../checks/check';
import { whenText } from '../checks/history';
import type { LinePlace } from '../formats/namedPaths';
import { MAX_MENTIONS } from '../limits';
import type { ClaimJudge, JudgedClaim } from './claim';
import { CodeWords, isTestFile } from './codeWords';
import { foldersUpToRoot } from './commandManifests';
import { removalFrom } from './manifestHistory';
import { ProjectRequirements } from './projectRequirements';
import { foldersOfRule, mayBeOfOtherProjects } from './ruleScope';
import * as wording from './wording';

/** A word in code, in bold, or with a capital. */
const NAME =
  /(?<=`)[a-z][\w-]{2,40}(?=`)|(?<=\*\*)[a-z][\w-]{2,40}(?=\*\*)|(?<![\w./`-])[A-Z][\w-]{2,40}(?![\w/-]|\.(?!js\b)\w)/g;
const SAID_TO_BE_USED =
  /\b([Uu]s(es?|ing)|with|via|(built|based) on|powered by) (the )?([\w.*`-]+(,|,? and| \+) ){0,4}[*`[]*$/;
const STACK =
  /\b(stack|technolog\w+|dependencies|libraries|frameworks?|tooling|tools|testing|tests|lint\w*|format\w*|styling|state|orm|build)\b/i;
const IN_A_LIST = /(^\s*[-*+]|[:|,+])[ *`]*$/;
const MOST_MANIFESTS = 12;

export const judgeLibraries: ClaimJudge = async (project, rule) => {
  const named = mayBeOfOtherProjects(rule) ? [] : librariesIn(rule).slice(0, MAX_MENTIONS);
  if (named.length === 0) return [];
  const { gate, files } = project;
  const all = await files.once(ProjectRequirements.read);
  const [folder = '.'] = foldersOfRule(project, rule);
  const manifests =
    foldersUpToRoot(folder)
      .map((each) => all.manifests.get(each))
      .find(Boolean)
      ?.slice(0, MOST_MANIFESTS) ?? [];
  const claims: JudgedClaim[] = [];
  for (const place of named) {
    const { subject } = place;
    const key = keyOfPackage(subject);
    const [declared] = all.of(key, folder);
    if (declared)
      claims.push({
        kind: 'version',
        ...place,
        target: { file: childOf(gate.root, declared.path), line: declared.line },
      });
    if (all.keys.has(key) || !isAsserted(rule, place)) continue;
    // The code may still get it from another package, or run it as a service.
    const words = await files.once(CodeWords.read);
    const holders = [subject, subject.toLowerCase(), subject.toUpperCase()].flatMap((word) => words.filesWith(word));
    if (words.isPartial || holders.some((path) => !isTestFile(path) && !holdsRequirements(path))) continue;
    const { removal, gap } = await removalFrom(project, manifests, subject, (text, path) =>
      requirementsIn(path, text).some((each) => each.key === key),
    );
    if (gap) claims.push({ kind: 'version', ...place, gap });
    // `rspec-rails` and `xunit.v3` carry on a name.
    if (!removal || [...all.keys].some((other) => other.startsWith(key))) continue;
    const evidence = `${subject} was removed from ${removal.path} ${whenText(removal.commit)}, and no manifest has it.`;
    claims.push({ kind: 'version', ...place, refutation: { evidence } });
  }
  return claims;
};

function librariesIn(rule: CheckedRule): (LinePlace & { subject: string })[] {
  return rule.lines.flatMap((text, index) =>
    (rule.isCode[index] || !rule.uncommented[index]?.trim() ? [] : [...text.matchAll(NAME)]).flatMap(
      ({ 0: subject, index: start }) => {
        const before = text.slice(Math.max(0, start - 120), start);
        const isListed = (): boolean =>
          IN_A_LIST.test(before) && STACK.test(`${before} ${wording.introductionOf(rule, index + 1)}`);
        const columns: [number, number] = [start, start + subject.length];
        return SAID_TO_BE_USED.test(before) || isListed() ? [{ subject, line: index + 1, columns }] : [];
      },
    ),
  );
}

function isAsserted(rule: CheckedRule, place: LinePlace): boolean {
  const denials = [wording.isDenied, wording.isSaidToBeGone, wording.isGivenAsExample];
  return !denials.some((says) => says(rule.lines, place)) && !wording.isOutOfTime(rule, place.line);
}
