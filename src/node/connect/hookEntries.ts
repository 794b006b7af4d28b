import { HOOK_COMMAND, type SessionHook } from '../../core/context/assistants/connection';
import type { Keys } from '../../core/workspace/settingsFormats/format';
import { isEmpty, type SettingsFile } from './settingsFile';

/** The keys of each command line that runs our hook. */
export function ourHookCommands(settings: SettingsFile, hook: SessionHook): Keys[] {
  const search = (value: unknown, keys: Keys): Keys[] => {
    if (typeof value === 'string') return HOOK_COMMAND.test(value) ? [keys] : [];
    if (Array.isArray(value)) return value.flatMap((each, n) => search(each, [...keys, n]));
    return Object.entries(value ?? {}).flatMap(([key, each]) => search(each, [...keys, key]));
  };
  return search(settings.get(hook.keys), hook.keys);
}

/** A hook that is there keeps its other settings, since the user may have given it a timeout or a matcher. */
export function setHook(settings: SettingsFile, hook: SessionHook, commandLine: string): void {
  if (ourHookCommands(settings, hook).length === 0) addHook(settings, hook, commandLine);
  for (const keys of ourHookCommands(settings, hook)) {
    settings.set(keys, commandLine);
    for (const [name, value] of Object.entries(hook.options ?? {})) {
      const option = [...keys.slice(0, -1), name];
      if (settings.get(option) === undefined) settings.set(option, value);
    }
  }
}

function addHook(settings: SettingsFile, hook: SessionHook, commandLine: string): void {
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
