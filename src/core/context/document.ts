import { dirname } from 'pathe';
import { sha256 } from '../base/digest';
import { remember } from '../base/memoize';
import { problem, type Place, type Problem } from '../base/problems';
import { refusalProblem, type Gate, type Refusal } from '../workspace/gate';
import { withFewerSecrets } from '../workspace/secrets';
import { formatOf } from './formats/formats';
import { splitFrontmatter, type SplitText } from './formats/frontmatter';
import { Header } from './formats/header';
import { withoutInPlaceCopies } from './includes/inPlace';
import { resolveTargets } from './includes/targets';
import { scanForInjection, type InjectionFinding } from './scanner/scanner';

/** A context file or an included file that passed the gate and the scanner. */
export interface ContextDocument extends SplitText {
  state: 'loaded';
  /** The path that led here, which decides its format. */
  file: string;
  realPath: string;
  /** The whole file with its secrets, for the places of edits. */
  stored: string;
  problems: Problem[];
}

interface Blocked {
  state: 'blocked';
  realPath: string;
  finding: string;
  reason: string;
  remedy: string;
  problems: Problem[];
}

export type Unread = Refusal | Blocked;

export interface ReadingOptions {
  loadAnyway?: Record<string, string>;
  scan?: (text: string, path: string) => InjectionFinding[];
  truncate?: (text: string, path: string) => string;
}

/** Reads each file once, until it is told to forget it. */
export class DocumentReader {
  private readonly documents = new Map<string, Promise<ContextDocument | Unread>>();
  private readonly links = new Set<string>();

  constructor(
    readonly gate: Gate,
    private readonly options: ReadingOptions = {},
  ) {}

  read(file: string): Promise<ContextDocument | Unread> {
    return remember(this.documents, file, () => this.open(file));
  }

  /** For a file whose text changed. A change of which files exist, or may be read, needs a new reader. */
  forget(realPath: string): void {
    for (const file of [realPath, ...this.links]) this.documents.delete(file);
  }

  private async open(file: string): Promise<ContextDocument | Unread> {
    const { scan = scanForInjection, truncate, loadAnyway } = this.options;
    const read = await this.gate.read(file);
    if (read.state !== 'loaded') return read;
    const { realPath, text, unredacted, stored } = read;
    if (realPath !== file) this.links.add(file);
    const path = this.gate.display(realPath);
    const place = { path, file: realPath };

    const findings = scan(unredacted, path);
    if (findings[0] && loadAnyway?.[realPath] !== (await fingerprintOf(stored))) {
      const { finding, line } = findings[0];
      const problems = findings.map((found) => blockedProblem(found, place));
      const remedy = 'Reword it, or choose "Load anyway"';
      return { state: 'blocked', realPath, finding, reason: `holds ${finding} at line ${line}`, remedy, problems };
    }

    const split = await splitByFormat(file, text);
    const faults = split.header.faults.map(({ line, message }) =>
      problem('frontmatter.invalid', message, { ...place, line }),
    );
    const textOf = async (written: string): Promise<string> => {
      const [target] = (await resolveTargets(this.gate, [dirname(realPath)], written)).targets;
      const included = target?.realPath ? await this.gate.read(target.realPath) : undefined;
      return included?.state === 'loaded' ? included.text : '';
    };
    // Skills and commands have no includes.
    const own = formatOf(file)?.format.kind ? split.body : await withoutInPlaceCopies(split.body, textOf);
    const body = truncate ? truncate(own, path) : own;
    return {
      state: 'loaded',
      file,
      realPath,
      stored,
      ...split,
      body,
      problems: [...withFewerSecrets(read.problems), ...faults],
    };
  }
}

async function splitByFormat(file: string, text: string): Promise<SplitText> {
  const format = formatOf(file)?.format;
  if (format?.kind === 'command' && /\.toml$/i.test(file))
    return (await import('./formats/tomlPrompt')).splitTomlPrompt(text);
  // A YAML or data file may start with `---` too.
  const mayHaveHeader = /\.(mdc?|mdx|markdown)$/i.test(file) || format !== undefined;
  return mayHaveHeader ? splitFrontmatter(text) : { header: new Header(), body: text, bodyLine: 1 };
}

function blockedProblem({ finding, line }: InjectionFinding, place: { path: string; file: string }): Problem {
  const message = `${place.path} is not loaded: it holds ${finding}. Reword the line, or choose "Load anyway" in the editor.`;
  return problem('injection.blocked', message, { ...place, line }, [{ kind: 'loadAnyway', file: place.file }]);
}

/** `name` is the path as written, and `place` the line that asks for the file. */
export function unreadProblems(unread: Unread, name: string, place: Place): Problem[] {
  return unread.state === 'blocked' ? unread.problems : [refusalProblem(unread, name, place)];
}

/** "Load anyway" holds for this exact content. */
export const fingerprintOf = (text: string): Promise<string> => sha256(new TextEncoder().encode(text));
