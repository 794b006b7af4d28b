import { basename, relative } from 'pathe';
import { remember } from '../base/memoize';
import { messageOf, problem, withRemedy, type Explanation, type Place, type Problem } from '../base/problems';
import type { CredentialReader } from './credentialValues';
import { decodeText, normalizeLineEnds, type Decoded } from './decode';
import { Exclusions } from './exclusions';
import { childOf, isInside, parentOf, relativeInside } from './paths';
import { plainTextOf } from './plainText';
import type { Redacted } from './secrets';
import type { FileInfo, Workspace } from './workspace';

/** Plain data, so that a worker can receive it. All paths are real. */
export interface GatePolicy {
  root: string;
  /** The roots of the other folders in a multi-root workspace. */
  otherRoots?: string[];
  /** Files and folders outside the project that the user approved. */
  approved?: string[];
  /** Restricted Mode: approvals do not count. */
  restricted?: boolean;
  /** Files that the user switched off. They count as forbidden. */
  switchedOff?: string[];
}

export interface Refusal {
  state: 'missing' | 'unreadable' | 'untrusted' | 'forbidden';
  /** Completes a sentence that starts with the path. */
  reason: string;
  remedy: string;
  /** What to approve. It may hold a variable's value, so print only what `pathToApprove` gives. */
  approvable?: string;
  /** Set for a binary file. */
  binary?: FileInfo;
}

export type GateVerdict = ({ state: 'allowed' } & FileInfo) | Refusal;

export interface UnredactedFile extends Decoded {
  state: 'loaded';
  realPath: string;
}

export interface GatedFile {
  state: 'loaded';
  realPath: string;
  /** Secrets are redacted. */
  text: string;
  /** The same lines with their secrets. For local use alone, such as scanning. */
  unredacted: string;
  /** As the file has it, with a notebook's JSON and any escape codes. For edits alone. */
  stored: string;
  problems: Problem[];
}

export const MAX_FILE_BYTES = 10 * 1024 * 1024;
export const MAX_PATH_LENGTH = 4096;

/** The one way to a file's text. It remembers the ignore files that it read, so make a new one for each job. */
export class Gate {
  readonly root: string;
  private readonly roots: string[];
  private readonly exclusionsByRoot = new Map<string, Exclusions>();

  constructor(
    readonly workspace: Workspace,
    readonly policy: GatePolicy,
    /** Set by `gateForModel`. Without it, each file is redacted by what it tells by itself. */
    readonly credentials?: CredentialReader,
  ) {
    this.root = policy.root;
    this.roots = [policy.root, ...(policy.otherRoots ?? [])].sort((a, b) => b.length - a.length);
  }

  /** A new gate to the same files. */
  with(changes: Partial<GatePolicy>): Gate {
    return new Gate(this.workspace, { ...this.policy, ...changes }, this.credentials);
  }

  /** The nearest project root that holds `path`. */
  rootOf(path: string): string | undefined {
    return this.roots.find((root) => isInside(root, path, this.workspace.ignoresCase));
  }

  exclusionsOf(root: string): Exclusions {
    return remember(this.exclusionsByRoot, root, () => new Exclusions(this.workspace, root, this.policy.restricted));
  }

  /** Those of the root that holds `path`, else of the primary one. */
  exclusionsAt(path: string): Exclusions {
    return this.exclusionsOf(this.rootOf(path) ?? this.root);
  }

  /** `path` as people and models see it. */
  display(path: string): string {
    const { home, ignoresCase } = this.workspace;
    const inProject = relativeInside(this.root, path, ignoresCase);
    if (inProject !== undefined) return inProject || '.';
    if (this.rootOf(path)) return relative(this.root, path);
    const atHome = relativeInside(home, path, ignoresCase);
    return atHome === undefined ? path : `~/${atHome}`;
  }

  placeOf(file: string): { path: string; file: string } {
    return { path: this.display(file), file };
  }

  /** Why `path` is forbidden by its name alone. It need not exist, as in an old commit. */
  async forbids(path: string, isDirectory = false): Promise<Refusal | undefined> {
    if (this.policy.switchedOff?.includes(path))
      return {
        state: 'forbidden',
        reason: 'is switched off',
        remedy: 'Tick it in the Project Context view to allow it',
      };
    const holders = this.roots.filter((root) => isInside(root, path, this.workspace.ignoresCase));
    for (const root of holders.length > 0 ? holders : [this.root]) {
      const why = await this.exclusionsOf(root).forbids(path, isDirectory);
      if (why) return { state: 'forbidden', ...why };
    }
    return undefined;
  }

  /** Whether text that was once read from this real path may still be sent. The file need not exist any more. */
  async stillAllows(realPath: string): Promise<boolean> {
    return this.isTrusted(realPath) && !(await this.forbids(realPath));
  }

  /** Judges the path as written and the real path, and opens neither. */
  async judge(path: string): Promise<GateVerdict> {
    // Each folder on the way is judged too, which takes time and memory by the square of the length.
    if (path.length > MAX_PATH_LENGTH) return unreadable('is longer than a path can be', 'Correct it');
    // Even a look at a network path contacts its host.
    if (!this.isTrusted(path) && (this.policy.restricted || path.startsWith('//'))) return this.untrusted(path);
    const info = await this.workspace.stat(path);
    const realPath = info?.realPath ?? (await this.realPathOfMissing(path));
    const isDirectory = info?.kind === 'directory';
    const forbidden =
      (await this.forbids(path, isDirectory)) ??
      (realPath === path ? undefined : await this.forbids(realPath, isDirectory));
    if (forbidden) return forbidden;
    // Before "missing", so that a repository cannot probe for outside files.
    if (!this.isTrusted(realPath)) return this.untrusted(realPath);
    if (!info) return { state: 'missing', reason: 'does not exist', remedy: 'Create it or correct the path' };
    return { state: 'allowed', ...info };
  }

  /** A text file, with unsaved edits, ready to send. */
  async read(path: string): Promise<GatedFile | Refusal> {
    const file = await this.readPlain(path);
    if (file.state !== 'loaded') return file;
    const { realPath, stored, invalidLine: line } = file;
    const { text, secrets } = await this.redact(file.text, realPath);
    const place = this.placeOf(realPath);
    const problems = (await import('./secrets')).secretProblems(secrets, place);
    if (line) problems.push(encodingProblem({ ...place, line }));
    return { state: 'loaded', realPath, text, unredacted: file.text, stored, problems };
  }

  /** For text that `read` does not give: output, a page, or an old version of the file at `path`. */
  async redact(text: string, path?: string): Promise<Redacted> {
    const [{ redactSecrets }] = await Promise.all([import('./secrets'), this.credentials?.read(path)]);
    return redactSecrets(text, path, this.credentials?.known);
  }

  /** The lines of `read` with their secrets, for an index or a search. Pass the verdict if it is at hand. */
  async readPlain(path: string, verdict?: GateVerdict): Promise<(UnredactedFile & { stored: string }) | Refusal> {
    const file = await this.readJudged(verdict ?? (await this.judge(path)));
    if (file.state !== 'loaded') return file;
    const text = plainTextOf(file.text, path, file.realPath);
    if (text === undefined) return unreadable('is not a valid notebook', 'Repair it, or save it in format 4');
    return { ...file, text, stored: file.text };
  }

  /** The text as it is stored, for edits and checks. Whatever is sent must come from `read`. */
  async readUnredacted(path: string): Promise<UnredactedFile | Refusal> {
    return this.readJudged(await this.judge(path));
  }

  /** The same, for a path that is judged already. */
  async readJudged(verdict: GateVerdict): Promise<UnredactedFile | Refusal> {
    const file = asFile(verdict);
    if (file.state !== 'allowed') return file;
    const { realPath } = file;
    const unsaved = this.workspace.unsavedText(realPath);
    if (unsaved !== undefined) return { state: 'loaded', realPath, text: normalizeLineEnds(unsaved) };
    const bytes = await this.open(realPath);
    if ('state' in bytes) return bytes;
    const decoded = await decodeText(bytes);
    if (!decoded) return { ...unreadable('is a binary file', 'Name a text file instead'), binary: file };
    return { state: 'loaded', realPath, ...decoded };
  }

  /** For images. Nothing is redacted. */
  async readBytes(path: string): Promise<Uint8Array | Refusal> {
    const file = asFile(await this.judge(path));
    return file.state === 'allowed' ? this.open(file.realPath) : file;
  }

  private open(realPath: string): Promise<Uint8Array | Refusal> {
    return this.workspace
      .readBytes(realPath)
      .catch((error) => unreadable(`could not be read (${messageOf(error).split(',')[0]})`, 'Check its permissions'));
  }

  private isTrusted(path: string): boolean {
    if (this.rootOf(path)) return true;
    const { approved = [], restricted } = this.policy;
    return !restricted && approved.some((place) => isInside(place, path, this.workspace.ignoresCase));
  }

  private untrusted(realPath: string): Refusal {
    return this.policy.restricted
      ? {
          state: 'untrusted',
          reason: 'is outside the folder, and this is Restricted Mode',
          remedy: 'Trust the workspace first',
        }
      : {
          state: 'untrusted',
          reason: 'is outside the project',
          remedy: 'Approve it to let it load',
          approvable: realPath,
        };
  }

  /** Where a file would really be created. */
  async realPathOfMissing(path: string): Promise<string> {
    const parent = parentOf(path);
    if (!parent) return path;
    const realParent = (await this.workspace.stat(parent))?.realPath ?? (await this.realPathOfMissing(parent));
    return childOf(realParent, basename(path));
  }
}

export const unreadable = (reason: string, remedy: string): Refusal => ({ state: 'unreadable', reason, remedy });

/** The whole sentence, for the path that is called `name`. */
export const refusalMessage = (name: string, refusal: Explanation): string => `${name} ${withRemedy(refusal)}.`;

function asFile(verdict: GateVerdict): GateVerdict {
  if (verdict.state !== 'allowed') return verdict;
  if (verdict.kind === 'directory') return unreadable('is a folder', 'Name a file in it');
  if (verdict.kind === 'other') return unreadable('is a device, pipe or socket', 'Name a text file instead');
  return verdict.size > MAX_FILE_BYTES ? unreadable('is over 10 MB', 'Name a smaller file') : verdict;
}

/** `name` is the path as the user wrote it; `place` is where they wrote it. */
export function refusalProblem(refusal: Refusal, name: string, place?: Place): Problem {
  const { approvable: realPath } = refusal;
  const fixes = realPath ? [{ kind: 'approve' as const, realPath, mayHoldVariable: /[$%]/.test(name) }] : undefined;
  return problem(`file.${refusal.state}`, refusalMessage(name, refusal), place, fixes);
}

export function encodingProblem(place: Place): Problem {
  const message = `Line ${place.line} of ${place.path} has bytes that are not UTF-8, and each such byte is sent as \ufffd. Save the file as UTF-8.`;
  return problem('file.encoding', message, place);
}
