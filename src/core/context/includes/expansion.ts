import { blockedMarker, marker, truncationMarker } from '../../base/markers';
import { problem, type Problem, type ProblemCode } from '../../base/problems';
import type { State } from '../../base/state';
import { plural, positionsIn } from '../../base/text';
import type { ContextDocument } from '../document';
import { MAX_INCLUDE_DEPTH, MAX_INCLUDED_FILES, middleToCut } from '../limits';
import type { Include, Source } from '../projectContext';
import type { BudgetedText } from './budgetedText';
import type { IncludeGraph } from './includeGraph';
import { includeProblems } from './includeProblems';
import type { Site } from './includeSites';
import { includeLabelOf, MAX_GLOB_MATCHES, type Target } from './targets';
import type { WrittenFiles } from './writtenFiles';

export type Outcome = Pick<Source, 'state' | 'reason' | 'remedy' | 'includes' | 'span'>;

interface Framing {
  /** The lines around the file's text. */
  opening?: string;
  closing?: string;
  /** The size cap does not apply to this file's own text. */
  uncut?: boolean;
}

const NO_ROOM: Outcome = { state: 'over-budget', reason: 'No room is left for rules in the window', includes: [] };

/** Writes one context file with its includes. */
export class Expansion {
  readonly problems: Problem[] = [];
  /** The files being written, outermost first. */
  private readonly open: ContextDocument[] = [];

  constructor(
    private readonly graph: IncludeGraph,
    private readonly output: BudgetedText,
    private readonly files: WrittenFiles,
    private readonly cap: number,
  ) {}

  /** `label` names the file in markers. */
  async write(
    document: ContextDocument,
    label: string,
    { opening = '', closing = '', uncut }: Framing = {},
  ): Promise<Outcome> {
    const { output } = this;
    const closingLines = `${truncationMarker(label, 100_000, 100_000)}\n${closing}`;
    // With room for a few words at least, or a heading could stand over nothing.
    const hasRoom = output.reserve(`${opening}\n${closingLines}\n${document.body.slice(0, 80)}`);
    hasRoom?.();
    if (!hasRoom) return NO_ROOM;
    const start = output.text.length;
    if (opening) output.writeReserved(`${opening}\n`);
    const bodyStart = output.text.length;
    const release = output.reserve(closingLines);

    this.files.add(document);
    this.open.push(document);
    const outcome = await this.writeBody(document, label, uncut ? Infinity : this.cap);
    this.open.pop();
    release?.();
    const bodyEnd = output.text.length;
    if (closing) output.writeReserved(closing);
    return { ...outcome, span: { start, bodyStart, bodyEnd, end: output.text.length } };
  }

  private async writeBody(document: ContextDocument, label: string, cap: number): Promise<Outcome> {
    const { output } = this;
    const { body, bodyLine } = document;
    const { sites, problems } = await this.graph.sitesOf(document, this.open);
    for (const found of [...document.problems, ...problems]) this.problems.push(found);
    const lineAt = (offset: number) => positionsIn(body)(offset).line + bodyLine - 1;
    const includes = new Map<Site, Include[]>();
    let written = 0;

    const writeUpTo = async (end: number) => {
      for (const site of sites) {
        if (site.inline || site.start < written || site.end > end) continue;
        written += output.write(body.slice(written, site.start));
        if (output.isFull) return;
        includes.set(site, await this.writeSite(site, label));
        written = site.end;
      }
      written += output.write(body.slice(written, end));
    };

    const outcome: Outcome = { state: 'loaded', reason: '', includes: [] };
    const cut = middleToCut(body, cap);
    await writeUpTo(cut?.[0] ?? body.length);
    const isCut = (site: Site) => cut !== undefined && site.end > cut[0] && site.start < cut[1];
    if (cut && !output.isFull) {
      const [first, last] = [lineAt(cut[0]), lineAt(cut[1] - 1)];
      if (output.writeLine(`${truncationMarker(label, first, last)}\n`)) written = cut[1];
      outcome.state = 'truncated';
      const lost = first === last ? `Line ${first} is` : `Lines ${first}-${last} are`;
      outcome.reason = `${lost} cut: it is over ${plural(cap, 'character')}`;
      const place = { ...this.graph.gate.placeOf(document.realPath), line: first };
      const remedy = `Shorten ${place.path}, move parts of it to includes, or set hermesContext.maxFileCharacters (--max-file-characters) to ${body.length} or more`;
      this.problems.push({
        ...problem('file.truncated', `${outcome.reason}. ${remedy}.`, place),
        identity: 'too long',
      });
      await writeUpTo(body.length);
    }
    for (const site of sites) {
      if (site.inline && !isCut(site) && !output.isFull) includes.set(site, await this.writeSite(site, label));
    }

    if (output.isFull) {
      outcome.state = 'truncated';
      outcome.reason = 'Its end is cut: no room is left for rules in the window';
      if (body.slice(written).trim())
        output.writeReserved(truncationMarker(label, lineAt(written), lineAt(body.length - 1)));
    }
    outcome.includes = sites.flatMap(
      (site) =>
        includes.get(site) ??
        site.targets.map((target) => this.entry(site, target, isCut(site) ? IN_CUT_PART : NO_ROOM)),
    );
    return outcome;
  }

  private async writeSite(site: Site, parentLabel: string): Promise<Include[]> {
    const includes: Include[] = [];
    for (const target of site.targets) {
      const before = this.output.tokens;
      const outcome = this.output.isFull ? NO_ROOM : await this.writeTarget(site, target, parentLabel);
      includes.push({ ...this.entry(site, target, outcome), tokens: this.output.tokens - before });
    }
    if (site.omitted > 0) {
      const more = `${plural(site.omitted, 'more file')} past the limit of ${MAX_GLOB_MATCHES}`;
      this.output.writeLine(marker('over-budget', `${site.written} matches ${more}`));
      this.problems.push(problem('budget.exceeded', `${site.written} matches ${more}. Narrow the pattern.`, site.at));
    }
    return includes;
  }

  private async writeTarget(site: Site, target: Target, parentLabel: string): Promise<Outcome> {
    const { written } = target;
    const leaveOut = ({ state, line, reason, fault }: Omission): Outcome => {
      this.output.writeLine(line);
      if (fault) this.problems.push(problem(fault.code, `${written} ${reason}. ${fault.remedy}`, site.at));
      return { state, reason: `It ${reason}`, includes: [] };
    };
    if (this.graph.switchedOff.has(target.realPath ?? ''))
      return leaveOut({ state: 'inactive', line: marker('inactive', written), reason: 'is switched off' });
    const omission = admit(target, this.open, this.files);
    if (omission) return leaveOut(omission);

    const document = target.refusal ?? (await this.graph.read(target.file));
    if (document.state !== 'loaded') {
      this.problems.push(...(await includeProblems(this.graph.gate, site, target, document)));
      const line =
        document.state === 'blocked' ? blockedMarker(written, document.finding) : marker(document.state, written);
      return { ...leaveOut({ state: document.state, line, reason: document.reason }), remedy: document.remedy };
    }
    const label = includeLabelOf(this.graph.gate, target, parentLabel);
    const outcome = await this.write(document, label, {
      opening: marker('include-begin', written),
      closing: marker('include-end', written),
    });
    return { ...outcome, reason: outcome.reason || `Included by ${site.at.path}` };
  }

  private entry(site: Site, target: Target, outcome: Outcome): Include {
    const { realPath, file } = target;
    return {
      path: includeLabelOf(this.graph.gate, target),
      file,
      realPath,
      tokens: 0,
      written: site.written,
      at: site.at,
      closingLine: site.closingLine,
      switchedOn: realPath === undefined ? undefined : !this.graph.switchedOff.has(realPath),
      ...outcome,
    };
  }
}

const IN_CUT_PART: Outcome = {
  state: 'over-budget',
  reason: 'Its line is in the part of the file that is cut',
  includes: [],
};

/** Why an include is not written, and the line that stands in its place. */
interface Omission {
  state: State;
  line: string;
  /** Completes a sentence that starts with the path. */
  reason: string;
  fault?: { code: ProblemCode; remedy: string };
}

/** Counts a target into the prompt, or says what keeps it out. `open` holds the files being written. */
function admit(
  { written, realPath = '', refusal }: Target,
  open: ContextDocument[],
  files: WrittenFiles,
): Omission | undefined {
  const line = marker('cycle', `already-included ${written}`);
  if (open.some((document) => document.realPath === realPath)) {
    const fault = { code: 'include.cycle', remedy: 'Remove one include of the cycle.' } as const;
    return { state: 'duplicate', line, reason: 'leads back to this file', fault };
  }
  if (files.documents.has(realPath)) return { state: 'duplicate', line, reason: 'is already in the prompt' };
  if (open.length > MAX_INCLUDE_DEPTH) {
    return {
      state: 'over-budget',
      line: marker('max-depth', written),
      reason: `is more than ${MAX_INCLUDE_DEPTH} includes deep`,
      fault: { code: 'include.depth', remedy: 'Include it from a file higher up.' },
    };
  }
  if (refusal || ++files.includedFiles <= MAX_INCLUDED_FILES) return undefined;
  return {
    state: 'over-budget',
    line: marker('over-budget', written),
    reason: `is past the limit of ${plural(MAX_INCLUDED_FILES, 'included file')}`,
    fault: { code: 'budget.exceeded', remedy: 'Include fewer.' },
  };
}
