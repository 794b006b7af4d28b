import type { Gate } from '../workspace/gate';
import { listDirectory } from '../workspace/listing';
import { childOf } from '../workspace/paths';
import { ECOSYSTEMS, type Stack } from './ecosystems';

export interface DetectedStack extends Stack {
  /** The name of its main manifest. */
  manifest: string;
}

/** The languages, frameworks and commands that a folder's manifests tell of. */
export async function detectStacks(gate: Gate, folder: string): Promise<DetectedStack[]> {
  const names = new Set((await listDirectory(gate, folder)).map(({ name }) => name));
  const has = (name: string) => names.has(name);
  const stacks: DetectedStack[] = [];
  for (const ecosystem of ECOSYSTEMS) {
    const manifests = ecosystem.manifests.filter(has);
    if (!manifests[0]) continue;
    const files = await Promise.all(manifests.map((name) => gate.readUnredacted(childOf(folder, name))));
    const text = files.map((file) => (file.state === 'loaded' ? file.text : '')).join('\n');
    stacks.push({ manifest: manifests[0], ...ecosystem.read({ text, has }) });
  }
  return stacks;
}
