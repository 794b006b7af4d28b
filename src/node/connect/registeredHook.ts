import fs from 'node:fs/promises';
import { HOOK_COMMAND } from '../../core/context/assistants/connection';
import { ownPlace, settingsPath, type Client } from './clients';

type Options = Record<string, unknown>;

/** What stands beside our hook's command line in the client's settings. Nothing, if it is registered elsewhere. */
export async function registeredOptions(client: Client): Promise<Options> {
  if (!client.hook?.options) return {};
  const settings = await fs
    .readFile(settingsPath(client, ownPlace(), client.hook.file))
    .then((bytes): unknown => JSON.parse(new TextDecoder().decode(bytes)))
    .catch(() => undefined);
  return entriesIn(settings)[0] ?? {};
}

function entriesIn(value: unknown): Options[] {
  if (!value || typeof value !== 'object') return [];
  const members: unknown[] = Object.values(value);
  const isOurs = members.some((member) => typeof member === 'string' && HOOK_COMMAND.test(member));
  return isOurs ? [value as Options] : members.flatMap(entriesIn);
}
