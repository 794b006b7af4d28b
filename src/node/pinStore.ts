import fs from 'node:fs/promises';
import path from 'node:path';
import * as z from 'zod';
import { parseStored, type Parsed } from '../core/conversation/storedForm';
import { isPath } from '../core/references/reference';
import type { Pin } from '../core/request/pins';
import { pathAfterMoves, type Move } from '../core/workspace/paths';
import type { Notice } from '../protocol';
import { writeAtomically } from './atomicWrite';
import { withLock } from './fileLock';
import { DAMAGED, damagedNotice, readStored, unlessMissing, whyStorageFailed } from './storedFile';

interface Stored {
  version: 1;
  /** By the folder's real path. */
  projects: Record<string, Pin[]>;
}

async function parsePins(text: string): Promise<Parsed<Stored>> {
  const range = z.object({ start: z.int(), end: z.int() }).optional();
  const pin = z.object({
    kind: z.string(),
    value: z.string(),
    range,
    readOnly: z.boolean(),
    chatId: z.string().optional(),
  });
  return parseStored(text, z.object({ version: z.literal(1), projects: z.record(z.string(), z.array(pin)) }));
}

/** One workspace's pins. The file is read each time, so every window sees the same. */
export class PinStore {
  private readonly file: string;

  constructor(private readonly folder: string) {
    this.file = path.join(folder, 'pins.json');
  }

  async folders(): Promise<string[]> {
    return Object.keys((await readStored(this.file, parsePins))?.projects ?? {});
  }

  /** Never rejects. */
  async read(project: string): Promise<{ pins: Pin[]; notices: Notice[] }> {
    try {
      const pins = (await readStored(this.file, parsePins))?.projects[project] ?? [];
      const names = (await fs.readdir(this.folder).catch(unlessMissing)) ?? [];
      const damaged = names.filter((name) => name.endsWith(DAMAGED));
      return { pins, notices: damaged.map((name) => damagedNotice(path.join(this.folder, name))) };
    } catch (error) {
      const text = `Your pins are not attached. ${whyStorageFailed(error, this.folder)}.`;
      return { pins: [], notices: [{ severity: 'warning', text }] };
    }
  }

  /** Takes the pins along with files and folders that were moved. */
  async follow(moves: Move[]): Promise<void> {
    const moved = (pin: Pin) => (isPath(pin) ? pathAfterMoves(moves, pin.value) : pin.value);
    for (const project of await this.folders()) {
      if ((await this.read(project)).pins.every((pin) => moved(pin) === pin.value)) continue;
      await this.change(project, (pins) => pins.map((pin) => ({ ...pin, value: moved(pin) })));
    }
  }

  async change(project: string, change: (pins: Pin[]) => Pin[]): Promise<void> {
    try {
      await withLock(this.file, async () => {
        const stored = (await readStored(this.file, parsePins)) ?? { version: 1, projects: {} };
        stored.projects[project] = change(stored.projects[project] ?? []);
        await writeAtomically(this.file, JSON.stringify(stored));
      });
    } catch (error) {
      throw new Error(`Your pins were not changed. ${whyStorageFailed(error, this.folder)}.`, { cause: error });
    }
  }
}
