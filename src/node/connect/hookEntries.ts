import type { SessionHook } from '../../core/context/assistants/connection';
import type { Keys } from '../../core/workspace/settingsFormats/format';
import { isEmpty, type SettingsFile } from './settingsFile';

const OUR_COMMAND = /hermes-context(\.cmd)?["']? hook /;

/** The keys of each command line that runs our hook. */
export function ourHookCommands(settings: SettingsFile, hook: SessionHook): Keys[] {
  const search = (value: unknown, keys: Keys): Keys[] => {
    if (typeof value === 'string') return OUR_COMMAND.test(value) ? [keys] : [];
    if (Array.isArray(value)) return value.flatMap((each, n) => search(each, [...keys, n]));
    return Object.entries(value ?? {}).flatMap(([key, each]) => search(each, [...keys, key]));
  };
  return search(settings.get(hook.keys), hook.keys);
}

/** Only the command line of a hook that is there changes, since the user may have given it a timeout or a matcher. */
export function setHook(settings: SettingsFile, hook: SessionHook, commandLine: string): void {
  const present = ourHookCommands(settings, hook);
  for (const keys of present) settings.set(keys, commandLine);
  if (present.length > 0) return;
  if (hook.version) settings.setIfAbsent(['version'], hook.version);
  const list = settings.get(hook.keys);
  settings.set(
    [...hook.keys, Array.isArray(list) ? list.length : 0],
    hook.entry(commandLine, process.platform === 'win32'),
  );
}

export function removeHook(settings: SettingsFile, hook: SessionHook): void {
  for (let keys; (keys = ourHookCommands(settings, hook).at(-1));) {
    const group = keys.slice(0, hook.keys.length + 1);
    const members = settings.get([...group, 'hooks']);
    // The user may have put hooks of their own beside ours.
    settings.remove(Array.isArray(members) && members.length > 1 ? keys.slice(0, -1) : group);
    if (hook.version && settings.wasAdded(['version']) && !needsVersion(settings)) settings.remove(['version']);
  }
}

/** Whether hooks remain, other than those that are known to have been there before we added the version. */
function needsVersion(settings: SettingsFile): boolean {
  const areOlder = settings.isRecorded(['version']) && !settings.isRecorded(['hooks']);
  return !isEmpty(settings.get(['hooks'])) && !areOlder;
}
