import { remember } from '../../base/memoize';
import type { IndexedFile } from '../index/indexedFile';
import { eachTerm } from '../index/postings';
import { isSecondary, type Definition } from '../outline';
import type { Terms } from './bm25';
import { againstSource, shares, type Columns } from './columns';
import type { Question } from './question';

/** The signals that come from what each file defines. `terms` are weighted by their rarity. */
export function definitionSignals(files: IndexedFile[], { identifiers }: Question, terms: Terms): Columns {
  const defined = files.map(({ outline }) => (outline?.definitions ?? []).filter((each) => !isSecondary(each)));
  const exact = defined.map((all) => new Set(all.map(({ name }) => name).filter((name) => identifiers.has(name))));
  const matchOf = nameMatcher(terms);
  const bestNames = defined.map((all) => all.reduce((most, each) => Math.max(most, matchOf(each.name)), 0));
  return {
    identifier: shares(exact, (name) => identifiers.get(name) ?? 0).map(Math.tanh),
    name: againstSource(bestNames, files),
  };
}

export const ownerOf = ({ container }: Definition): string => container.slice(container.lastIndexOf('.') + 1);

/** Whether the question writes it as `Class.method`. */
export const isMember = (definition: Definition, { identifiers, members }: Question): boolean =>
  identifiers.has(definition.name) && members.has(`${ownerOf(definition)}.${definition.name}`.toLowerCase());

export function nameMatcher(terms: Terms): (name: string) => number {
  const known = new Map<string, number>();
  return (name) => remember(known, name, () => nameMatch(name, terms));
}

/** The weight of the name's terms in the question, times the part of the name that they make. */
function nameMatch(name: string, terms: Terms): number {
  let [all, matched, sum] = [0, 0, 0];
  eachTerm(name, (term) => {
    const weight = terms.get(term);
    all++;
    if (weight === undefined) return;
    matched++;
    sum += weight;
  });
  return (sum * matched) / (all || 1);
}
