import { expect, it } from 'vitest';
import { tally } from '../../../scripts/lib/tally.mjs';

const file = (status, ...tests) => ({
  name: 'a.test.ts',
  status,
  assertionResults: tests.map((status, index) => ({ status, fullName: `test ${index}` })),
});

function count(files, options = {}) {
  const { passed, failures } = tally(files && { testResults: files }, {
    exitedCleanly: true,
    strict: false,
    ...options,
  });
  return [passed, failures.length];
}

it.each([
  ['counts each test once', [file('failed', 'passed', 'failed', 'passed')], { exitedCleanly: false }, [2, 1]],
  ['lets a developer skip a test', [file('passed', 'passed', 'skipped')], {}, [1, 0]],
  ['fails skipped and unwritten tests in CI', [file('passed', 'passed', 'skipped', 'todo')], { strict: true }, [1, 2]],
  ['fails a file that did not load', [file('passed', 'passed'), file('failed')], {}, [1, 1]],
  ['fails a file whose hook failed', [file('failed', 'skipped', 'skipped')], {}, [0, 1]],
  ['fails an empty suite', [], {}, [0, 1]],
  ['fails a run that left no report', undefined, { exitedCleanly: false }, [0, 1]],
  ['fails an error outside any test', [file('passed', 'passed')], { exitedCleanly: false }, [1, 1]],
])('%s', (_, files, options, expected) => expect(count(files, options)).toEqual(expected));
