import { Gate } from '../../core/workspace/gate';
import { createDiskWorkspace } from '../diskWorkspace';
import type { ProjectView } from './messages';

/** The host's gate, made anew in a worker for one job. */
export function gateFor({ policy, unsaved }: ProjectView): Gate {
  const disk = { restricted: policy.restricted, blocking: true, unsavedText: (path: string) => unsaved.get(path) };
  return new Gate(createDiskWorkspace(disk), policy);
}
