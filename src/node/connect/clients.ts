import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { Assistant } from '../../core/context/assistants/assistant';
import type { Connection } from '../../core/context/assistants/connection';
import { homeFile } from '../../core/context/assistants/homePath';
import { ASSISTANTS } from '../../core/context/assistants/table';
import { hermesHome } from '../dataFolder';

/** Whose settings are meant. */
export interface UserPlace {
  home: string;
  env: NodeJS.ProcessEnv;
  /** The root under which an administrator's settings are looked for. Without it they are not. */
  systemRoot?: string;
}

export const ownPlace = (): UserPlace => ({
  home: os.homedir(),
  env: process.env,
  systemRoot: path.parse(os.homedir()).root,
});

/** An assistant that can be connected. */
export type Client = Assistant & Connection;

export const CLIENTS: Client[] = ASSISTANTS.flatMap((each) => (each.connection ? { ...each, ...each.connection } : []));

/** The absolute path of a file in a client's home folder. */
export function settingsPath(client: Client, { home, env }: UserPlace, file: string): string {
  const folders = { home, hermesHome: hermesHome(home, env), variable: (name: string) => env[name] };
  return path.normalize(homeFile(folders, client, file, process.cwd()) ?? file);
}

/** The files that a client reads servers from. The first is the one to add ours to. */
export function serverFiles(client: Client, place: UserPlace): string[] {
  const files = client.files.map((file) => settingsPath(client, place, file));
  return files.sort((a, b) => Number(fs.existsSync(b)) - Number(fs.existsSync(a)));
}
