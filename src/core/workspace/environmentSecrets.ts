/** Tells the secrets of a `.env` file from its ordinary settings. */

import type { KnownSecret } from './knownSecrets';
import { kindOfName } from './secretNames';
import { isNoise, looksGenerated } from './secretValues';

/** A variable that is commented out may still hold a working key. */
const VARIABLE = /^[ \t#]*(?:export +)?([\w.]+) *= *(?:(["'`])((?:\\.|(?!\2).)*)\2|(\S+(?: +[^\s#]\S*)*))/gm;
const PUBLIC_NAME =
  /public|publishable|price|(^|_)(s?ids?|name|user(name)?|db|database|bucket|region|host|version|sha|commit|model|domain|address|arn)$/i;
const PHRASE_NAME = /mnemonic|(seed|recovery)_?phrase/i;
const PUBLIC_VALUE = /^pk_(test|live)_/;
/** The names of models, machines and formats mix letters and digits too, but in short parts. */
const UNBROKEN = /[A-Za-z\d]{12,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/gi;
const ADDRESS = /^[a-z][\w+]*:\/\/(?:[^/:@]*:([^/]+)@)?[^/?]*(.*)/;
/** Shorter parts of an address are the ids of public things as often as keys. */
const KEY_IN_PATH = /[\w-]{24,}/g;

const isRandom = (value: string): boolean => (value.match(UNBROKEN) ?? []).some(looksGenerated);

/** `redacted` is what would be hidden in any file of settings. Here a random value is a secret under almost any name. */
export function environmentSecrets(text: string, redacted: KnownSecret[]): KnownSecret[] {
  const secrets = [...redacted];
  const ordinary = new Set<string>();
  for (const [, name = '', , quoted, bare = ''] of text.matchAll(VARIABLE)) {
    const [value, kind] = [quoted ?? bare, kindOfName(name)];
    if (kind === 'password' || PHRASE_NAME.test(name)) secrets.push({ value, kind: 'password' });
    else if (!PUBLIC_NAME.test(name))
      secrets.push(...randomPartsOf(value).map((part) => ({ value: part, kind: 'secret' })));
    else if (!isRandom(value)) ordinary.add(value);
    const password = ADDRESS.exec(value)?.[1];
    if (password) secrets.push({ value: percentDecoded(password), kind: 'password' });
  }
  // On a developer's machine, a database, its user and its password often all have the project's name.
  return secrets.filter(({ value }) => !ordinary.has(value));
}

function randomPartsOf(value: string): string[] {
  const path = ADDRESS.exec(value)?.[2];
  if (path !== undefined) return (path.match(KEY_IN_PATH) ?? []).filter(isRandom);
  return isNoise(value) ? [value] : value.split(/\s+/).filter((word) => isRandom(word) && !PUBLIC_VALUE.test(word));
}

function percentDecoded(value: string): string {
  try {
    return decodeURIComponent(value);
  } catch {
    return value;
  }
}
