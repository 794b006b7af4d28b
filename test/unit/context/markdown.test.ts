import { expect, it } from 'vitest';
import { parseMarkdown } from '../../../src/core/context/formats/markdown';

it.each([19_999, 45_000])('a fence after %i lines, and as long again, is found whole', async (length) => {
  const lines = [...Array(length).fill('- item'), '```', ...Array(length).fill('@a.md'), '```', '@b.md'];
  const { isCode } = await parseMarkdown(lines.join('\n'));
  expect([isCode.indexOf(true), isCode.indexOf(false, length)]).toEqual([length, lines.length - 1]);
});
