import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { expect, it, onTestFinished } from 'vitest';
import { dependenciesAreCurrent } from '../../../scripts/lib/build.mjs';
import { writeFile } from '../../../scripts/lib/run.mjs';

const packages = {
  '': { version: '0.1.0' },
  'node_modules/tool': { version: '2.0.0' },
  'node_modules/tool-darwin': { version: '2.0.0', optional: true },
};

function areCurrent(installed) {
  const folder = fs.mkdtempSync(path.join(os.tmpdir(), 'hermes-lock-'));
  onTestFinished(() => fs.rmSync(folder, { recursive: true }));
  writeFile(path.join(folder, 'package-lock.json'), JSON.stringify({ packages }));
  for (const [name, version] of Object.entries(installed))
    writeFile(path.join(folder, 'node_modules', name, 'package.json'), JSON.stringify({ version }));
  return dependenciesAreCurrent(folder);
}

it.each([
  ['a fresh clone needs an install', {}, false],
  ['another version needs an install', { tool: '1.0.0' }, false],
  ['a stale optional package needs an install', { tool: '2.0.0', 'tool-darwin': '1.0.0' }, false],
  ["another platform's package may be absent", { tool: '2.0.0' }, true],
])('%s', (_, installed, expected) => expect(areCurrent(installed)).toBe(expected));
