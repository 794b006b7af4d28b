import fs from 'node:fs';
import { basename, dirname } from 'pathe';
import type { Progress } from '../core/codebase/job';
import type { ServingHost } from '../core/operations/served/servingHost';
import { Gate, type GatePolicy } from '../core/workspace/gate';
import { isInside } from '../core/workspace/paths';
import { findProjectRoot } from '../core/workspace/projectRoot';
import type { Workspace } from '../core/workspace/workspace';
import { WorkerCodebase } from '../node/codebase/workerCodebase';
import { createDiskWorkspace, realPathOf } from '../node/diskWorkspace';
import { createDocs } from '../node/docs/docs';

export interface ServingOptions {
  /** Where the project is looked for if the client names no root. */
  folder: string;
  /** Comes before `folder`, if it can be a project. As the client wrote it, so it may be a variable that was not filled in. */
  workspace?: string;
  /** Real paths. */
  approved?: string[];
  switchedOff?: string[];
  window?: number;
  maxFileCharacters?: number;
}

/** People keep many assistants open, each with a server, and the cache brings an index back in a moment. */
const IDLE_MILLISECONDS = 60_000;

/** A folder that cannot be a project. */
export class NoProject extends Error {}

/** Some clients start every server in the home folder, which must not be searched as if it were a project. */
export async function isProjectFolder(workspace: Workspace, folder: string): Promise<boolean> {
  if (isInside(folder, workspace.home, workspace.ignoresCase) || dirname(folder) === folder) return false;
  return (await workspace.stat(folder))?.kind === 'directory';
}

export async function policyFor(workspace: Workspace, folder: string, options: ServingOptions): Promise<GatePolicy> {
  if (!(await isProjectFolder(workspace, folder))) {
    const cause = (await workspace.stat(folder)) ? `the server runs in ${folder}` : `${folder} is gone`;
    throw new NoProject(
      `There is no project: ${cause}. Start the assistant in a project, or give the server --cwd DIR.`,
    );
  }
  const { approved, switchedOff } = options;
  return { root: await findProjectRoot(workspace, folder), approved, switchedOff };
}

export function requestFor(folder: string, { switchedOff = [], window, maxFileCharacters }: ServingOptions) {
  return { folder, window, maxFileCharacters, switches: Object.fromEntries(switchedOff.map((file) => [file, false])) };
}

/** Node starts no thread from a working directory that was deleted, as a worktree may be while its server runs. */
function leaveDeletedDirectory(): void {
  try {
    fs.realpathSync.native('.');
  } catch {
    process.chdir(dirname(process.execPath));
  }
}

/** One folder with its index, which starts at the first question. Everything else is read afresh for each call. */
export class ServedProject {
  private readonly codebase: WorkerCodebase;

  static async open(written: string, options: ServingOptions, onProgress: (progress?: Progress) => void) {
    const [workspace, folder] = [createDiskWorkspace({ blocking: true }), realPathOf(written)];
    return new ServedProject(workspace, folder, await policyFor(workspace, folder, options), options, onProgress);
  }

  private constructor(
    private readonly workspace: Workspace,
    readonly folder: string,
    private readonly policy: GatePolicy,
    private readonly options: ServingOptions,
    onProgress: (progress?: Progress) => void,
  ) {
    this.codebase = new WorkerCodebase({ policy, onProgress, idleMilliseconds: IDLE_MILLISECONDS });
  }

  get root(): string {
    return this.policy.root;
  }

  host(signal: AbortSignal): ServingHost {
    leaveDeletedDirectory();
    const { folder, options, codebase } = this;
    return {
      gate: new Gate(this.workspace, this.policy),
      folders: [{ name: basename(folder), path: folder }],
      codebase,
      docs: createDocs(requestFor(folder, options)),
      window: options.window,
      signal,
      request: requestFor(folder, options),
    };
  }

  /** Saves the index. */
  async close(): Promise<void> {
    await this.codebase.dispose();
  }
}
