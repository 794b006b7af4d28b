/** Replaces secretlint's profiler, whose marks pile up and block the event loop for seconds. */
export const secretLintProfiler = { mark(): void {} };
