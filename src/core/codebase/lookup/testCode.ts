import type { IndexedFile } from '../index/indexedFile';
import type { FileLines, LineSpan } from '../passages/passage';
import { stemOf } from './imports/system';

const RUST_TESTS = /^\s*(#\[(\w+::)?test\b|mod tests? \{)/;
const TITLED_TEST = /^\s*(?:it|test|specify|scenario)\b[\w.]*[ (](["'`])(.+?)\1/;

/** Rust keeps tests at the end of the file that they test. */
export const mayHoldTests = ({ role, language }: IndexedFile): boolean =>
  language !== undefined && (role === 'test' || language.family === 'rust');

/** Infinity for a file without tests. */
export function firstTestLine({ file, lines }: FileLines): number {
  if (!mayHoldTests(file)) return Infinity;
  return file.role === 'test' ? 1 : lines.findIndex((line) => RUST_TESTS.test(line)) + 1 || Infinity;
}

/** The test around a line, where tests are calls with a title and so no definitions. It goes by indentation. */
export function testAround(lines: string[], line: number): (LineSpan & { name: string }) | undefined {
  const indentAt = (at: number) => (lines[at - 1] ?? '').search(/\S/);
  for (let start = line, outer = Infinity; start > 0 && outer > 0; start--) {
    if (indentAt(start) < 0 || indentAt(start) >= outer) continue;
    outer = indentAt(start);
    const name = TITLED_TEST.exec(lines[start - 1] ?? '')?.[2];
    if (!name) continue;
    let end = start + 1;
    while (end < lines.length && (indentAt(end) < 0 || indentAt(end) > outer)) end++;
    return { name, start, end: /^\s*(\}|end\b)/.test(lines[end - 1] ?? '') ? end : Math.max(line, end - 1) };
  }
  return undefined;
}

/** `test_fare.py`, `fare.spec.ts` and `FareTest.java` are all named after `fare`. */
export function isNamedAfter(test: string, path: string): boolean {
  const subject = stemOf(test).replace(/^tests?[_-]|[._-](tests?|spec)$|(?<=[a-z\d])(Tests?|Spec)$/, '');
  return subject !== stemOf(test) && subject === stemOf(path);
}
