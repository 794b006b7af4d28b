import { Gate } from '../../workspace/gate';
import { failed, unavailable } from '../failures';
import type { Resolver } from '../reference';
import { resolveFile } from './file';

/** It is read as any file is, through a gate of its own. It is no file of the project, so it brings none into play. */
export const resolvePasted: Resolver = async (reference, host, question) => {
  if (!host.pastedFolder) return unavailable(reference);
  const { workspace, credentials } = host.gate;
  const root = (await workspace.stat(host.pastedFolder))?.realPath;
  const own = root && { ...host, gate: new Gate(workspace, { root, restricted: true }, credentials), folders: [] };
  const resolved = own ? await resolveFile(reference, own, question) : undefined;
  if (!resolved || resolved.state === 'missing' || resolved.state === 'untrusted')
    return failed(reference, 'is not among the pasted files. Paste or drop it again');
  return { ...resolved, files: [] };
};
