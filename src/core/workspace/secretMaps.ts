/** Finds values that the map around them shows to be secret: a Kubernetes Secret's data, or a map under `passwords`. */

import { fieldsIn, type Field } from './secretMapFields';
import type { FileKind } from './secretFileKinds';
import { kindOfName, spanKindOf } from './secretNames';
import type { SecretSpan } from './secretPatterns';
import { Threshold, isPlaceholder, isSecret, namesASecret, wordsOf } from './secretValues';

/** Without one of these, a text is not worth parsing. */
const HINT =
  /kind\\?["']?: ?\\?["']?Secret\b|(?:passwords|secrets|tokens|keys|credentials|salts)["']? ?[:=]\s*(?:[[{#]|\n)|(?:- |\{\s{0,80})["']?(?:parameter)?value["']?:/i;
const HOLDS_SECRETS = /(?:passwords|secrets|tokens|(?:api|access|secret|private|signing) ?keys|credentials|salts)$/;
/** A field that says how secrets are kept, or whose they are. */
const ABOUT_SECRETS =
  /\b(?:ids?|name|user(?:name)?|login|ur[il]|file|path|type|algorithm|hash(?:er)?|encoder|policy|provider|driver|table|mode|format|length|host|version|source|target|ref)$/;

const phraseOf = (name = ''): string => wordsOf(name).join(' ');

function isSecretData(value: string): boolean {
  // A port is no secret. A whole file may stand here, with a placeholder among its secrets, and an address may hold one.
  return !/^(?:.{0,3}|\d{4,5})$/.test(value) && (/\n|^\w+:\/\//.test(value) || !isPlaceholder(value.slice(0, 120)));
}

function secretKindOf({ key, value, map }: Field, file: FileKind): string | undefined {
  if (/^(?:data|stringData)$/.test(map.key) && map.parent?.values.get('kind') === 'Secret')
    return isSecretData(value) ? 'secret' : undefined;
  const label = /^(?:parameter)?value$/i.test(key) && (map.values.get('name') ?? map.values.get('key'));
  const named = label ? kindOfName(label) : undefined;
  const isListed = HOLDS_SECRETS.test(phraseOf(map.key)) && !ABOUT_SECRETS.test(phraseOf(key));
  const kind = named ?? (isListed ? (/passwords$/i.test(map.key) ? 'password' : 'vague') : undefined);
  if (!kind || namesASecret(value.slice(0, 120))) return undefined;
  const thresholdOfSureName = file === 'settings' ? Threshold.anyValue : Threshold.notJustWords;
  return isSecret(value.slice(0, 120), kind === 'vague' ? Threshold.generated : thresholdOfSureName)
    ? spanKindOf(kind)
    : undefined;
}

export function findSecretsInMaps(text: string, file: FileKind): SecretSpan[] {
  if (file === 'translations' || !HINT.test(text)) return [];
  return fieldsIn(text, file === 'code').flatMap((field) => {
    const kind = secretKindOf(field, file);
    return kind ? { start: field.start, end: field.start + field.value.length, kind } : [];
  });
}
