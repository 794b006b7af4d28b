import fc from 'fast-check';

// A commit must pass or fail alike each time. Another seed tries other inputs.
fc.configureGlobal({ seed: Number(process.env.HERMES_SEED ?? 20260101) });
