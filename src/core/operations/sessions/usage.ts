import { remember } from '../../base/memoize';
import type { CountTokens } from '../../base/tokens';
import { safeName, type RuleArrival, type Session, type SessionRule } from './session';
import type { Stay, Timeline } from './timeline';

export type CountedStay = Stay & { tokens: number };

/** One arrival of one rule. Without a file, it is text that matches none. */
export interface RuleLoad extends CountedStay {
  when: RuleArrival;
  file?: string;
  isInferred?: boolean;
}

/** Adds up what a session and its subagents loaded and used. */
export class SessionUsage {
  /** By absolute path. */
  readonly rules = new Map<string, SessionRule>();
  readonly skills = new Map<string, Session['skills'][0]>();
  readonly listed = new Map<string, Session['listedSkills'][0]>();
  readonly tools = new Map<string, Session['tools'][0]>();

  constructor(
    private readonly shown: (file: string) => string,
    private readonly count: CountTokens,
  ) {}

  add({ requests, listings, skillTexts, skillUses, toolCalls }: Timeline, loads: RuleLoad[]): void {
    const free = { tokens: 0, tokensInAll: 0 };
    function addCost(total: typeof free, { from, until }: Stay, tokens: number): void {
      total.tokens ||= tokens;
      total.tokensInAll += tokens * (Math.min(until, requests) - from);
    }
    const skillNamed = (name: string) =>
      remember(this.skills, name, () => ({ name: safeName(name), uses: 0, ...free }));
    const entryNamed = (name: string) => remember(this.listed, name, () => ({ name: safeName(name), ...free }));

    for (const { file, when, isInferred, ...stay } of loads) {
      if (!file) continue;
      const rule = remember(this.rules, file, () => ({ path: this.shown(file), ...free, when, isInferred }));
      rule.isInferred &&= isInferred;
      addCost(rule, stay, stay.tokens);
    }
    for (const stay of listings) addCost(entryNamed(stay.name), stay, this.count(stay.text));
    for (const stay of skillTexts) addCost(skillNamed(stay.name), stay, this.count(stay.text));
    for (const name of skillUses) skillNamed(name).uses++;
    for (const [server, name] of toolCalls) {
      const unused = { server: safeName(server), name: safeName(name), calls: 0 };
      remember(this.tools, `${server}\0${name}`, () => unused).calls++;
    }
  }
}
