/** The differences between two states of plain data, as data. */

type Key = string | number;
type Container = Record<Key, unknown>;

/** `append` lengthens a text, and `keep` shortens a list. With none of the three, the field is removed. */
export interface JsonChange {
  at: Key[];
  set?: unknown;
  append?: string;
  keep?: number;
}

const isContainer = (value: unknown): value is Container => typeof value === 'object' && value !== null;
const own = (container: Container, key: Key) => (Object.hasOwn(container, key) ? container[key] : undefined);

/** Unlike `structuredClone` it shares the texts, which are nearly all of the size. */
export function copyOf<T>(value: T): T {
  if (Array.isArray(value)) return value.map(copyOf) as T;
  if (!isContainer(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, each]) => [key, copyOf(each)])) as T;
}

/** A part that both states share is not looked into. */
export function changesBetween(before: unknown, after: unknown, at: Key[] = []): JsonChange[] {
  if (typeof before === 'string' && typeof after === 'string' && before !== after && after.startsWith(before))
    return [{ at, append: after.slice(before.length) }];
  if (!isContainer(before) || !isContainer(after) || Array.isArray(before) !== Array.isArray(after))
    return before === after ? [] : [{ at, set: copyOf(after) }];
  const changes: JsonChange[] = [];
  const compare = (key: Key, old: unknown, now: unknown) => {
    if (old !== now) for (const change of changesBetween(old, now, [...at, key])) changes.push(change);
  };
  if (Array.isArray(before) && Array.isArray(after)) {
    if (after.length < before.length) changes.push({ at, keep: after.length });
    for (let index = 0; index < after.length; index++) compare(index, before[index], after[index]);
  } else for (const key of Object.keys({ ...before, ...after })) compare(key, own(before, key), own(after, key));
  return changes;
}

/** Throws for a change that does not fit. */
export function applyJsonChanges(root: unknown, changes: JsonChange[]): void {
  for (const { at, set, append, keep } of changes) {
    const parent = at.slice(0, -1).reduce((container, key) => own(container, key) as Container, root as Container);
    const key = at.at(-1) as Key;
    const value = append === undefined ? set : (own(parent, key) as string).concat(append);
    if (keep !== undefined) (own(parent, key) as unknown[]).splice(keep);
    else if (value === undefined) delete parent[key];
    // A model chooses some keys, and assigning to `__proto__` would store nothing.
    else Object.defineProperty(parent, key, { value, writable: true, enumerable: true, configurable: true });
  }
}
