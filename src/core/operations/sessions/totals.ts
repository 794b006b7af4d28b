import { remember } from '../../base/memoize';
import { compareText } from '../../base/text';
import type { CountTokens } from '../../base/tokens';
import type { CheckoutRules } from './checkoutRules';
import { safeName, type Session } from './session';

export interface Total {
  /** In how many it was loaded or used. */
  sessions: number;
  /** Over every request that held it. For a skill, its entry in the list counts too. */
  tokensInAll: number;
}

/** Each of the project's rules and skills, and any other that a session loaded or used. The costliest come first. */
export interface Totals {
  /** `loadedAs` is set for a rule that arrived only as a copy that `sync` wrote, or as such a copy's original. */
  rules: (Total & { path: string; tokens: number; loadedAs?: string })[];
  skills: (Total & { name: string; path?: string })[];
}

/** `sessions` has the latest first, whose size of a rule is the one given. */
export function totalsOf(sessions: Session[], project: CheckoutRules, count: CountTokens): Totals {
  const shown = (file: string) => safeName(project.finder.gate.display(file));
  const rules = new Map<string, Totals['rules'][0]>();
  for (const { path, tokens, tokensInAll } of sessions.flatMap((session) => session.rules)) {
    const total = remember(rules, path, () => ({ path, tokens, sessions: 0, tokensInAll: 0 }));
    total.sessions++;
    total.tokensInAll += tokensInAll;
  }
  const arrived = new Map(
    project.rules.flatMap(({ target, original }) => (rules.has(shown(target)) ? [[original, shown(target)]] : [])),
  );
  for (const { target, original, texts } of project.rules)
    remember(rules, shown(target), () => ({
      path: shown(target),
      tokens: count(texts[1]),
      sessions: 0,
      tokensInAll: 0,
      loadedAs: arrived.get(original),
    }));

  const skills = new Map<string, Totals['skills'][0]>();
  for (const { file, names } of project.skills) {
    const name = safeName(names[0]);
    const total = remember(skills, name, () => ({ name, path: shown(file), sessions: 0, tokensInAll: 0 }));
    for (const other of names) remember(skills, safeName(other), () => total);
  }
  for (const session of sessions) {
    const used = new Set<Total>();
    for (const { name, tokensInAll } of session.skills) {
      const total = remember(skills, name, () => ({ name, sessions: 0, tokensInAll: 0 }));
      total.tokensInAll += tokensInAll;
      used.add(total);
    }
    for (const total of used) total.sessions++;
  }
  for (const { name, tokensInAll } of sessions.flatMap(({ listedSkills }) => listedSkills)) {
    const total = skills.get(name);
    if (total) total.tokensInAll += tokensInAll;
  }
  return {
    rules: [...rules.values()].sort(
      (a, b) => b.tokensInAll - a.tokensInAll || b.tokens - a.tokens || compareText(a.path, b.path),
    ),
    skills: [...new Set(skills.values())].sort((a, b) => b.tokensInAll - a.tokensInAll || compareText(a.name, b.name)),
  };
}
