import { existsSync } from 'node:fs';
import path from 'node:path';
import { SERVER_NAME, type ObstacleCheck } from '../../core/context/assistants/connection';
import { settingsPath, type Client, type UserPlace } from './clients';
import { SettingsFile } from './settingsFile';

const SYSTEM = process.platform === 'win32' || process.platform === 'darwin' ? process.platform : 'linux';

/** A sentence for each setting that will keep the server or the hook out. Such settings are never changed. */
export async function obstaclesIn(
  client: Client,
  place: UserPlace,
  ours: Parameters<ObstacleCheck>[1],
): Promise<string[]> {
  const found = client.obstacles.map(async ([name, check]) => {
    const file =
      typeof name === 'string'
        ? settingsPath(client, place, name)
        : place.systemRoot && path.join(place.systemRoot, name[SYSTEM]);
    if (!file || !existsSync(file)) return [];
    const settings = await SettingsFile.read(file).catch(() => undefined);
    if (!settings) return [`${file} cannot be read, so it is not known whether it lets ${SERVER_NAME} in.`];
    const causes = check((key) => settings.get(key.split('.')), ours);
    return causes.flatMap((cause) => (cause ? `${cause} in ${file}.` : []));
  });
  return (await Promise.all(found)).flat();
}
