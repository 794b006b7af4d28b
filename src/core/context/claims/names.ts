/** Functions, classes, members, variables of the environment, flags and keys. */
import { dirname } from 'pathe';
import { remember } from '../../base/memoize';
import { pauses } from '../../base/pauses';
import { childOf } from '../../workspace/paths';
import type { CheckedProject, CheckedRule } from '../checks/check';
import type { ProjectFiles } from '../checks/projectFiles';
import { codeSpansIn } from '../formats/markdown';
import { quotedPaths } from '../formats/namedPaths';
import { MAX_MENTIONS } from '../limits';
import type { ClaimJudge, ClaimTarget, JudgedClaim, Refutation } from './claim';
import { CodeWords, isTestFile, MOST_CODE_MEGABYTES, wordsOfCode } from './codeWords';
import { definitionLineOf, sharedPatterns } from './definitions';
import { FormerNames, MOST_OLD_MEGABYTES } from './formerNames';
import { isDistinctive, symbolsIn, type NamedSymbol } from './namedSymbols';
import { CodeSymbols, type CodePlace, type Owner } from './owners';
import { emptySubmodules } from './pathEvidence';
import { RemovedNames } from './removedNames';
import { commitThatNamed } from './ruleLog';
import { mayBeOfOtherProjects } from './ruleScope';
import { twinAmong } from './twins';
import * as wording from './wording';

const TOO_MUCH_HISTORY = `the old code that they may stand in is over ${MOST_OLD_MEGABYTES} MB, or is not in this clone. Run "Hermes: Audit Rules"`;
const MOST_NEIGHBOURS = 10;
const PARTIAL_CODE = `a part of the code is not checked out, or is past the first ${MOST_CODE_MEGABYTES} MB. Check them in a whole checkout`;

export const judgeNames: ClaimJudge = async (project, rule) => {
  const symbols = symbolsIn(rule).slice(0, MAX_MENTIONS);
  // Most words of prose are no names of code, and are not worth reading the project for.
  if (symbols.every(({ setting }) => setting === 'prose')) return [];
  const judge = new NameJudge(project, rule, await knowledgeOf(project));
  const pause = pauses();
  const claims: JudgedClaim[] = [];
  // Last, since prose reads no old code for itself.
  for (const symbol of symbols.sort((a, b) => Number(a.setting === 'prose') - Number(b.setting === 'prose'))) {
    await pause();
    const { name: subject, line, columns, owner } = symbol;
    // What follows a false owner is false for the same cause.
    const follows = claims.at(-1);
    if (owner && follows?.refutation && follows.line === line && follows.subject === owner.name) continue;
    const verdict = await judge.verdictOn(symbol);
    // Once is enough for one code block.
    const block = rule.blocks.find(({ kind, start, end }) => kind === 'fence' && start < line && line <= end);
    const isTold = (other: JudgedClaim): boolean =>
      !!block && !!other.refutation && other.subject === subject && other.line > block.start;
    // `--fix` must still reach each place of a rename.
    if (verdict?.refutation && !verdict.refutation.replacement?.isCertain && claims.some(isTold)) continue;
    if (verdict) claims.push({ kind: 'name', subject, line, columns, ...verdict });
  }
  return claims;
};

interface Knowledge {
  code: CodeSymbols;
  past?: { former: FormerNames; removed: RemovedNames };
  /** The code's distinctive words, by their letters alone. */
  byLetters: () => Map<string, string>;
}

const knowledge = new WeakMap<ProjectFiles, Promise<Knowledge>>();
const lettersOf = (name: string): string => name.replace(/[-_]/g, '').toLowerCase();

function knowledgeOf({ gate, files }: CheckedProject): Promise<Knowledge> {
  return remember(knowledge, files, async () => {
    const [words, history] = await Promise.all([files.once(CodeWords.read), files.history()]);
    let letters: Map<string, string> | undefined;
    const former = history && new FormerNames(gate, history, words);
    return {
      code: new CodeSymbols(gate, words),
      past: former && { former, removed: new RemovedNames(gate, history, words, former) },
      byLetters: () => (letters ??= new Map(Array.from(words.all, (word) => [lettersOf(word), word]))),
    };
  });
}

/** A name's definition is looked for only when someone asks for it, since most are never asked for. */
export async function definitionOfTarget(project: CheckedProject, target: ClaimTarget): Promise<ClaimTarget> {
  const place = target.symbol && (await (await knowledgeOf(project)).code.definitionOf(target.symbol));
  return place ? { file: childOf(project.gate.root, place.path), line: place.line } : target;
}

type Verdict = Partial<JudgedClaim> | undefined;

class NameJudge {
  constructor(
    private readonly project: CheckedProject,
    private readonly rule: CheckedRule,
    private readonly known: Knowledge,
  ) {}

  /** Undefined for what is no claim. */
  async verdictOn(symbol: NamedSymbol): Promise<Verdict> {
    const { code } = this.known;
    const { name, owner: written, setting } = symbol;
    const owner =
      written && !name.includes('-') && !written.name.includes('-')
        ? await code.ownerNamed(written.name, written.separator)
        : undefined;
    if (written && owner) {
      const place = (await code.memberOf(owner, name, symbol.isCalled)) ?? (await code.useOf(written.name, name));
      if (place) return this.at(place);
      return this.isNoClaim(symbol)
        ? undefined
        : this.unlessPartial(await this.memberEvidence(symbol, written.name + written.separator + name, owner));
    }
    const [holder] = code.words.filesWith(name);
    const isAlive =
      holder !== undefined &&
      (!isTestFile(holder) ||
        !isDistinctive(name) ||
        (await code.definitionAmong(code.words.filesWith(name), name, sharedPatterns(name))));
    if (isAlive)
      return setting === 'span'
        ? { target: { file: childOf(this.project.gate.root, holder), symbol: name } }
        : undefined;
    if (this.isNoClaim(symbol)) return undefined;
    // A single word may be anyone's name, unless the project defined it.
    if (!isDistinctive(name)) {
      const past = setting === 'span' && !written ? await this.historyEvidence(symbol) : undefined;
      return past?.refutation && this.unlessPartial(past.refutation);
    }
    // Frameworks derive flags, keys and variables from names in another letter case.
    const spelled = this.known.byLetters().get(lettersOf(name));
    if (spelled && spelled !== name && (/-|^[A-Z_\d]+$/.test(name) || /-|^[A-Z_\d]+$/.test(spelled))) return undefined;
    const past = await this.historyEvidence(symbol);
    if (past?.refutation) return this.unlessPartial(past.refutation);
    if (holder !== undefined) return undefined;
    // It may stand in one of these.
    if ((await this.project.files.once(emptySubmodules)).length > 0) return setting === 'span' ? {} : undefined;
    if (setting === 'span' && !written) return this.unlessPartial(await this.slipEvidence(symbol), past?.gap);
    const isLongCall = setting === 'sample' && symbol.isCalled && wording.wordsOfName(name).length > 2;
    const slip = isLongCall ? await this.twinEvidence(symbol) : undefined;
    return slip && this.unlessPartial(slip);
  }

  private async commitThatNamed(name: string): Promise<string> {
    return (await commitThatNamed(this.project, name))?.id ?? (await this.project.files.history())?.head ?? '';
  }

  private at({ path, line }: CodePlace): Verdict {
    return { target: { file: childOf(this.project.gate.root, path), line } };
  }

  private async unlessPartial(refutation?: Refutation, gap?: string): Promise<Verdict> {
    if (refutation && this.known.code.words.isPartial) return { gap: PARTIAL_CODE };
    return refutation ? { refutation } : { gap: gap ?? (await this.project.files.gap()) };
  }

  private isNoClaim(symbol: NamedSymbol): boolean {
    const { rule } = this;
    if (wording.isOutOfTime(rule, symbol.line)) return true;
    if (symbol.setting === 'command' && wording.isGivenAsExample(rule.lines, symbol)) return true;
    if (!rule.isCode[symbol.line - 1])
      return wording.isSaidToBeGone(rule.lines, symbol) || wording.isDenied(rule.lines, symbol);
    // In a sample, the nearest comment tells a bad example from a good one.
    const above = rule.lines
      .slice(0, symbol.line)
      .findLast((text) =>
        /^\s*(```|~~~)|(\/\/|#).*(\b(bad|wrong|avoid|don't|never|before|old|deprecated|incorrect|good|correct|after|new|do|prefer)\b|[❌✅])/iu.test(
          text,
        ),
      );
    return /\b(bad|wrong|avoid|don't|never|before|old|deprecated|incorrect)\b|❌/iu.test(above ?? '');
  }

  private async memberEvidence(symbol: NamedSymbol, subject: string, owner: Owner): Promise<Refutation | undefined> {
    const { code, past } = this.known;
    const { name, isCalled, setting } = symbol;
    const { path } = owner.place;
    const isNowhere = code.words.filesWith(name).length === 0;
    const isConstant = owner.hasOwnConstants && /^[A-Z]/.test(name);
    const file = past && (isNowhere || !owner.isOpen) && { commit: await this.commitThatNamed(name), path };
    const old = file && (await past.former.textOf(file));
    if (file && old && definitionLineOf(path, old, name, sharedPatterns(name)))
      return past.removed.evidenceOn(name, file, subject);
    const elsewhere = isNowhere && isDistinctive(name) ? await this.historyEvidence(symbol) : undefined;
    if (elsewhere?.refutation) return elsewhere.refutation;
    const mayBeMadeUp = wording.isGivenAsExample(this.rule.lines, symbol) || wording.isYetToBe(this.rule.lines, symbol);
    if (
      (owner.isOpen && !isConstant) ||
      (mayBeMadeUp && setting !== 'sample') ||
      (setting === 'sample' && !isCalled && !isConstant)
    )
      return undefined;
    const twin = twinAmong(name, await code.membersOf(owner), 2);
    const text = twin && (await code.definitionAmong(owner.paths, twin)) ? twin : undefined;
    const home = path.endsWith('.go') ? dirname(path) : path;
    const evidence = `\`${symbol.owner?.name}\`, in ${home}, has no \`${name}\`.${text ? ` It has \`${text}\`.` : ''}`;
    return { evidence, replacement: text ? { text } : undefined };
  }

  /** The project itself defined it when the rule first named it. A variable, flag or key need only have been used. */
  private async historyEvidence({ name, setting }: NamedSymbol): Promise<Verdict> {
    if (!this.known.past) return undefined;
    const { former, removed } = this.known.past;
    const history = await this.project.files.history();
    const commits = setting === 'prose' ? [] : [history?.head ?? '', await this.commitThatNamed(name)];
    const { mergeBase } = this.project.gate.workspace;
    if (mergeBase) commits.unshift(mergeBase);
    const isVariable = /^[A-Z_\d]+$/.test(name) && setting !== 'prose';
    const mayBeOfTests = isVariable || /^test/i.test(name);
    let isWhole = true;
    for (const commit of commits) isWhole = (await former.readCommit(commit, mayBeOfTests)) && isWhole;
    const present = await this.project.files.tails();
    for (const file of former.filesWith(name)) {
      const { path } = file;
      // Any program's flag may stand in a file that called it. One that is still there has dropped it.
      const isFlag = name.includes('-') && present.has(path);
      const mayCount = isFlag || (!name.includes('-') && (mayBeOfTests || !isTestFile(path)));
      const text = mayCount ? await former.textOf(file) : undefined;
      const patterns = isFlag
        ? [new RegExp(`["'](--)?${name}["']`)]
        : setting === 'span' && !isVariable && isDistinctive(name)
          ? undefined
          : [
              ...sharedPatterns(name),
              ...(isVariable ? [new RegExp(`env\\w*\\W{1,3}(\\w+\\W{1,2})?${name}\\b`, 'i')] : []),
            ];
      if (text && definitionLineOf(path, text, name, patterns))
        return { refutation: await removed.evidenceOn(name, file, name) };
    }
    return isWhole ? undefined : { gap: TOO_MUCH_HISTORY };
  }

  /** For a name in backticks that the code never had. */
  private async slipEvidence(symbol: NamedSymbol): Promise<Refutation | undefined> {
    const { code } = this.known;
    const { lines } = this.rule;
    const { name } = symbol;
    if (wording.isGivenAsExample(lines, symbol) || wording.isYetToBe(lines, symbol) || /-|^[A-Z_\d]+$/.test(name))
      return undefined;
    const present = await this.project.files.tails();
    // As in "`roundFare()` in `src/fare.ts`".
    const after = /^[^`]*`\W{0,3}(?:\w+ ){0,2}?(?:in|from) (`[^`]+`)/.exec(wording.textAfter(lines, symbol))?.[1];
    const [file, other] = present.endingIn(quotedPaths([after ?? ''])[0]?.path ?? '');
    if (file && !other && (await code.textOf(file))) {
      const twin = twinAmong(name, wordsOfCode(file, await code.textOf(file)), 2);
      return {
        evidence: `${file} has no \`${name}\`, and neither has any other code.${twin ? ` It has \`${twin}\`.` : ''}`,
        replacement: twin ? { text: twin } : undefined,
      };
    }
    return (await this.twinEvidence(symbol)) ?? this.listEvidence(symbol);
  }

  /** It opens an item of a list whose other items open with names that the project defines. */
  private async listEvidence({ name, line }: NamedSymbol): Promise<Refutation | undefined> {
    const { lines, blocks } = this.rule;
    const opening = (each: number): string | undefined =>
      /^[\s>|]*(?:[-*+]|\d+[.)])?[\s*]*`(\w+)(?:\(.*?\))?`/.exec(lines[each - 1] ?? '')?.[1];
    if (opening(line) !== name) return undefined;
    const others = wording.listAround(blocks, line).flatMap((each) => (each === line ? [] : (opening(each) ?? [])));
    const defined: string[] = [];
    for (const other of others.slice(0, MOST_NEIGHBOURS))
      if (await this.known.code.definitionOf(other)) defined.push(other);
    // Any project defines words such as `context` and `rules`.
    if (defined.length < Math.max(2, Math.min(others.length, MOST_NEIGHBOURS) * 0.6) || !defined.some(isDistinctive))
      return undefined;
    return {
      evidence: `No code has \`${name}\`, though the project defines ${defined.length} other names of this list.`,
    };
  }

  private async twinEvidence({ name, line, setting }: NamedSymbol): Promise<Refutation | undefined> {
    if (mayBeOfOtherProjects(this.rule)) return undefined;
    const { code } = this.known;
    const [first = '', ...rest] = wording.wordsOfName(name);
    const shares = (word: string): boolean =>
      word.length > 5 && (word.toLowerCase().startsWith(first) || word.toLowerCase().endsWith(rest.at(-1) ?? first));
    const isAlike = (word: string): boolean =>
      shares(word) && word.includes('_') === name.includes('_') && /^[A-Z]/.test(word) === /^[A-Z]/.test(name);
    const twin = twinAmong(name, [...code.words.all].filter(isAlike));
    const place = twin && (await code.definitionAmong(code.words.filesWith(twin), twin, sharedPatterns(twin)));
    if (
      !twin ||
      !place ||
      isTestFile(place.path) ||
      // A sample makes up its helpers' names from real ones.
      (setting === 'sample' && name.toLowerCase().includes(twin.toLowerCase())) ||
      codeSpansIn(this.rule.lines[line - 1] ?? '').some(({ text }) => text.split(/\W+/).includes(twin))
    )
      return undefined;
    return { evidence: `No code has \`${name}\`, but ${place.path} defines \`${twin}\`.`, replacement: { text: twin } };
  }
}
