import { createHash } from 'node:crypto';
import { version as vendorRules } from '@secretlint/secretlint-rule-preset-recommend/package.json';
import type { SourceTree } from '../../core/codebase/source';
import type { Gate } from '../../core/workspace/gate';
import { childOf } from '../../core/workspace/paths';
import { syntaxOf } from '../../core/workspace/secretFileKinds';

/** The files of some hundreds of answers. */
const MOST_KEPT = 5000;

/**
 * The texts in which redaction found nothing, by their digests. The search for secrets takes a fifth of a new process's
 * answer, and most files hold none. Of a text that holds one, nothing is kept.
 */
export class CleanTexts {
  /** Those that the cache does not have yet. */
  added: string[] = [];
  private readonly known: Set<string>;

  constructor(stored: string[] = []) {
    this.known = new Set(stored);
  }

  /** What `gate.read` gives. The gate judges and opens the file each time. */
  async readRedacted(gate: Gate, path: string): ReturnType<SourceTree['readRedacted']> {
    const absolute = childOf(gate.root, path);
    const plain = await gate.readPlain(absolute);
    if (plain.state !== 'loaded') return undefined;
    // With credentials, what is hidden depends on other files too.
    const isKnown = !gate.credentials && !plain.invalidLine && this.known.has(digestOf(gate, plain));
    if (isKnown) return { text: plain.text, problems: [] };
    const file = await gate.read(absolute);
    if (file.state !== 'loaded') return undefined;
    if (file.text === file.unredacted && file.problems.length === 0) {
      const digest = digestOf(gate, file);
      this.known.add(digest);
      this.added.push(digest);
    }
    return file;
  }

  /** What to cache, given what other processes have cached meanwhile. */
  after(stored: string[] = []): string[] {
    return [...new Set([...stored, ...this.added])].slice(-MOST_KEPT);
  }
}

/** Our own rules are part of the cache's version, and the vendor's are loaded from another file. */
const digestOf = (gate: Gate, { realPath, text }: { realPath: string; text: string }): string =>
  createHash('sha256')
    .update(JSON.stringify([vendorRules, gate.display(realPath), syntaxOf(realPath).kind]))
    .update(text)
    .digest()
    .toString('base64', 0, 15);
