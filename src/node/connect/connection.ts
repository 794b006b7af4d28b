import { remember } from '../../core/base/memoize';
import { dataFolder } from '../dataFolder';
import { SERVER_NAME, type Client, type Hook, type UserPlace } from './clients';
import { installLauncher, launcherArguments, quotedForShell } from './launcher';
import { SettingsFile } from './settingsFile';

export interface Wish {
  /** False takes out the server and the hook. */
  connects: boolean;
  withHook?: boolean;
  /** Real paths outside the project that the server and the hook may read. */
  trusted?: string[];
}

export interface Plan {
  /** To show before asking. Empty when the settings are as wished already. */
  change: string;
  apply(): Promise<void>;
}

/** Reads the client's settings and writes nothing. Rejects if one cannot be read, or edited safely. */
export async function planConnection(client: Client, wish: Wish, place: UserPlace, dist: string): Promise<Plan> {
  const folder = dataFolder(place.home, place.env);
  const trust = (wish.trusted ?? []).flatMap((path) => ['--trust', path]);
  const [command = '', ...lead] = launcherArguments(folder);
  const opened = new Map<string, Promise<SettingsFile>>();
  const open = (file: string) => remember(opened, file, () => SettingsFile.read(file));

  const settings = await open(client.file(place));
  const keys = [client.key, SERVER_NAME];
  const old = settings.get(keys) as Record<string, unknown> | undefined;
  const entry = client.entry(command, [...lead, 'mcp', ...trust]);
  // What the user has added to our entry, or changed in it, stays. Only the way to start it is ours.
  const start = Object.fromEntries(Object.entries(entry).filter(([key]) => ['command', 'args'].includes(key)));
  settings.set(keys, wish.connects ? { ...(old ?? entry), ...start } : undefined);

  if (client.hook && (wish.withHook || !wish.connects)) {
    const line = [command, ...lead, 'hook', client.id, ...trust].map(quotedForShell).join(' ');
    // Whatever becomes of the launcher, the session starts.
    const harmless = process.platform === 'win32' ? line : `${line} || true`;
    setHook(await open(client.hook.file(place)), client.hook, wish.connects ? harmless : undefined);
  }

  const files = (await Promise.all(opened.values())).filter(({ isChanged }) => isChanged);
  return {
    change: (await Promise.all(files.map((file) => file.patch()))).join('\n'),
    async apply() {
      if (wish.connects) await installLauncher(dist, folder);
      for (const file of files) await file.write();
    },
  };
}

const isOurs = (entry: unknown) => /hermes-context(\.cmd)?\\?["']? hook /.test(JSON.stringify(entry));

function setHook(settings: SettingsFile, hook: Hook, commandLine: string | undefined): void {
  const { keys, version } = hook;
  const present = settings.get(keys);
  const list: unknown[] = Array.isArray(present) ? present : [];
  const at = list.findIndex(isOurs);
  const group = list[at] as { hooks?: unknown[] } | undefined;
  // The user may have put hooks of their own beside ours.
  if (group?.hooks && group.hooks.length > 1) {
    const [own] = commandLine ? (hook.entry(commandLine) as { hooks: unknown[] }).hooks : [];
    return settings.set([...keys, at, 'hooks', group.hooks.findIndex(isOurs)], own);
  }
  if (commandLine === undefined) return at < 0 ? undefined : settings.set([...keys, at], undefined);
  if (version && settings.get(['version']) === undefined) settings.set(['version'], version);
  settings.set([...keys, at < 0 ? list.length : at], hook.entry(commandLine));
}
