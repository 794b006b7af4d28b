import { listOf } from '../core/base/text';
import { referencesOfEntries } from '../core/context/entryReferences';
import { loadProjectContext } from '../core/context/loader';
import type { ContextRequest } from '../core/context/projectContext';
import { isPath, type Reference, type ReferenceHost } from '../core/references/reference';
import type { Pin } from '../core/request/pins';
import { isInside } from '../core/workspace/paths';

const MOST_NAMED = 12;

/** What `context:` attaches, which no command of the user's removes. */
export class SharedPins {
  private constructor(
    private readonly host: ReferenceHost,
    private readonly references: Reference[],
    private readonly readOnly: string[],
  ) {}

  static async load(host: ReferenceHost, request: ContextRequest): Promise<SharedPins> {
    const { config } = await loadProjectContext(host.gate, request);
    return new SharedPins(host, referencesOfEntries(config.context, host), config.readOnly ?? []);
  }

  /** The entries that send all or part of what the pin does, and whether they are read-only. */
  async covering(pin: Pin): Promise<{ pin: Pin; entries: Reference[]; isReadOnly: boolean }> {
    const { workspace } = this.host.gate;
    const value = (isPath(pin) && (await workspace.stat(pin.value))?.realPath) || pin.value;
    const entries = this.references.filter((entry) => {
      const [a, b] = [pin.range, entry.range];
      const isSameKind = isPath(pin) ? isPath(entry) : entry.kind === pin.kind;
      return isSameKind && entry.value === value && (!a || !b || (a.start <= b.end && b.start <= a.end));
    });
    const isReadOnly = isPath(pin) && this.readOnly.some((path) => isInside(path, value, workspace.ignoresCase));
    return { pin, entries, isReadOnly };
  }

  /** A sentence for each file that holds any of the entries. */
  describe(quote: (text: string) => string, entries = this.references): string[] {
    return [...new Set(entries.map(({ origin }) => origin?.path))].map((file = '') => {
      const names = new Set(entries.filter(({ origin }) => origin?.path === file).map(({ text }) => quote(text)));
      return `Shared with the team, and still sent: ${listOf([...names], MOST_NAMED)}. To stop that, edit ${quote('context:')} in ${quote(file)}.`;
    });
  }
}
