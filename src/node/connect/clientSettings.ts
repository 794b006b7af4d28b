import { existsSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { isDeepStrictEqual } from 'node:util';
import * as z from 'zod';
import { remember } from '../../core/base/memoize';
import { SERVER_NAME } from '../../core/context/assistants/connection';
import { parseStored } from '../../core/conversation/storedForm';
import type { FileChange } from '../../core/workspace/changes';
import { applyChanges } from '../changes/applyChanges';
import { asChangeText, exactTextOf, missingFoldersOf, removeEmptyFolders, writeTargetOf } from '../changes/diskFiles';
import { dataFolder } from '../dataFolder';
import { CLIENTS, serverFiles, settingsPath, type Client, type UserPlace } from './clients';
import { PRIVATE_MODE, SettingsFile } from './settingsFile';
import type { SkillPlan, SkillRecords } from './skillFiles';

/** What connecting added besides our entries, so that disconnecting takes away just that. */
const RECEIPT = z.object({
  files: z.record(z.string(), z.record(z.string(), z.string().nullable())),
  folders: z.array(z.string()),
  skills: z.record(z.string(), z.string()).optional(),
});

const isChange = ({ before, after }: FileChange): boolean => before !== after;

/** All of one assistant's settings files, which are changed together. */
export class ClientSettings {
  private readonly opened = new Map<string, Promise<SettingsFile>>();

  static async read(client: Client, place: UserPlace): Promise<ClientSettings> {
    const file = path.join(dataFolder(place.home, place.env), 'connections', `${client.id}.json`);
    const text = await exactTextOf(file);
    const parsed = parseStored(text ?? '', RECEIPT);
    const receipt = parsed.state === 'read' ? parsed.value : { files: {}, folders: [] };
    return new ClientSettings(client, place, receipt, { file, before: asChangeText(text) });
  }

  private constructor(
    private readonly client: Client,
    private readonly place: UserPlace,
    private readonly receipt: z.infer<typeof RECEIPT>,
    private readonly receiptOnDisk: Omit<FileChange, 'after'>,
  ) {}

  open(file: string): Promise<SettingsFile> {
    // Two names may be links to one file.
    return remember(this.opened, writeTargetOf(file), () => SettingsFile.read(file, this.receipt.files[file]));
  }

  /** The files that hold our server. */
  async withServer(): Promise<SettingsFile[]> {
    const { client, place } = this;
    const files = await this.naming(serverFiles(client, place));
    return files.filter((settings) => settings.get([client.key, SERVER_NAME]) !== undefined);
  }

  /** Every file that we were added to, also in a home folder or profile that is not in use. */
  async everyConnected(): Promise<SettingsFile[]> {
    return [
      ...new Set([
        ...(await this.withServer()),
        ...(await this.withHook()),
        ...(await this.naming(Object.keys(this.receipt.files))),
      ]),
    ];
  }

  /** The file of hooks, if it may hold ours. */
  withHook(): Promise<SettingsFile[]> {
    return this.naming(this.client.hook ? [settingsPath(this.client, this.place, this.client.hook.file)] : []);
  }

  async skillRecords(): Promise<SkillRecords> {
    const others = CLIENTS.filter(({ id }) => id !== this.client.id).map((other) =>
      // A fault in another assistant's receipt is no reason to stop.
      ClientSettings.read(other, this.place).then(
        ({ receipt }) => receipt.skills ?? {},
        () => ({}),
      ),
    );
    return { own: this.receipt.skills ?? {}, others: await Promise.all(others) };
  }

  async changes(): Promise<FileChange[]> {
    return (await Promise.all(this.opened.values())).map(({ change }) => change).filter(isChange);
  }

  /** Writes every change and the receipt, or nothing. */
  async write(skillPlan?: SkillPlan): Promise<void> {
    const changes = [...(await this.changes()), ...(skillPlan?.changes ?? [])];
    const skills = skillPlan?.installed ?? this.receipt.skills ?? {};
    if (changes.length === 0 && isDeepStrictEqual(skills, this.receipt.skills ?? {})) return;
    const files = { ...this.receipt.files };
    for (const { file, origins, change } of await Promise.all(this.opened.values())) {
      if (change.after?.includes(SERVER_NAME)) files[file] = origins;
      else delete files[file];
    }
    const folders = [...new Set([...this.receipt.folders, ...changes.flatMap(({ file }) => missingFoldersOf(file))])];
    const after =
      Object.keys({ ...files, ...skills }).length > 0
        ? JSON.stringify({ version: 1, files, folders, skills })
        : undefined;
    await applyChanges([...changes, { ...this.receiptOnDisk, after }].filter(isChange), PRIVATE_MODE);
    await removeEmptyFolders(folders);
  }

  /** A file that does not name us is not parsed, so a mistake in it stops nothing. */
  private async naming(files: string[]): Promise<SettingsFile[]> {
    const found = new Set<SettingsFile>();
    for (const file of files) {
      const namesUs = await fs.readFile(file).then(
        (bytes) => bytes.includes(SERVER_NAME),
        // Opening it tells the user why it cannot be read.
        () => existsSync(file),
      );
      if (namesUs) found.add(await this.open(file));
    }
    return [...found];
  }
}
