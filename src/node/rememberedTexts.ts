import fs from 'node:fs';
import path from 'node:path';
import { remember } from '../core/base/memoize';

/**
 * Short texts that must outlast a reload at any moment, such as the draft. Each is written before `set` returns, since
 * the editor's own state is saved only now and then.
 */
export class RememberedTexts {
  private readonly texts = new Map<string, string | undefined>();

  constructor(private readonly folder: string) {}

  /** Undefined until one is set. */
  get(key: string): string | undefined {
    return remember(this.texts, key, () => {
      try {
        return fs.readFileSync(this.fileOf(key), 'utf8');
      } catch {
        return undefined;
      }
    });
  }

  set(key: string, text: string): void {
    if (text === this.get(key)) return;
    this.texts.set(key, text);
    try {
      fs.mkdirSync(this.folder, { recursive: true, mode: 0o700 });
      fs.writeFileSync(this.fileOf(key), text, { mode: 0o600 });
    } catch {
      // The panel tells of a full or read-only disk when a conversation is saved in the same place.
    }
  }

  private fileOf(key: string): string {
    return path.join(this.folder, `${key}.txt`);
  }
}
