import * as z from 'zod';

/** Models quote numbers and flags, and give one item for a list. */
export function argumentsAsMeant(input: z.ZodObject, written: Record<string, unknown>): Record<string, unknown> {
  const shape = new Map<string, unknown>(Object.entries(input.shape));
  return Object.fromEntries(
    Object.entries(written).map(([name, value]) => [name, valueAsMeant(shape.get(name), value)]),
  );
}

function valueAsMeant(schema: unknown, value: unknown): unknown {
  if (schema instanceof z.ZodOptional) {
    const inner = schema.unwrap();
    return value === '' && !(inner instanceof z.ZodString) ? undefined : valueAsMeant(inner, value);
  }
  if (schema instanceof z.ZodArray && Array.isArray(value))
    return value.filter((item) => item !== null).map((item) => valueAsMeant(schema.element, item));
  if (schema instanceof z.ZodObject && z.core.util.isPlainObject(value)) return argumentsAsMeant(schema, value);
  if (typeof value !== 'string') return value;
  if (schema instanceof z.ZodArray) return listIn(value) ?? [value];
  if (schema instanceof z.ZodNumber && /^\s*-?\d+(\.\d+)?\s*$/.test(value)) return Number(value);
  if (schema instanceof z.ZodBoolean && /^(true|false)$/i.test(value)) return /^true$/i.test(value);
  return value;
}

/** A whole list may come as one string of JSON. A path such as `[id]/page.tsx` is none. */
function listIn(text: string): unknown[] | undefined {
  try {
    const parsed: unknown = JSON.parse(text);
    return Array.isArray(parsed) && parsed.every((item) => typeof item === 'string') ? parsed : undefined;
  } catch {
    return undefined;
  }
}
