import type { Chip, Notice } from '../../protocol';
import { tokensOf } from '../base/tokens';
import type { Turn } from '../conversation/conversation';
import { BackendError } from '../model/backend';
import { partFor, type Part, type ToolSchema } from '../model/messages';
import { BRIDGE_LABEL, bridgeFor, replySection, section, type GatedSection, type Section } from '../model/sections';
import type { Gathered } from '../request/gather';
import { layOut, ruleSection, type Prepared } from '../request/layOut';
import { ruleNoticesOf } from '../request/notices';
import { roomOf } from '../request/room';
import { GAP_LABEL, shrinkRounds, type Round } from './shrinkRounds';

const MOST_RESULT_TOKENS = 12_000;
const LEAST_RESULT_TOKENS = 100;
const NEW_RULES = "More of the project's own instructions now apply. Each replaces any earlier one of the same name.";
const SHRUNK =
  "Some of this turn's tool calls were cut or left out to fit the model's window. What was sent shows which.";
const NO_ROOM = "The model's window has no room for its tool calls. Shorten the message, or choose a larger window.";

/** The request of a tool loop. It only grows at its end, until it must be laid out anew to fit the window. */
export class LoopRequest {
  /** As the files that are now in play make it. `opening` may be older. */
  gathered: Gathered;
  private rounds: Round[] = [];
  private made = 0;

  constructor(private opening: Prepared) {
    this.gathered = opening.gathered;
  }

  get sections(): GatedSection[] {
    return this.ungated.map((each) => this.gathered.withholding.apply(each, this.gathered.count));
  }

  get tools(): ToolSchema[] {
    return this.opening.tools;
  }

  get replyTokens(): number {
    return this.opening.replyTokens;
  }

  get chips(): Chip[] {
    return this.opening.chips;
  }

  get ruleNotices(): Notice[] {
    return ruleNoticesOf(this.gathered.project?.context);
  }

  /** For each of `calls` results that are to come together. */
  resultTokens(calls: number): number {
    const share = Math.min(MOST_RESULT_TOKENS, this.room / 6, (this.allowance() * 0.7) / calls);
    return Math.max(LEAST_RESULT_TOKENS, Math.floor(share));
  }

  /** Adds a reply with its results, and what they brought into play. Returns what the user should know. */
  add(turn: Turn, parts: Part[], gathered: Gathered): Notice[] {
    const rules = newRules(this.gathered, gathered);
    const { chosen, count } = gathered;
    const heading =
      rules.length > 0 ? [...bridgeFor(chosen?.model, count), section('user', 'New rules', NEW_RULES, count)] : [];
    this.made++;
    const steps = parts.flatMap((part) => this.sectionOf(part));
    this.rounds.push([...steps.map((each) => gathered.withholding.withFilesOfCall(turn, each)), ...heading, ...rules]);
    this.gathered = gathered;
    const arrived = rules.map(({ label }): Notice => ({ severity: 'hint', text: `${label} now applies.` }));
    const { sections, ungated } = this;
    const isAllowed = sections.every((each, at) => each === ungated[at]);
    const canAppend = isAllowed && tokensOf(sections) <= this.room && this.isOpeningCurrent();
    return canAppend ? arrived : [...arrived, ...this.layOutAnew()];
  }

  private get ungated(): Section[] {
    return [...this.opening.sections, ...this.rounds.flat()];
  }

  private get room(): number {
    return roomOf(this.gathered.chosen, this.opening.conversation).input;
  }

  /** Rules can follow the results, but the model, the tools and `context:` belong to the opening. */
  private isOpeningCurrent(): boolean {
    const settingOf = ({ gathered: { chosen, pinned }, tools }: Prepared) =>
      JSON.stringify([chosen?.model, tools, pinned.map(({ key }) => key)]);
    return settingOf(this.opening) === settingOf(this.laidOut(0));
  }

  private laidOut(spare: number): Prepared {
    const now = layOut(this.opening, this.gathered, { spare });
    // Providers refuse calls in a request that offers no tools. Those that are no longer allowed fail when called.
    return now.tools.length > 0 ? now : layOut(this.opening, this.gathered, { spare, tools: this.tools });
  }

  /** The rules move to the opening. Reasoning goes unless it is required, since a signature covers what came before it. */
  private layOutAnew(): Notice[] {
    const allowance = this.allowance();
    const keepsReasoning = this.gathered.chosen?.model.needsPastReasoning;
    const isKept = ({ role, label, part }: Section) =>
      role === 'user'
        ? part.type === 'toolResult' || label === GAP_LABEL
        : (part.type !== 'reasoning' || keepsReasoning) && label !== BRIDGE_LABEL;
    const { withholding, chosen, count } = this.gathered;
    const forModel = (each: Section) => partFor(chosen?.model.source, each.part).map((part) => ({ ...each, part }));
    const withheld = withholding.notices(this.rounds.flat(), count);
    const whole = this.rounds.map((round) =>
      round
        .filter(isKept)
        .flatMap(forModel)
        .map((each) => withholding.apply(each, count)),
    );
    this.rounds = shrinkRounds(whole, allowance, count);
    const taken = tokensOf(this.rounds.flat());
    // With room to spare, the next request can append again.
    this.opening = this.laidOut(Math.min(allowance, taken + Math.floor(this.room / 4)));
    if (tokensOf(this.sections) > this.room) throw new BackendError('overflow', NO_ROOM);
    const shrunk: Notice[] = taken < tokensOf(whole.flat()) ? [{ severity: 'warning', text: SHRUNK }] : [];
    return [...this.opening.notices, ...withheld, ...shrunk];
  }

  /** What the rounds may take: the history's room, and the attachments' too until they have a third. */
  private allowance(): number {
    const least = this.laidOut(this.room);
    const free = this.room - least.tokens;
    const attachedIn = ({ pinned, message }: Prepared) => tokensOf([...pinned, ...message]);
    const attached = attachedIn(this.opening) - attachedIn(least);
    return Math.min(free, Math.max(free - attached, Math.floor(this.room / 3)));
  }

  private sectionOf(part: Part): Section[] {
    const { chosen, count } = this.gathered;
    const label = `${part.type === 'toolResult' ? 'Result in step' : 'Step'} ${this.made}`;
    return partFor(chosen?.model.source, part).map((own) => replySection(label, own, count));
  }
}

function newRules(before: Gathered, { project, count }: Gathered): Section[] {
  const known = new Set(before.project?.context.sections.map(({ text }) => text));
  // The first is the introduction.
  const [, ...sections] = project?.context.sections ?? [];
  return sections.filter(({ text }) => !known.has(text)).map((each) => ruleSection('user', each, count));
}
