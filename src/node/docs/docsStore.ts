import { createHash } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { compareText } from '../../core/base/text';
import type { TextPage } from '../../core/docs/search';
import { asTable, parseJsonTable } from '../../core/project/manifests';
import { siteKey } from '../../core/references/docs/sites';
import type { DocsName, DocsStore, SiteCopy } from '../../core/references/hostSources';
import { foldName } from '../../core/workspace/paths';
import { writeAtomically } from '../atomicWrite';
import { dataFolder } from '../dataFolder';
import { withLock } from '../fileLock';
import { unlessMissing, whyStorageFailed } from '../storedFile';
import { retryWhileBusy } from '../whileBusy';

const VERSION = 1;
const COPY = /^[\da-f]{24}\.jsonl$/;
const MAX_HEAD_BYTES = 64 * 1024;

/**
 * `names.json`, and a file for each site: a line that describes the copy, then a line with its pages. They are not in
 * the cache, since a copy is for working offline.
 */
export class DiskDocsStore implements DocsStore {
  private readonly namesFile: string;

  constructor(readonly folder = path.join(dataFolder(), 'docs')) {
    this.namesFile = path.join(folder, 'names.json');
  }

  async names(): Promise<DocsName[]> {
    const text = await fs.readFile(this.namesFile, 'utf8').catch(unlessMissing);
    if (text === undefined) return [];
    const stored = parseJsonTable(text.trim());
    if (stored?.version !== VERSION)
      throw new Error(`${this.namesFile} is damaged or from a newer Hermes Context. Mend or delete it, or update`);
    return Object.entries(asTable(stored.names)).flatMap(([name, target]) =>
      typeof target === 'string' ? { name, target } : [],
    );
  }

  setName(name: string, target: string | undefined): Promise<void> {
    return withLock(this.namesFile, async () => {
      const others = (await this.names()).filter((other) => foldName(other.name) !== foldName(name));
      const all = target === undefined ? others : [...others, { name, target }];
      const names = Object.fromEntries(all.map((each) => [each.name, each.target]));
      await this.write(this.namesFile, JSON.stringify({ version: VERSION, names }, undefined, 2));
    });
  }

  async copies(): Promise<SiteCopy[]> {
    const files = ((await fs.readdir(this.folder).catch(unlessMissing)) ?? []).filter((name) => COPY.test(name));
    const copies = await Promise.all(files.map((name) => readHead(path.join(this.folder, name))));
    return copies.filter((copy) => copy !== undefined).sort((a, b) => compareText(a.address, b.address));
  }

  copyOf(address: string): Promise<SiteCopy | undefined> {
    return readHead(this.fileOf(address));
  }

  async pagesOf(address: string): Promise<TextPage[]> {
    const text = await fs.readFile(this.fileOf(address), 'utf8').catch(() => '');
    const pages = parseJsonTable(text.slice(text.indexOf('\n')));
    if (!Array.isArray(pages)) throw new Error('its stored copy is damaged. Refresh it in Manage Documentation');
    return pages as TextPage[];
  }

  save(copy: SiteCopy, pages: TextPage[]): Promise<void> {
    const lines = [{ version: VERSION, ...copy }, pages].map((each) => `${JSON.stringify(each)}\n`);
    return this.write(this.fileOf(copy.address), lines.join(''));
  }

  remove(address: string): Promise<void> {
    return retryWhileBusy(() => fs.rm(this.fileOf(address), { force: true }));
  }

  private write(file: string, text: string): Promise<void> {
    return writeAtomically(file, text).catch((error) => {
      throw new Error(`it could not be stored. ${whyStorageFailed(error, this.folder)}`);
    });
  }

  private fileOf(address: string): string {
    const digest = createHash('sha256').update(siteKey(address)).digest('hex');
    return path.join(this.folder, `${digest.slice(0, 24)}.jsonl`);
  }
}

/** A damaged copy counts as none, and is fetched again. */
async function readHead(file: string): Promise<SiteCopy | undefined> {
  const handle = await fs.open(file).catch(unlessMissing);
  if (!handle) return undefined;
  const { buffer } = await handle.read({ buffer: Buffer.alloc(MAX_HEAD_BYTES) }).finally(() => handle.close());
  const { version, ...copy } = parseJsonTable(buffer.toString('utf8', 0, buffer.indexOf('\n'))) ?? {};
  return version === VERSION ? (copy as unknown as SiteCopy) : undefined;
}
