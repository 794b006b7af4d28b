import v8 from 'node:v8';
import type { RepositoryMap } from '../core/codebase/codebase';
import type { Gate } from '../core/workspace/gate';
import { WorkerCodebase } from '../node/codebase/workerCodebase';

export async function map(gate: Gate, question: string, tokens: number): Promise<RepositoryMap> {
  // A process cannot exit while V8 optimises a grammar, which takes seconds for Swift's and seldom pays in one run.
  v8.setFlagsFromString('--liftoff-only');
  const codebase = new WorkerCodebase({ policy: gate.policy });
  try {
    return await codebase.map({ question, tokens });
  } finally {
    await codebase.dispose();
  }
}
