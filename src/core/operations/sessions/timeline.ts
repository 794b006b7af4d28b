import { nestedFiles, type RecordedRule, type SessionLog } from '../../context/assistants/records';
import { formatOf } from '../../context/formats/formats';
import { toCorePath } from '../../workspace/paths';
import type { RuleArrival } from './session';

/** The requests that held something, by their numbers. */
export interface Stay {
  from: number;
  until: number;
}

export interface RulesStay extends Stay {
  when: RuleArrival;
  rules: RecordedRule[];
}

export interface SkillStay extends Stay {
  name: string;
  text: string;
}

/** One request: its number, its recorded tokens or 0, and the characters that had gathered in the window. */
export interface Moment {
  request: number;
  tokens: number;
  toolResults: number;
  conversation: number;
}

const SERVED_OPENING = /^# Project Context\n/m;
const INCLUDE_MARKS = /^<!-- @include-begin: (.+) -->$|^<!-- @include-end: .+ -->$/gm;

function isRuleFile(path: string): boolean {
  // Asking every format is slow, and each has Markdown files or a name that starts with a dot.
  const found = /\.mdc?$|(^|[\\/])\./i.test(path) && formatOf(`/${toCorePath(path)}`);
  return !!found && !found.format.kind;
}

/** What happened in one window: a session's own, or a subagent's. Of messages and results it keeps only the lengths. */
export class Timeline implements SessionLog {
  readonly facts = { id: '', version: '', folder: '' };
  readonly rules: RulesStay[] = [];
  readonly listings: SkillStay[] = [];
  readonly skillTexts: SkillStay[] = [];
  readonly skillUses: string[] = [];
  readonly toolCalls: [server: string, tool: string][] = [];
  /** Each file's longest read, in characters. */
  readonly reads = new Map<string, number>();
  readonly edits = new Set<string>();
  hasActions = true;
  requests = 0;
  compactions = 0;
  size = 0;
  /** The number of the first request that held a file. */
  firstReadAt?: number;
  first?: Moment;
  fullest?: Moment;
  private last?: Moment;
  private readonly gathered = { toolResults: 0, conversation: 0 };

  describe({ id = '', version = '', folder = '' }: Partial<Timeline['facts']>): void {
    this.facts.id ||= id;
    this.facts.version ||= version;
    this.facts.folder ||= folder;
  }

  omitsActions(): void {
    this.hasActions = false;
  }

  startRules(rules: RecordedRule[]): void {
    this.end(this.rules.filter(({ when }) => when === 'start'));
    this.addRules('start', rules);
  }

  laterRules(rules: RecordedRule[]): void {
    if (rules.length > 0) this.addRules('later', rules);
  }

  laterRulesDropped(): void {
    this.end(this.rules.filter(({ when }) => when === 'later'));
  }

  withoutServedRules(text: string): string {
    if (!SERVED_OPENING.test(text)) return text;
    const headings = [...text.matchAll(/^## (.+)\n/gm)].filter(([, path = '']) => isRuleFile(path));
    for (const [at, { 0: heading, 1: path, index }] of headings.entries()) {
      const section = text.slice(index + heading.length, headings[at + 1]?.index);
      this.addRules('served', nestedFiles(section, INCLUDE_MARKS, path));
    }
    return text.slice(0, headings[0]?.index);
  }

  skillsListed(entries: { name: string; text: string }[]): void {
    const names = new Set(entries.map(({ name }) => name));
    this.end(this.listings.filter(({ name }) => names.has(name)));
    for (const entry of entries) this.listings.push({ ...entry, ...this.fromNow() });
  }

  skillUsed(name: string): void {
    if (name) this.skillUses.push(name);
  }

  skillText(name: string, text: string): void {
    if (name) this.skillTexts.push({ name, text, ...this.fromNow() });
    this.toolResult(text.length);
  }

  serverToolUsed(server: string, tool: string): void {
    this.toolCalls.push([server, tool]);
  }

  fileRead(path: string, text: string): void {
    if (!path) return;
    this.firstReadAt ??= this.requests;
    this.reads.set(path, Math.max(text.length, this.reads.get(path) ?? 0));
    if (!isRuleFile(path)) return;
    this.addRules('read', [{ path, text }]);
    this.toolResult(-text.length);
  }

  fileEdited(path: string): void {
    if (path) this.edits.add(path);
  }

  toolResult(characters: number): void {
    this.gathered.toolResults += characters;
  }

  conversation(characters: number): void {
    this.gathered.conversation += characters;
  }

  request(tokens: number): void {
    const { toolResults, conversation } = this.gathered;
    this.weigh({ request: this.requests++, tokens, toolResults: Math.max(0, toolResults), conversation });
  }

  lastRequestCounted(tokens: number): void {
    if (this.last) this.weigh({ ...this.last, tokens });
  }

  private weigh(moment: Moment): void {
    const { tokens, toolResults, conversation } = (this.last = moment);
    if (!this.first || (!this.first.tokens && tokens)) this.first = moment;
    const { fullest = moment } = this;
    const growth = tokens - fullest.tokens || toolResults + conversation - fullest.toolResults - fullest.conversation;
    this.fullest = growth > 0 ? moment : fullest;
  }

  windowSize(tokens: number): void {
    this.size = tokens || this.size;
  }

  compaction(): void {
    this.end([...this.rules.filter(({ when }) => when !== 'start'), ...this.skillTexts]);
    Object.assign(this.gathered, { toolResults: 0, conversation: 0 });
    this.compactions++;
  }

  private addRules(when: RuleArrival, rules: RecordedRule[]): void {
    this.rules.push({ when, rules, ...this.fromNow() });
  }

  private fromNow(): Stay {
    return { from: this.requests, until: Infinity };
  }

  private end(stays: Stay[]): void {
    for (const stay of stays) stay.until = Math.min(stay.until, this.requests);
  }
}
