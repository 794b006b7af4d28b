import type { RepositoryMap } from '../core/codebase/codebase';
import type { Gate } from '../core/workspace/gate';
import { WorkerCodebase } from '../node/codebase/workerCodebase';

export async function map(gate: Gate, question: string, tokens: number): Promise<RepositoryMap> {
  const codebase = new WorkerCodebase({ policy: gate.policy });
  try {
    return await codebase.map({ question, tokens });
  } finally {
    await codebase.dispose();
  }
}
