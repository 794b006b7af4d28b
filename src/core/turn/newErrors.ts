import { plural } from '../base/text';
import type { Diagnostic } from '../references/hostSources';
import { linesOfDiagnostics, visibleDiagnostics } from '../references/kinds/problems';
import type { ReferenceHost } from '../references/reference';
import type { FileChange } from '../workspace/changes';
import type { Checker } from './reviewer';

const MOST_LISTED = 20;

// An edit moves the errors below it, so their places do not tell them apart.
const keyOf = ({ source, message }: Diagnostic) => `${source} ${message}`;

/** The errors that the editor comes to show in the files that a turn changes. */
export class NewErrors {
  /** By file, those that it had before, or that the model has been told of. */
  private readonly known = new Map<string, string[]>();
  private readonly unsettled: string[] = [];

  constructor(private readonly checker: Checker) {}

  /** Call it before the changes are made. */
  async watch(changes: FileChange[], host: ReferenceHost): Promise<void> {
    const kept = changes.filter(({ after }) => after !== undefined);
    await this.checker.start(kept.flatMap(({ file, from, before }) => (before === undefined ? [] : (from ?? file))));
    const errors = await errorsIn(host);
    for (const { file, from = file } of kept) {
      this.known.set(file, this.known.get(from) ?? errors.filter(({ path }) => path === from).map(keyOf));
      this.unsettled.push(file);
    }
  }

  /** Those since the last call, for the model. A slow checker's come with a later call. */
  async take(host: ReferenceHost): Promise<{ text: string; drawnFrom: string[] } | undefined> {
    if (this.known.size === 0) return undefined;
    if (this.unsettled.length > 0) await this.checker.settle(this.unsettled.splice(0));
    const errors = await errorsIn(host);
    const fresh = [...this.known].flatMap(([file, keys]) => {
      const now = errors.filter(({ path }) => path === file).sort((a, b) => a.start.line - b.start.line);
      this.known.set(file, now.map(keyOf));
      return now.filter((error) => {
        const at = keys.indexOf(keyOf(error));
        if (at >= 0) keys.splice(at, 1);
        return at < 0;
      });
    });
    if (fresh.length === 0) return undefined;
    const listed = fresh.slice(0, MOST_LISTED);
    const lines = [
      `The editor shows ${plural(fresh.length, 'new error')} in the files that you changed:`,
      ...(await linesOfDiagnostics(listed, host)),
      ...(fresh.length > listed.length ? [`And ${fresh.length - listed.length} more.`] : []),
    ];
    return { text: (await host.gate.redact(lines.join('\n'))).text, drawnFrom: listed.map(({ path }) => path) };
  }
}

async function errorsIn(host: ReferenceHost): Promise<Diagnostic[]> {
  return (await visibleDiagnostics(host)).shown.filter(({ severity }) => severity === 'error');
}
