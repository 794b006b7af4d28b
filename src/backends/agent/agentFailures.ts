import { messageOf } from '../../core/base/problems';
import { BackendError } from '../../core/model/backend';
import { errorTextOf, providerError } from '../failures';
import { asText, at } from '../json';

const AUTH_REQUIRED = -32000;
const NOT_SET_UP = /no \w+ provider configured/i;

export const shortQuote = (words: string): string => words.slice(0, 400);

export function notFound(program: string): BackendError {
  return new BackendError(
    'connection',
    `The agent's program "${program}" was not found.`,
    (how) => `Check that it is installed and on the editor's PATH, or give its absolute path${how}.`,
  );
}

export function didNotStart(who: string, what: string, words: string): BackendError {
  const remedy = 'Check that the command runs in a terminal and speaks the Agent Client Protocol.';
  return new BackendError('connection', `${who} ${what}.`, remedy, shortQuote(words));
}

export function crashed(who: string, ending: string, words: string): BackendError {
  return new BackendError('stream', `${who} broke off: it ${ending}.`, 'A retry starts it again.', shortQuote(words));
}

/** An error in answer to a request. An agent keeps its own key and model, so the remedies differ from a server's. */
export function declined(who: string, error: unknown): BackendError {
  const code = at(error, 'code');
  const data = at(error, 'data');
  const words = [messageOf(error), asText(at(data, 'details')) || errorTextOf(data)].filter(Boolean).join(': ');
  // Some agents pass on their provider's HTTP status as the code.
  const status = typeof code === 'number' && code >= 400 && code < 600 ? code : undefined;
  const failure = providerError(who, { status, body: words });
  if (code === AUTH_REQUIRED || failure.kind === 'key')
    return new BackendError(
      'key',
      `${who} is not signed in.`,
      (how) => `Sign in${how}, or set its key with the agent's own command line.`,
      shortQuote(words),
    );
  if (failure.kind === 'model' || NOT_SET_UP.test(words))
    return new BackendError(
      'model',
      `${who} has no model that it can use.`,
      (how) => `Pick one${how}, or with the agent's own command line.`,
      shortQuote(words),
    );
  return failure;
}
