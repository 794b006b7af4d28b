import type { AgentOptions } from '../../backends/agent/connection';
import { IN_OUR_CHAT } from '../../core/model/agentSession';
import type { Projects } from '../workspace/projects';

/**
 * Our server, for an agent in our own panel. It takes the switches as they are when the session starts. It gets no
 * approvals, since those could not be revoked.
 */
export const serverForAgent =
  (projects: Projects, cli: string): AgentOptions['servers'] =>
  (folder) => {
    if (projects.all.length === 0) return [];
    const args = [cli, 'mcp', '--cwd', folder, ...projects.choices.switchedOff.flatMap((file) => ['--without', file])];
    const env = ['ELECTRON_RUN_AS_NODE', IN_OUR_CHAT].map((name) => ({ name, value: '1' }));
    return [{ name: 'hermes-context', command: process.execPath, args, env }];
  };
