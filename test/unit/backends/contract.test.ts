import { describe } from 'vitest';
import { startScriptedAgent } from '../../support/agents';
import { backendContract } from '../../support/backendContract';
import { converse } from '../../support/converse';
import { startModelServer } from '../../support/modelServer';
import { agentAt } from '../agent/support';
import { anthropicAt, backendAt } from './support';

describe('the openai backend', () =>
  backendContract({
    start: startModelServer,
    describe: ({ baseUrl }) => backendAt(baseUrl).describe(),
    converse: ({ baseUrl }, request, options) => converse(backendAt(baseUrl, options), request, options),
  }));

describe('the anthropic backend', () =>
  backendContract({
    start: startModelServer,
    describe: ({ baseUrl }) => anthropicAt(baseUrl).describe(),
    converse: ({ baseUrl }, request, options) => converse(anthropicAt(baseUrl, options), request, options),
  }));

describe('the agent backend', () => {
  const backends = new WeakMap();
  const backendOf = (peer, options = {}) =>
    backends.get(peer) ?? backends.set(peer, agentAt(peer.command, options)).get(peer);
  backendContract({
    lacks: ['usage', 'tools', 'name'],
    start: startScriptedAgent,
    describe: (peer) => backendOf(peer).describe(),
    converse: (peer, request, options) => converse(backendOf(peer, options), request, options),
  });
});
