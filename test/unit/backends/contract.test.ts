import { describe } from 'vitest';
import { backendContract } from '../../support/backendContract';
import { converse } from '../../support/converse';
import { startModelServer } from '../../support/modelServer';
import { backendAt } from './support';

describe('the openai backend', () =>
  backendContract({
    start: startModelServer,
    describe: ({ baseUrl }) => backendAt(baseUrl).describe(),
    converse: ({ baseUrl }, request, options) => converse(backendAt(baseUrl, options), request, options),
  }));
