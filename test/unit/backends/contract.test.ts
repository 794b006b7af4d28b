import { describe } from 'vitest';
import { startScriptedAgent } from '../../support/agents';
import { backendContract } from '../../support/backendContract';
import { converse } from '../../support/converse';
import { startModelServer } from '../../support/modelServer';
import { SERVICES } from '../../support/services';
import { agentAt } from '../agent/support';
import { backendAt, backendFor } from './support';

describe('the backend for any compatible server', () =>
  backendContract({
    start: startModelServer,
    describe: ({ baseUrl }) => backendAt(baseUrl).describe(),
    converse: ({ baseUrl }, request, options) => converse(backendAt(baseUrl, options), request, options),
  }));

describe.each(Object.entries(SERVICES))('the backend for %s', (_, service) =>
  backendContract({
    stallMs: 1000,
    start: () => startModelServer({ service }),
    describe: ({ baseUrl }) => backendFor(service, baseUrl).describe(),
    converse: ({ baseUrl }, request, options) => converse(backendFor(service, baseUrl, options), request, options),
  }),
);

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
