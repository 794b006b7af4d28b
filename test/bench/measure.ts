export const percentile = (values, share) => values.toSorted((a, b) => a - b)[Math.ceil(values.length * share) - 1];

/** Prints a figure beside its limit. A miss fails the run. */
export function report(what, value, limit, unit = 'ms') {
  const verdict = limit === undefined ? '' : value <= limit ? ` (limit ${limit})` : ` MISSES the limit of ${limit}`;
  console.log(`${what}: ${value.toFixed(value < 1 ? 3 : 1)} ${unit}${verdict}`);
  if (value > limit) process.exitCode = 1;
}
