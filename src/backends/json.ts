// Servers that call themselves compatible differ in every field, so their JSON is read without trusting its shape.

export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

export function at(value: unknown, ...path: (string | number)[]): unknown {
  return path.reduce((inner, key) => (inner as Record<string, unknown> | null | undefined)?.[key], value);
}

export const asText = (value: unknown): string => (typeof value === 'string' ? value : '');
export const asList = (value: unknown): unknown[] => (Array.isArray(value) ? value : []);
export const asFlag = (value: unknown): boolean | undefined => (typeof value === 'boolean' ? value : undefined);

export function asCount(value: unknown): number | undefined {
  return typeof value === 'number' && Number.isSafeInteger(value) && value > 0 ? value : undefined;
}

/** Undefined when there is no list to tell. */
export function lists(value: unknown, item: string): boolean | undefined {
  return Array.isArray(value) ? value.includes(item) : undefined;
}
