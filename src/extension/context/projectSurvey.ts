import type { Candidate } from '../../core/context/formats/discovery';
import type { IncludeGraph } from '../../core/context/includes/includeGraph';
import type { Inspection } from '../../core/context/inspection';
import type { Gate } from '../../core/workspace/gate';
import { isInside } from '../../core/workspace/paths';
import type { Project } from '../workspace/project';
import { findGovernedDirectories, searchedDirectories } from './directories';

/** Every context file of one workspace folder, inspected. */
export class ProjectSurvey {
  private found?: Promise<Set<string>>;
  private readonly added = new Set<string>();

  constructor(readonly project: Project) {}

  async run(graph: IncludeGraph, window?: number): Promise<Inspection[]> {
    const candidates = await this.candidates(graph.gate);
    return (await import('./lazyLoader')).inspectAll(graph, candidates, window);
  }

  async candidates(gate: Gate): Promise<Candidate[]> {
    const found = await (this.found ??= findGovernedDirectories(this.project));
    const directories = await searchedDirectories(gate, this.project, new Set([...found, ...this.added]));
    return (await import('./lazyLoader')).candidatesOf(gate, directories);
  }

  /** Takes in a directory with rules that the search may have missed. Returns whether it is new. */
  add(directory: string): boolean {
    if (!isInside(this.project.root, directory) || this.added.has(directory)) return false;
    this.added.add(directory);
    return true;
  }

  searchAgain(): void {
    this.found = undefined;
  }
}
