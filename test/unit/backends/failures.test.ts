import { expect, it } from 'vitest';
import { providerError, unreachable } from '../../../src/backends/failures';

it.each([
  [400, { error: { message: 'Too big', code: 'context_length_exceeded' } }, 'overflow', /Too big/],
  [400, { error: { message: 'Too big', type: 'exceed_context_size_error' } }, 'overflow', /new chat/],
  [400, { object: 'error', message: "This model's maximum context length is 9" }, 'overflow', /length is 9/],
  [400, { error: { message: 'Provider error', metadata: { raw: 'prompt is too long' } } }, 'overflow', /too long/],
  [413, '<html><title>Entity Too Large</title>', 'overflow', /said: Entity Too Large$/],
  [429, { error: { message: 'No', code: 'insufficient_quota' } }, 'rateLimit', /Add credit/],
  [429, { error: 'Token limit per minute reached' }, 'rateLimit', /Wait a moment/],
  [429, { error: 'Request too large for this model on tokens per min' }, 'overflow', /Remove references/],
  [400, [{ error: { message: 'API key not valid' } }], 'key', /needs a key/],
  [403, {}, 'key', /denied access.*"\.$/],
  [404, { error: 'model "x" not found, try pulling it first' }, 'model', /pulling/],
  [500, { error: { message: 'image input is not supported' } }, 'model', /Remove the image/],
  [404, '404 page not found', 'connection', /ends in \/v1/],
  [503, 'x'.repeat(5000), 'server', /HTTP 503.* x{400}…$/],
])('HTTP %i is explained (%#)', (status, body, kind, message) => {
  expect(providerError('It', { status, body })).toMatchObject({ kind, message: expect.stringMatching(message) });
});

it('a key that the server echoes is hidden', () => {
  expect(providerError('It', { status: 401, body: 'Bad: sk-123456' }, 'sk-123456').message).toMatch(
    /rejected.*Bad: \[key\]$/,
  );
});

it.each([
  [{ errors: [{ code: 'ECONNREFUSED' }] }, /refused the connection\. Start/],
  [{ code: 'ENOTFOUND' }, /spelling/],
  [{ code: 'DEPTH_ZERO_SELF_SIGNED_CERT' }, /certificate/],
  [{ code: 'ERR_SSL_WRONG_VERSION_NUMBER' }, /start with http:/],
  [{ message: 'Request timed out.' }, /did not answer in time/],
  [{ message: 'bad port' }, /bad port/],
])('a failed connection is explained (%j)', (cause, message) => {
  expect(unreachable('It', new Error('fetch failed', { cause })).message).toMatch(message);
});
