/** "`max_retries` (default: 3)", against the parameter's or the constant's definition. */
import { roleByPath } from '../../codebase/index/roles';
import { languageOf } from '../../codebase/languages/table';
import { commentLines } from '../../codebase/passages/comments';
import { childOf } from '../../workspace/paths';
import type { CheckedProject, CheckedRule } from '../checks/check';
import type { LinePlace } from '../formats/namedPaths';
import { MAX_MENTIONS } from '../limits';
import type { ClaimJudge, JudgedClaim } from './claim';
import { CodeWords } from './codeWords';
import { mayBeOfOtherProjects } from './ruleScope';
import * as wording from './wording';

const { raw } = String;
const LITERAL = raw`-?\d[\d_]*(?:\.\d+)?|[Tt]rue|[Ff]alse|"[^"\n]*"|'[^'\n]*'`;
/** A number with a unit may be in another unit than the code's. */
const VALUE = raw`[\x60*]*(?<value>${LITERAL})(?=[\x60*]*(?:$|[);|]|[.,](?!\d)| [-–—(|]))`;
const NAME = raw`\x60(?:\w+\.)?(?<name>[A-Za-z_]\w{3,60})`;
const STATED = [
  new RegExp(raw`${NAME}\x60[^\x60.|]{0,80}?\b[Dd]efaults?(?: to| is| of|:| =)? ${VALUE}`, 'dg'),
  new RegExp(raw`${NAME}(?<=\x60[A-Z\d_]+)(?:\x60 (?:= |is |\()| = )${VALUE}`, 'dg'),
];
const MOST_FILES = 40;
const NOTHING = /^(None|null|nil|undefined)\b/;
/** Seconds for milliseconds, a percentage for a share, and so on. */
const UNIT_RATIOS = [60, 100, 1000, 1024, 3600, 60_000, 1024 ** 2];

type StatedDefault = LinePlace & { name: string; subject: string };

export const judgeDefaults: ClaimJudge = async (project, rule) => {
  const claims: JudgedClaim[] = [];
  for (const { name, ...place } of mayBeOfOtherProjects(rule) ? [] : defaultsIn(rule).slice(0, MAX_MENTIONS)) {
    const isPast = wording.isSaidToBeGone(rule.lines, place) || wording.isOutOfTime(rule, place.line);
    if (!isPast && !wording.isGivenAsExample(rule.lines, place))
      claims.push({ kind: 'default', ...place, ...(await verdictOn(project, name, place.subject)) });
  }
  return claims;
};

function defaultsIn({ lines, isCode, blocks }: CheckedRule): StatedDefault[] {
  const patterns = new Map<number, RegExp[]>();
  for (const { kind, start, end } of blocks) {
    const cells = kind === 'table' ? (lines[start]?.split('|') ?? []) : [];
    const column = cells.findIndex((cell) => /^\W*default( value)?\W*$/i.test(cell));
    if (column < 2) continue;
    const row = new RegExp(raw`^\s*\| *${NAME}\x60 *\|(?:[^|]*\|){${column - 2}} *${VALUE}`, 'dg');
    for (let index = start; index < end; index++) patterns.set(index, [row]);
  }
  return lines.flatMap((text, index) =>
    (isCode[index] || !text.includes('`') ? [] : (patterns.get(index) ?? STATED))
      .flatMap((pattern) => [...text.matchAll(pattern)])
      .flatMap(({ groups: { name = '', value: subject = '' } = {}, indices }) => {
        const columns = indices?.groups?.value;
        // One word, such as `timeout`, names too many things.
        return columns && wording.wordsOfName(name).length > 1 ? [{ name, subject, line: index + 1, columns }] : [];
      }),
  );
}

const meaningOf = (literal: string): string | number => {
  const text = literal.replace(/^["']|["']$/g, '').toLowerCase();
  return /^-?\d[\d_.]*$/.test(text) ? Number(text.replaceAll('_', '')) : text;
};

/** Its group is what follows the `=`. A local variable is no definition, so a name in small letters needs a type. */
function definitionPattern(name: string): RegExp {
  const type = raw`\??: *[^=(){};]+?`;
  return /[a-z]/.test(name)
    ? new RegExp(
        raw`(?:(?:^\s*|[(,] *|\b(?:public|readonly|va[lr]) )${name}${type}|\b(?:const|public) [\w ?]*\b${name}(?: \{.*\})?) *= *(?![=>])(.*)`,
      )
    : new RegExp(raw`^\s*(?:[\w()]+ )*${name}(?:${type}| \w+)? *= *(?![=>])(.*)`);
}

async function verdictOn({ gate, files }: CheckedProject, name: string, stated: string): Promise<Partial<JudgedClaim>> {
  const holders = (await files.once(CodeWords.read)).filesWith(name);
  const paths = holders.filter((path) => languageOf(path) && roleByPath(path) === 'source');
  if (paths.length > MOST_FILES) return {};
  const [word, definition] = [new RegExp(raw`\b${name}\b`), definitionPattern(name)];
  const whole = new RegExp(raw`^(?:\w*[Ff]ield\((?:default=)?)?(${LITERAL})(?=\s*(?:$|[,;)#]|//))`);
  const meant = meaningOf(stated);
  const definitions: { path: string; line: number; value?: string }[] = [];
  let isStatedSomewhere = false;
  for (const path of paths) {
    const file = await gate.readPlain(childOf(gate.root, path));
    const lines = file.state === 'loaded' ? file.text.split('\n') : [];
    const isComment = commentLines(path, lines);
    for (const [index, text] of lines.entries()) {
      if (isComment[index + 1] || text.length > 500 || !word.test(text)) continue;
      const code = text.replace(/\s(#|\/\/) .*/, '');
      isStatedSomewhere ||= (code.match(new RegExp(LITERAL, 'g')) ?? []).some((each) => meaningOf(each) === meant);
      const rest = definition.exec(text)?.[1];
      if (rest && !NOTHING.test(rest)) definitions.push({ path, line: index + 1, value: whole.exec(rest)?.[1] });
    }
  }
  const agreeing = definitions.find(({ value }) => value && meaningOf(value) === meant);
  if (agreeing) return { target: { file: childOf(gate.root, agreeing.path), line: agreeing.line } };
  const [{ path, line, value } = { path: '', line: 0 }] = definitions;
  if (!value || isStatedSomewhere || definitions.some((each) => meaningOf(each.value ?? '') !== meaningOf(value)))
    return {};
  const ratio = Number(meaningOf(value)) / Number(meant);
  if (UNIT_RATIOS.some((each) => each === ratio || each === 1 / ratio)) return {};
  // A finding is printed in logs and comments, and its fix writes the value into a rule.
  const shown = await gate.read(childOf(gate.root, path));
  if (shown.state !== 'loaded' || !shown.text.split('\n')[line - 1]?.includes(value)) return {};
  return {
    refutation: {
      evidence: `\`${name}\` is ${value} in ${path}:${line}, not ${stated}.`,
      replacement: { text: value },
    },
  };
}
