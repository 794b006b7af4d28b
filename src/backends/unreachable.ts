import { BackendError, type Remedy } from '../core/model/backend';
import { asText, at } from './json';

/** Explains a `fetch` that got no response. The system's error code lies some causes deep. */
export function unreachable(who: string, error: unknown, howToStart = 'Start the server'): BackendError {
  let code = '';
  let message = '';
  for (let cause = error; cause; cause = at(cause, 'cause') ?? at(cause, 'errors', 0)) {
    code = asText(at(cause, 'code')) || code;
    message = asText(at(cause, 'message')) || message;
  }
  const known: [RegExp, reason: string, Remedy][] = [
    [/ECONNREFUSED/, 'refused the connection', (how) => `${howToStart}, or change the address${how}.`],
    [/ENOTFOUND|EAI_AGAIN/, 'has a host name that was not found', 'Check its spelling and your network.'],
    [/WRONG_VERSION_NUMBER|PACKET_LENGTH/, 'does not speak HTTPS', 'Change the address to start with http://.'],
    [
      /TIME(D ?)?OUT/i,
      'did not answer in time',
      'Check the address, whether it takes http or https, and your network.',
    ],
    [/CERT|SIGNATURE/, `has a certificate that is not trusted (${code})`, 'Renew it, or have your system trust it.'],
  ];
  const [, reason, remedy] = known.find(([pattern]) => pattern.test(code || message)) ?? [];
  return new BackendError(
    'connection',
    `${who} ${reason ?? `could not be reached (${code || message})`}.`,
    remedy ?? 'Check the address, your network and any proxy, then retry.',
  );
}
