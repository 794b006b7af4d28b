// Stands for an extension host that a test can kill in mid-turn.

import { AgentBackend } from '../../src/backends/agent/agentBackend';
import { converse } from './converse';

void converse(new AgentBackend(JSON.parse(process.argv[2])));
