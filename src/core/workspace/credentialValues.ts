import { basename, dirname } from 'pathe';
import { remember } from '../base/memoize';
import { credentialTest } from './credentials';
import { decodeText, normalizeLineEnds } from './decode';
import { isDependencyFolder, marksDependencies } from './dependencies';
import { environmentSecrets } from './environmentSecrets';
import type { KnownSecret, KnownSecrets } from './knownSecrets';
import { childOf, directoriesBetween, isInside } from './paths';
import { redactSecrets } from './secrets';
import type { Workspace } from './workspace';

/** Of each root, the nearest first. Credential files lie beside a manifest, and seldom deep. */
const MOST_FOLDERS = 500;
const MOST_BYTES = 1024 * 1024;

const ENVIRONMENT = /^\.(env|flaskenv|dev\.vars|Renviron)/i;
/** Files whose passwords have no name with an equals sign or a colon before them. */
const UNNAMED_PASSWORDS: [name: RegExp, password: RegExp][] = [
  [/netrc|authinfo|msmtprc|fetchmailrc/i, /\bpassword\s+"?([^\s"]+)/g],
  [/pgpass/i, /^(?:[^:\n]*:){4}(.+)$/gm],
  [/\.key$|vault|passwd-s3fs/i, /^\s*(\S+)\s*$/g],
];

/** Learns the values in a project's credential files, so that they can be hidden elsewhere. It reads each folder once. */
export class CredentialReader {
  private readonly subfolders = new Map<string, Promise<string[]>>();
  private readonly isCredential;
  private nearRoots?: Promise<unknown>;

  constructor(
    private readonly workspace: Workspace,
    private readonly roots: string[],
    /** No link is followed out of the project. */
    private readonly staysInside: boolean,
    readonly known: KnownSecrets,
  ) {
    this.isCredential = credentialTest(workspace);
  }

  /** Those near the roots, and those in the folders that lead to `file`. */
  async read(file?: string): Promise<void> {
    await (this.nearRoots ??= Promise.all(this.roots.map((root) => this.walk(root))));
    const root = file && this.rootOf(file);
    if (root) await Promise.all(directoriesBetween(root, dirname(file)).map((folder) => this.visit(folder)));
  }

  private rootOf(path: string): string | undefined {
    return this.roots.find((root) => isInside(root, path, this.workspace.ignoresCase));
  }

  private async walk(root: string): Promise<void> {
    for (let [level, room] = [[root], MOST_FOLDERS]; level.length > 0;) {
      room -= level.length;
      level = (await Promise.all(level.map((folder) => this.visit(folder)))).flat().slice(0, room);
    }
  }

  private visit(folder: string): Promise<string[]> {
    return remember(this.subfolders, folder, async () => {
      const entries = await this.workspace.readDirectory(folder);
      if (entries.some(({ name }) => marksDependencies(name))) return [];
      const folders: string[] = [];
      for (const { name, kind } of entries) {
        const path = childOf(folder, name);
        if (kind !== 'directory') {
          if (this.isCredential(path, false)) await this.learnFrom(path);
        } else if (!isDependencyFolder(name) && !this.isCredential(path, true)) folders.push(path);
      }
      return folders.sort();
    });
  }

  private async learnFrom(path: string): Promise<void> {
    const { workspace } = this;
    const info = await workspace.stat(path);
    if (info?.kind !== 'file' || info.size > MOST_BYTES) return;
    // Worktrees often link to one shared `.env`.
    const mayRead = this.rootOf(info.realPath) ?? (!this.staysInside && this.isCredential(info.realPath, false));
    if (!mayRead) return;
    const saved = await workspace.readBytes(info.realPath).then(decodeText, () => undefined);
    for (const text of [saved?.text, workspace.unsavedText(info.realPath)])
      if (text) this.known.learn(await valuesIn(normalizeLineEnds(text), basename(path)));
  }
}

async function valuesIn(text: string, name: string): Promise<KnownSecret[]> {
  const isEnvironment = ENVIRONMENT.test(name);
  const { secrets } = await redactSecrets(text, isEnvironment ? '.env' : name);
  if (isEnvironment) return environmentSecrets(text, secrets);
  const pattern = UNNAMED_PASSWORDS.find(([names]) => names.test(name))?.[1];
  const unnamed = [...(pattern ? text.matchAll(pattern) : [])].map(([, value = '']) => ({ value, kind: 'secret' }));
  return [...secrets, ...unnamed];
}
