import { SERVER_NAME } from '../../core/context/assistants/connection';
import { readBuiltInSkills } from '../builtInSkills';
import { StaleChangeError } from '../changes/byteChanges';
import { diffOfChanges } from '../changes/changeDiff';
import { dataFolder } from '../dataFolder';
import { serverFiles, settingsPath, type Client, type UserPlace } from './clients';
import { ClientSettings } from './clientSettings';
import { ourHookCommands, removeHook, setHook } from './hookEntries';
import { hookCommandLine, installLauncher, launcherArguments, quotedForShell, shellOf } from './launcher';
import { obstaclesIn } from './obstacles';
import { describeSkillChanges, planSkills } from './skillFiles';

export interface ConnectionOptions {
  /** False takes out the server, the hook and the skills. */
  connects: boolean;
  /** Without it, a hook of ours is taken out. */
  withHook?: boolean;
  /** Real paths outside the project that the server and the hook may read. */
  trusted?: string[];
}

export interface Plan {
  /** To show before asking. Empty when the settings need no change. */
  diff: string;
  /** A sentence for each of the assistant's settings that will keep the server or the hook out. */
  obstacles: string[];
  /** A sentence for each skill that is left as the user has it. */
  notes: string[];
  apply(): Promise<void>;
}

/** The keys of an entry that say how to start the server. Whatever else the user adds to it or changes in it stays. */
const START_KEYS = ['command', 'args'];
const MOST_ATTEMPTS = 5;

/** Reads the client's settings and writes nothing. Rejects if one cannot be read, or edited safely. */
export async function planConnection(
  client: Client,
  { connects, withHook, trusted = [] }: ConnectionOptions,
  place: UserPlace,
  dist: string,
): Promise<Plan> {
  const folder = dataFolder(place.home, place.env);
  const trust = trusted.flatMap((path) => ['--trust', path]);
  const launcher = launcherArguments(folder);
  const [command = '', ...args] = [...launcher, 'mcp', ...trust];
  const settings = await ClientSettings.read(client, place);
  const { hook } = client;
  const keys = [client.key, SERVER_NAME];
  const entry = client.entry(command, args);

  // The hook goes before the server, and comes after it: in one file, what was added last is taken out first.
  if (hook && !(connects && withHook)) for (const file of await settings.withHook()) removeHook(file, hook);
  const holders = await settings.withServer();
  for (const file of holders) {
    if (!connects) file.remove(keys);
    else for (const key of START_KEYS) if (key in entry) file.set([...keys, key], entry[key]);
  }
  if (connects && holders.length === 0) (await settings.open(serverFiles(client, place)[0] ?? '')).set(keys, entry);
  if (hook && connects && withHook) {
    const line = hookCommandLine([...launcher, 'hook', client.id, ...trust], shellOf(hook));
    setHook(await settings.open(settingsPath(client, place, hook.file)), hook, line);
  }

  const skillFolder = settingsPath(client, place, client.skills);
  const skills = await planSkills(await readBuiltInSkills(dist), skillFolder, connects, await settings.skillRecords());

  return {
    diff: [await diffOfChanges(await settings.changes()), describeSkillChanges(skills.changes)]
      .filter(Boolean)
      .join('\n'),
    notes: skills.notes,
    obstacles: connects ? await obstaclesIn(client, place, { commandLine: [command, ...args], withHook }) : [],
    async apply() {
      if (connects) await installLauncher(dist, folder);
      await settings.write(skills);
    },
  };
}

/** Takes `--trust ROOT` out of the server's and the hook's command lines, and changes nothing else. */
export async function planRevocation(client: Client, roots: string[], place: UserPlace): Promise<Plan> {
  const settings = await ClientSettings.read(client, place);
  for (const file of await settings.everyConnected()) {
    for (const keys of START_KEYS.map((key) => [client.key, SERVER_NAME, key])) {
      const words = file.get(keys);
      if (!Array.isArray(words)) continue;
      const revokesAt = (n: number): boolean => words[n] === '--trust' && roots.includes(words[n + 1] as string);
      const kept = words.filter((_, n) => !revokesAt(n) && !revokesAt(n - 1));
      file.set(keys, kept);
    }
    for (const keys of client.hook ? ourHookCommands(file, client.hook) : []) {
      let line = `${String(file.get(keys))} `;
      const spellings = roots.flatMap((root) => [quotedForShell(root, 'posix'), quotedForShell(root, 'windows')]);
      for (const option of spellings.map((root) => ` --trust ${root} `))
        while (line.includes(option)) line = line.replace(option, ' ');
      file.set(keys, line.slice(0, -1));
    }
  }
  return {
    diff: await diffOfChanges(await settings.changes()),
    obstacles: [],
    notes: [],
    apply: () => settings.write(),
  };
}

const withoutContext = (diff: string): string => diff.replace(/^[ @].*\n/gm, '');

/**
 * Plans, asks, and applies. An assistant that runs writes its settings often, so they are read again after the answer,
 * and the user is asked again if other lines would change. Returns what was applied, or undefined after a no.
 */
export async function applyWhenAgreed(
  plan: () => Promise<Plan>,
  agrees: (plan: Plan) => Promise<boolean>,
): Promise<Plan | undefined> {
  let agreed = '';
  for (let attempts = 0; ;) {
    const planned = await plan();
    if (planned.diff && withoutContext(planned.diff) !== agreed) {
      if (!(await agrees(planned))) return undefined;
      agreed = withoutContext(planned.diff);
      continue;
    }
    try {
      await planned.apply();
      return planned;
    } catch (error) {
      if (!(error instanceof StaleChangeError) || ++attempts === MOST_ATTEMPTS) throw error;
    }
  }
}
