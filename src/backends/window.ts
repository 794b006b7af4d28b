/** A window as people write it: `32768`, `32,768` or `128k`. Zero for nothing, undefined for nonsense. */
export function parseWindow(written: string): number | undefined {
  const text = written.toLowerCase().replace(/[\s,_]/g, '');
  if (!text) return 0;
  const [, digits, unit] = /^(\d{1,9})([km]?)$/.exec(text) ?? [];
  const tokens = Number(digits) * (unit === 'm' ? 1_000_000 : unit === 'k' ? 1000 : 1);
  return tokens >= 256 ? tokens : undefined;
}
