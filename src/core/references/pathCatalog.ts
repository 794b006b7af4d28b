import { basename } from 'pathe';
import type { Gate } from '../workspace/gate';
import { isPassedOver, listFiles } from '../workspace/listing';
import { relativeInside } from '../workspace/paths';
import { PathIndex } from './pathIndex';

const IGNORE_FILE = /^\.(git|aider|hermes|cursor)ignore$/;
// Past this, listing again is quicker than catching up.
const MAX_PENDING = 300;

/** Lists a workspace folder on first use, and catches up with changes when it is next asked. */
export class PathCatalog {
  private current: Promise<PathIndex> | undefined;
  private readonly pending = new Set<string>();

  constructor(
    private readonly newGate: () => Gate,
    readonly folder: string,
    /** What its paths start with in a reference. */
    readonly prefix = '',
  ) {}

  /** `path` is absolute, and may lie anywhere. */
  notice(path: string, existenceChanged: boolean): void {
    if (!this.current) return;
    if (IGNORE_FILE.test(basename(path))) this.forget();
    else if (existenceChanged && relativeInside(this.folder, path) && !path.includes('/.git/')) this.pending.add(path);
    if (this.pending.size > MAX_PENDING) this.forget();
  }

  index(): Promise<PathIndex> {
    const changed = [...this.pending];
    this.pending.clear();
    if (!this.current) return (this.current = this.list());
    if (changed.length > 0) this.current = this.current.then((index) => this.catchUp(index, changed));
    return this.current;
  }

  /** Undefined outside the folder. */
  nameOf(path: string): string | undefined {
    const inside = relativeInside(this.folder, path);
    return inside && this.prefix ? `${this.prefix}/${inside}` : inside || undefined;
  }

  private forget(): void {
    this.current = undefined;
    this.pending.clear();
  }

  private async list(): Promise<PathIndex> {
    const index = new PathIndex();
    await index.add(await listFiles(this.newGate(), this.folder), this.prefix);
    return index;
  }

  private async catchUp(index: PathIndex, changed: string[]): Promise<PathIndex> {
    const gate = this.newGate();
    const exclusions = gate.exclusionsAt(this.folder);
    const gone: string[] = [];
    const added: string[] = [];
    for (const path of changed) {
      const name = this.nameOf(path) ?? '';
      const verdict = await gate.judge(path);
      if (verdict.state !== 'allowed') gone.push(name);
      else if (await exclusions.isNoise(path, verdict.kind === 'directory')) continue;
      else if (await isPassedOver(gate, this.folder, path)) continue;
      else if (verdict.kind === 'file') added.push(name);
      else if (verdict.realPath === path) for (const file of await listFiles(gate, path)) added.push(`${name}/${file}`);
    }
    await index.remove(gone);
    await index.add(added);
    return index;
  }
}
