import type { Candidate } from './discovery';
import type { IncludeGraph } from './includeGraph';
import { inspect, type Inspection } from './inspection';
import { flattenSources } from './projectContext';

/** Keeps the inspections of a project's context files, so that an edit redoes only those that hold the edited file. */
export class Survey {
  private inspections = new Map<string, Inspection>();

  async inspectAll(graph: IncludeGraph, candidates: Candidate[], window?: number): Promise<Inspection[]> {
    // A change meanwhile replaces the map, so a late result is not kept.
    const known = this.inspections;
    const all: Inspection[] = [];
    for (const candidate of candidates) {
      const inspection = known.get(candidate.file) ?? { ...(await inspect(graph, candidate, { window })), text: '' };
      known.set(candidate.file, inspection);
      all.push(inspection);
    }
    return all;
  }

  forgetEdited(realPath: string): void {
    const isAffected = ({ source }: Inspection) =>
      flattenSources([source]).some((held) => !held.realPath || held.realPath === realPath);
    this.inspections = new Map([...this.inspections].filter(([, inspection]) => !isAffected(inspection)));
  }

  forgetAll(): void {
    this.inspections = new Map();
  }
}
