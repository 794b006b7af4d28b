/** "React 18" and "Python 3.10+", against manifests, lock files and tool-version files. */
import { keyOfPackage } from '../../project/requirements';
import { allowsVersion, compareVersions, numbersOf } from '../../project/versionRanges';
import { childOf } from '../../workspace/paths';
import type { CheckedRule } from '../checks/check';
import type { LinePlace } from '../formats/namedPaths';
import { MAX_MENTIONS } from '../limits';
import type { ClaimJudge, JudgedClaim } from './claim';
import { ProjectRequirements, type PlacedRequirement } from './projectRequirements';
import { foldersOfRule, mayBeOfOtherProjects } from './ruleScope';
import * as wording from './wording';

const VERSION = /(?<![\w./#$-])v?(\d{1,3}(?:\.\d+){0,2})((?:\.x)*)(?![\w%/-]|\.\w)/dg;
/** Up to three words of a name, and what may stand between it and its version. */
const NAME_BEFORE =
  /(?<phrase>(?:[@.]?[A-Za-z][\w./-]*(?: |(?![\w./-]))){1,3}?)(?:[*`_]* ?(?:[Vv]ersion|SDK|[Rr]untime))?(?<gap>[*`_:|(@ ]*)(?<sign>>=?|≥|[\^~])? ?$/;
const OR_LATER =
  /^[*`]*(\+| or (later|newer|higher|above)| and (later|above|up)| minimum|,? (and |or |to |[-–] )?v?\d)/i;
const AT_LEAST = /\b(minimum|at least|min|msrv)\b/i;
/** The sentence is about a version, and does not say that the project has it. */
const OTHER_TIME =
  /\b(since|before|after|until|from|prior|older|earlier|below|upgrad\w+|migrat\w+|introduc\w+|added|drop\w*|if|when|unless|once|was|were|will|compat\w*|deprecat\w+|breaks?|fails?|bugs?|due to|vs|upstream|users?|consumers?)\b|→|->/i;
const FEATURE_AFTER =
  /^\W*(?!with )(\w+ )?(syntax|features?|style|structure|layout|conventions?|types?|typing|idioms?|generics|union\w*|patterns?|apis?|only|has|adds?|supports?|requires|provides|includes)\b/i;
const STATES =
  /\b(uses?|using|built|written|requires?|required|needs?|runs? on|targets?|targeting|stack|is an?|based on|powered|pinned|install)\b/i;
const ITEM = /^\s*([-*+|]|\d+\.|\*\*)/;
/** Names that are no English words, so a bare number after them is a version. */
const WELL_KNOWN =
  /^(node|react|vue|angular|svelte|java|dotnet|php|rails|django|laravel|symfony|swift|typescript|tailwindcss|vite|pnpm|yarn|eslint|electron|springboot|nuxt|webpack|prisma|zod)$/;

interface StatedVersion extends LinePlace {
  subject: string;
  /** The longest first. */
  names: string[];
  isLeast: boolean;
  /** It has a dot, a `v` or a sign, or nothing goes on from it. */
  isSurelyVersion: boolean;
}

export const judgeVersions: ClaimJudge = async (project, rule) => {
  const stated = mayBeOfOtherProjects(rule) ? [] : versionsIn(rule).slice(0, MAX_MENTIONS);
  if (stated.length === 0) return [];
  const all = await project.files.once(ProjectRequirements.read);
  const [folder = '.'] = foldersOfRule(project, rule);
  return stated.flatMap((claim): JudgedClaim[] => {
    const name = claim.names.find((each) => all.keys.has(keyOfPackage(each)));
    const key = keyOfPackage(name ?? '');
    if (!name || !(claim.isSurelyVersion || WELL_KNOWN.test(key) || name.endsWith('.js'))) return [];
    const numbers = numbersOf(claim.subject);
    // "Go 2 levels up", and "Python v2" for a client library.
    if (/^(go|python|rust|ruby|elixir)$/.test(key) && numbers.length < 2) return [];
    const known = all.of(key, folder).filter((each) => allowsVersion(each, numbers) !== undefined);
    const [first] = known;
    if (!first || !isAsserted(rule, claim)) return [];
    const found = { kind: 'version', subject: claim.subject, line: claim.line, columns: claim.columns } as const;
    const against = contradictionOf(claim.isLeast, numbers, known);
    if (!against) {
      const { path, line } = known.find((each) => allowsVersion(each, numbers)) ?? first;
      return [{ ...found, target: { file: childOf(project.gate.root, path), line } }];
    }
    const { path, line, version, meaning } = against;
    const asked = meaning === 'least' && /^\d/.test(version) ? `${version} or later` : version;
    const text = numbersOf(version).slice(0, numbers.length).join('.');
    const evidence = `The rule says ${name} ${claim.subject}, but ${path}:${line} has ${asked}.`;
    return [{ ...found, refutation: { evidence, replacement: { text } } }];
  });
};

/** Undefined if any manifest agrees. "18+" is false only where the project declares a later version as its least. */
function contradictionOf(
  isLeast: boolean,
  numbers: number[],
  known: PlacedRequirement[],
): PlacedRequirement | undefined {
  if (isLeast) {
    const floors = known.filter(({ meaning }) => meaning === 'least');
    return floors.every(({ version }) => compareVersions(numbers, numbersOf(version)) < 0) ? floors[0] : undefined;
  }
  return known.some((each) => allowsVersion(each, numbers)) ? undefined : known[0];
}

function versionsIn({ uncommented, lines, isCode }: CheckedRule): StatedVersion[] {
  return lines.flatMap((text, index) =>
    isCode[index] || !uncommented[index]?.trim()
      ? []
      : [...text.matchAll(VERSION)].flatMap(({ 0: whole, 1: subject = '', index: start, indices }): StatedVersion[] => {
          const [before, after] = [text.slice(Math.max(0, start - 60), start), text.slice(start + whole.length)];
          const groups = NAME_BEFORE.exec(before)?.groups;
          const words = groups?.phrase?.trim().split(' ') ?? [];
          // In small letters and outside code, a name is as likely an English word.
          const isMarked = /[`*@|]/.test(groups?.gap ?? '') || !!groups?.sign || subject.includes('.');
          const names = words
            .map((_, at) => words.slice(at).join(' '))
            .filter((name) => isMarked || /[A-Z]|^pnpm$/.test(name));
          if (names.length === 0 || !indices?.[1]) return [];
          return [
            {
              subject,
              names,
              line: index + 1,
              columns: indices[1],
              isLeast:
                /[>≥]/.test(groups?.sign ?? '') || OR_LATER.test(after) || AT_LEAST.test(before + after.slice(0, 20)),
              isSurelyVersion:
                whole !== subject ||
                subject.includes('.') ||
                !!groups?.sign ||
                /^[*`]*($|[,+]| ?[(|]| (with|for|and)\b)/.test(after),
            },
          ];
        }),
  );
}

function isAsserted(rule: CheckedRule, claim: StatedVersion): boolean {
  const { lines } = rule;
  const [before, after] = [wording.textBefore(lines, claim), wording.textAfter(lines, claim)];
  if (
    OTHER_TIME.test(before + after.slice(0, 40)) ||
    FEATURE_AFTER.test(after) ||
    wording.isOutOfTime(rule, claim.line)
  )
    return false;
  if (
    wording.isDenied(lines, claim) ||
    wording.isSaidToBeGone(lines, claim) ||
    /\b(eg|example|like|such as)\b/i.test(before)
  )
    return false;
  return STATES.test(before) || (ITEM.test(lines[claim.line - 1] ?? '') && before.length < 120) || before.length < 30;
}
