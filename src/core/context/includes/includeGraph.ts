import { remember } from '../../base/memoize';
import type { Gate } from '../../workspace/gate';
import type { ImportStyle } from '../assistants/assistant';
import { DocumentReader, type ContextDocument, type ReadingOptions } from '../document';
import { formatOf } from '../formats/formats';
import { MAX_INCLUDE_DEPTH } from '../limits';
import { findSites, type Sites } from './includeSites';

export interface GraphOptions extends ReadingOptions {
  expandIncludes?: boolean;
  maxFileCharacters?: number;
  /** Real paths. */
  switchedOff?: string[];
}

/** Documents and the includes between them, each worked out once. */
export class IncludeGraph extends DocumentReader {
  private readonly sites = new WeakMap<ContextDocument, Map<ImportStyle | undefined, Promise<Sites>>>();
  private readonly expands: boolean;
  readonly switchedOff: ReadonlySet<string>;
  readonly maxFileCharacters: number | undefined;

  constructor(gate: Gate, options: GraphOptions = {}) {
    super(gate, options);
    this.expands = options.expandIncludes ?? true;
    this.maxFileCharacters = options.maxFileCharacters;
    this.switchedOff = new Set(options.switchedOff);
  }

  /** `via` holds the files that include it. A format that imports from sentences does so at every level. */
  async sitesOf(document: ContextDocument, via: ContextDocument[] = []): Promise<Sites> {
    if (!this.expands) return { sites: [], problems: [] };
    const style = [...via, document].flatMap(({ file }) => formatOf(file)?.format.imports ?? [])[0];
    const byStyle = remember(this.sites, document, () => new Map<ImportStyle | undefined, Promise<Sites>>());
    return remember(byStyle, style, () => findSites(this.gate, document, style));
  }

  /** Whether two documents give the same text once their includes are expanded. */
  async expandAlike(a: ContextDocument, b: ContextDocument, compared = new Set<string>(), depth = 0): Promise<boolean> {
    if (a.body.trim() !== b.body.trim()) return false;
    const pair = `${a.file}\0${b.file}`;
    if (depth >= MAX_INCLUDE_DEPTH || compared.has(pair)) return true;
    compared.add(pair);

    const targetsOf = async (document: ContextDocument) =>
      (await this.sitesOf(document)).sites.flatMap((site) => site.targets);
    const [ofA, ofB] = [await targetsOf(a), await targetsOf(b)];
    if (ofA.length !== ofB.length) return false;
    for (const [index, { file }] of ofA.entries()) {
      const otherFile = ofB[index]?.file ?? file;
      if (file === otherFile) continue;
      const [one, other] = [await this.read(file), await this.read(otherFile)];
      if (
        one.state !== 'loaded' ||
        other.state !== 'loaded' ||
        this.switchedOff.has(one.realPath) !== this.switchedOff.has(other.realPath) ||
        !(await this.expandAlike(one, other, compared, depth + 1))
      )
        return false;
    }
    return true;
  }
}
