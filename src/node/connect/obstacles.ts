import { existsSync } from 'node:fs';
import path from 'node:path';
import { SERVER_NAME, type Obstacle } from '../../core/context/assistants/connection';
import { settingsPath, type Client, type UserPlace } from './clients';
import { isTable } from '../../core/workspace/settingsFormats/format';
import { SettingsFile } from './settingsFile';

const SYSTEM = process.platform === 'win32' || process.platform === 'darwin' ? process.platform : 'linux';

const WORDING: Record<Obstacle & string, string> = {
  omits: `allows only the servers that it lists. Add ${SERVER_NAME} to it`,
  denies: `shuts out ${SERVER_NAME}. Change that`,
  stopsHook: 'keeps the hook from running. Change that',
};

const keysOf = (value: unknown): string[] => (isTable(value) ? Object.keys(value) : []);

/** The settings that a dotted key stands for. */
const expanded = (settings: SettingsFile, pattern: string): string[][] =>
  pattern
    .split('.')
    .reduce<string[][]>(
      (all, name) =>
        all.flatMap((keys) => (name === '*' ? keysOf(settings.get(keys)) : [name]).map((key) => [...keys, key])),
      [[]],
    );

/** A sentence for each setting that will keep the server or the hook out. Such settings are never changed. */
export async function obstaclesIn(
  client: Client,
  place: UserPlace,
  ours: { commandLine: string[]; withHook?: boolean },
): Promise<string[]> {
  const found = client.obstacles.map(async ([name, tests]) => {
    const { systemRoot } = place;
    const file =
      typeof name === 'string' ? settingsPath(client, place, name) : systemRoot && path.join(systemRoot, name[SYSTEM]);
    if (!file || !existsSync(file)) return [];
    const settings = await SettingsFile.read(file).catch(() => undefined);
    if (!settings) return [`${file} cannot be read, so it is not known whether it lets ${SERVER_NAME} in.`];
    const others = { ...ours, servers: keysOf(settings.get([client.key])) };
    return Object.entries(tests).flatMap(([pattern, test]) =>
      expanded(settings, pattern).flatMap((keys) => {
        const obstacle = settings.get(keys) !== undefined && test(settings.get(keys), others);
        if (!obstacle || (obstacle === 'stopsHook' && !ours.withHook)) return [];
        const [item, kind] =
          typeof obstacle === 'string' ? ['', obstacle] : [`${obstacle.deniedBy} in `, 'denies' as const];
        return `${item}${keys.join('.')} ${WORDING[kind]} in ${file}.`;
      }),
    );
  });
  return (await Promise.all(found)).flat();
}
