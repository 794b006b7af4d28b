import { Gate, type GatePolicy } from '../../core/workspace/gate';
import { createDiskWorkspace } from '../diskWorkspace';

/** The project as the host sees it at the time of a call. */
export interface ProjectView {
  policy: GatePolicy;
  /** By real path. */
  unsaved: Map<string, string>;
}

export interface ProjectState extends ProjectView {
  /** Tells the projects in one thread apart. */
  id: number;
  cacheFolder: string;
  /** Whether to parse the other files after answering. */
  parseAhead: boolean;
}

/** The host's gate, made anew in a worker for one job. */
export function gateFor({ policy, unsaved }: ProjectView): Gate {
  const disk = { restricted: policy.restricted, blocking: true, unsavedText: (path: string) => unsaved.get(path) };
  return new Gate(createDiskWorkspace(disk), policy);
}
