import { access, constants, stat } from 'node:fs/promises';
import { homedir } from 'node:os';
import path from 'node:path';
import { ASSISTANTS } from '../../core/context/assistants/table';

/** Splits at spaces outside quotes. A backslash is an ordinary character, as Windows paths need. Throws what is wrong. */
export function parseCommand(line: string): [program: string, ...args: string[]] {
  const quoted = /"([^"]*)"|'([^']*)'/g;
  if (/["']/.test(line.replace(quoted, ''))) throw new Error("The agent's command has a quote that is not closed.");
  const words = line.match(/(?:"[^"]*"|'[^']*'|[^\s"'])+/g) ?? [];
  const [program, ...args] = words.map((word) => word.replace(quoted, '$1$2').replace(/^~(?=[\\/])/, homedir));
  if (!program) throw new Error("The agent's command is empty.");
  return [program, ...args];
}

/** Never one that is relative to the workspace, where Windows looks first: a repository must not choose the program. */
export function placesOf(program: string, env: NodeJS.ProcessEnv, platform = process.platform): string[] {
  const paths = platform === 'win32' ? path.win32 : path.posix;
  const folders = (env.PATH ?? env.Path ?? '').split(paths.delimiter).map((folder) => folder.replace(/^"|"$/g, ''));
  const files = program === paths.basename(program) ? folders.map((folder) => paths.join(folder, program)) : [program];
  const known = (env.PATHEXT ?? '.COM;.EXE;.BAT;.CMD').toLowerCase().split(';');
  const endings = platform !== 'win32' || known.includes(paths.extname(program).toLowerCase() || '?') ? [''] : known;
  return files.filter((file) => paths.isAbsolute(file)).flatMap((file) => endings.map((ending) => file + ending));
}

export async function findProgram(program: string, env = process.env): Promise<string | undefined> {
  for (const file of placesOf(program, env)) {
    const isProgram = access(file, constants.X_OK).then(async () => (await stat(file)).isFile());
    if (await isProgram.catch(() => false)) return file;
  }
  return undefined;
}

/** The known agents whose programs are on the PATH. None is started. */
export async function installedAgents(env = process.env): Promise<{ name: string; command: string }[]> {
  const known = ASSISTANTS.flatMap(({ name, agent }) => (agent ? { name, command: agent.command } : []));
  const programs = await Promise.all(known.map(({ command }) => findProgram(parseCommand(command)[0], env)));
  return known.filter((_, index) => programs[index]);
}
