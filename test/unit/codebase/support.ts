import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { afterAll } from 'vitest';
import { copyGrammars } from '../../../scripts/grammars.mjs';
import { answer } from '../../../src/core/codebase/answer';
import { FileIndex } from '../../../src/core/codebase/index/fileIndex';
import { Job } from '../../../src/core/codebase/job';
import { gateSource } from '../../../src/core/codebase/source';
import { Gate } from '../../../src/core/workspace/gate';
import { StoredIndex } from '../../../src/node/codebase/storedIndex';
import { treeSitterOutliner } from '../../../src/node/codebase/treeSitter';
import { createDiskWorkspace } from '../../../src/node/diskWorkspace';
import { memoryWorkspace } from '../support/memoryWorkspace';

/** Stands for `dist`, and holds the grammars as the build copies them. */
export const dist = fs.mkdtempSync(path.join(os.tmpdir(), 'hermes-dist-'));
afterAll(() => fs.rmSync(dist, { recursive: true, force: true }));
copyGrammars(dist);
export const grammars = path.join(dist, 'grammars');
export const outliner = treeSitterOutliner(grammars, 60_000);

/** An index of files in memory, refreshed before each use. */
export function indexOf(files, { workspace = memoryWorkspace(files), outline = outliner, maxFiles } = {}) {
  const index = new FileIndex(outline, undefined, maxFiles);
  const use = async (work, job = new Job()) => {
    const source = gateSource(new Gate(workspace, { root: workspace.root }));
    await index.refresh(source, job);
    return work(source, job);
  };
  const map = (question = '', request = {}, job?) =>
    use((source, job) => answer(index, { question, tokens: 4096, ...request }, source, job), job);
  return { index, workspace, use, map };
}

/** A file's times vouch for its text once they are this old. */
export const SETTLING_MILLISECONDS = 25;

/** The index of a project on disk, as a new process opens it. */
export async function follow({ root, base }, gate?, { version = 'v1', outline = outliner } = {}) {
  const stored = await StoredIndex.open(root, `${base}/cache`, version, outline);
  const disk = createDiskWorkspace({ blocking: true });
  const refresh = async () => {
    const source = stored.tree.source(gate?.() ?? new Gate(disk, { root }));
    await stored.refresh(source, new Job());
    return source;
  };
  return { stored, index: stored.index, refresh };
}

export const pathsIn = (map) => map.files.map((file) => file.path);

export const shop = {
  'src/cart/basket.ts':
    'import { toCents } from "../currency";\nexport function sumBasketPrices(prices: number[]) {\n  return toCents(prices.length); // body of the sum\n}\n',
  'src/users/session.ts':
    'import { toCents } from "../currency";\nexport class Doorman {\n  admit(name: string) {\n    if (!name) throw new Error("your session has run out");\n    return toCents(1);\n  }\n}\n',
  'src/currency.ts': 'export const toCents = (amount: number) => amount * 100;\n',
  'test/basket.test.ts':
    'import { sumBasketPrices } from "../src/cart/basket";\nit("sums the basket prices", () => sumBasketPrices([1]));\n',
  'docs/basket.md': '# Basket\n\nThe basket sums prices.\n',
};
