import fs from 'node:fs';
import { expect, it } from 'vitest';
import { REDACTION_MARKER } from '../../../src/core/workspace/secrets';

const holds = (name, text) => fs.readFileSync(`dist/${name}`, 'utf8').includes(text);

it.each([
  ['the search for secrets', REDACTION_MARKER],
  ["the assistants' profiles", 'project_doc_max_bytes'],
])('activation does not read %s', (_, sign) => {
  const holders = fs.readdirSync('dist').filter((name) => /^extension.*\.js$/.test(name) && holds(name, sign));
  expect(holders).not.toEqual([]);
  expect(holders).not.toContain('extension.js');
});
