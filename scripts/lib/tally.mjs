/**
 * Counts a vitest JSON report. A file that could not load, a failed hook, an unhandled error and a run without tests
 * each count as a failure, and so does a skipped test when `strict`.
 */
export function tally(report, { exitedCleanly, strict }) {
  const files = report?.testResults ?? [];
  const failures = [];
  let passed = 0;
  let skipped = 0;
  for (const { name, status, assertionResults: tests } of files) {
    if (status === 'failed' && !tests.some((test) => test.status === 'failed')) failures.push(name);
    for (const test of tests) {
      if (test.status === 'passed') passed++;
      else if (test.status === 'failed') failures.push(`${name}: ${test.fullName}`);
      else if (strict) failures.push(`${name}: ${test.fullName} (skipped)`);
      else skipped++;
    }
  }
  if (failures.length === 0 && passed === 0) failures.push('no test ran');
  if (failures.length === 0 && !exitedCleanly) failures.push('an error outside any test');
  return { passed, skipped, failures };
}
