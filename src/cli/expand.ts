import { basename } from 'pathe';
import type { Codebase } from '../core/codebase/codebase';
import { expandMessage } from '../core/references/expand';
import type { ExpandedMessage, ReferenceHost } from '../core/references/reference';
import type { Gate } from '../core/workspace/gate';
import { WorkerCodebase } from '../node/codebase/workerCodebase';
import { createWeb } from '../node/web/web';

export interface ExpandOptions {
  window?: number;
  allowLocalUrls: boolean;
}

export async function expand(
  gate: Gate,
  folder: string,
  message: string,
  options: ExpandOptions,
): Promise<ExpandedMessage> {
  return withReferenceHost(gate, folder, options, (host) => expandMessage(message, host));
}

/** Starts the index only if a reference needs it, and stops it afterwards. */
export async function withReferenceHost<T>(
  gate: Gate,
  folder: string,
  { window, allowLocalUrls }: ExpandOptions,
  use: (host: ReferenceHost) => Promise<T>,
): Promise<T> {
  let worker: WorkerCodebase | undefined;
  const started = () => (worker ??= new WorkerCodebase({ policy: gate.policy }));
  const codebase: Codebase = {
    map: (...args) => started().map(...args),
    findSymbol: (...args) => started().findSymbol(...args),
    searchSymbols: (...args) => started().searchSymbols(...args),
  };
  const web = createWeb(() => allowLocalUrls);
  try {
    return await use({ gate, folders: [{ name: basename(folder), path: folder }], codebase, window, web });
  } finally {
    await worker?.dispose();
  }
}
