import fs from 'node:fs';
import fc from 'fast-check';
import { countTokens } from 'gpt-tokenizer/encoding/o200k_base';
import { expect, it } from 'vitest';
import { loadTokenCounter } from '../../src/core/base/tokens';

async function expectLibraryCount(line) {
  expect((await loadTokenCounter())(line), line).toBe(countTokens(line, { disallowedSpecial: new Set() }));
}

it.each([
  "They'LL say it's 1234567 parseHTTPResponse  \t x",
  '<|endoftext|>',
  '\ufeffusing System;\r\n',
  '日本語のテキスト, Привет, मराठी, ไทย, e\u0301, 👩‍👩‍👧 \ud83d',
  '='.repeat(399),
])('%j has as many tokens as the tokenizer library counts', expectLibraryCount);

it('so has each line of real code and of a lock file', async () => {
  for (const file of ['src/core/base/bytePairs.ts', 'package-lock.json'])
    for (const line of fs.readFileSync(file, 'utf8').split(/(?<=\n)/, 2000)) await expectLibraryCount(line);
});

it('so has any line', async () => {
  const common = fc.constantFrom(...' \t\r\v\f\x1c\u0085\u00a0/\'"sStlLAaé9漢я😀…’\u2028', 'ing', 'The');
  const line = fc.string({ unit: fc.oneof(common, fc.string({ maxLength: 3 })), maxLength: 60, size: 'max' });
  await fc.assert(fc.asyncProperty(line, expectLibraryCount), { numRuns: 2000 });
});
