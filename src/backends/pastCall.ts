import { parseJson } from './json';

/** A call as history may hold it. Servers check past calls, and would refuse the whole conversation for a malformed one. */
export function pastCall({ name, input }: { name: string; input: string }): { name: string; input: object } {
  const parsed = parseJson(input);
  return {
    name: name.replace(/[^\w-]/g, '_').slice(0, 64) || '_',
    input: typeof parsed === 'object' && parsed && !Array.isArray(parsed) ? parsed : {},
  };
}
