import v8 from 'node:v8';
import { basename } from 'pathe';
import type { Codebase } from '../core/codebase/codebase';
import type { Problem } from '../core/problems';
import type { ReferenceHost } from '../core/references/reference';
import type { Gate } from '../core/workspace/gate';
import { WorkerCodebase } from '../node/codebase/workerCodebase';
import { createWeb } from '../node/web/web';
import type { Call } from './arguments';

/** Starts the index only if `use` needs it, and stops it afterwards. */
export async function withHost<T extends { problems: Problem[] }>(
  call: Call,
  gate: Gate,
  folder: string,
  use: (host: ReferenceHost) => Promise<T>,
): Promise<T> {
  let worker: WorkerCodebase | undefined;
  const started = () => (worker ??= startIndex(gate));
  const codebase: Codebase = {
    map: (...args) => started().map(...args),
    findSymbol: (...args) => started().findSymbol(...args),
    searchSymbols: (...args) => started().searchSymbols(...args),
  };
  const web = createWeb(() => call['allow-local-urls']);
  try {
    const folders = [{ name: basename(folder), path: folder }];
    const result = await use({ gate, folders, codebase, window: call.window, web });
    // The cache is written last, and that may fail.
    return { ...result, problems: [...result.problems, ...((await worker?.dispose()) ?? [])] };
  } finally {
    await worker?.dispose();
  }
}

function startIndex({ policy }: Gate): WorkerCodebase {
  // A process cannot exit while V8 optimises a grammar, which takes seconds for Swift's and seldom pays in one run.
  v8.setFlagsFromString('--liftoff-only');
  return new WorkerCodebase({ policy });
}
