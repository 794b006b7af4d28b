import { basename, dirname, join } from 'pathe';
import { remember } from '../../base/memoize';
import { pauses } from '../../base/pauses';
import { COMMAND_FORMATS, type CommandKind, type DefinedCommands } from '../../project/definedCommands';
import type { Gate } from '../../workspace/gate';
import { globMatcher } from '../../workspace/globs';
import { childOf } from '../../workspace/paths';

/** Paths are relative to the project root, which is the folder `.`. */
export interface CommandManifest extends DefinedCommands {
  path: string;
  folder: string;
  text: string;
}

const MOST_INCLUDED = 100;

/** A folder and those above it, the nearest first. */
export const foldersUpToRoot = (folder: string): string[] =>
  folder === '.' || folder === '/' ? ['.'] : [folder, ...foldersUpToRoot(dirname(folder))];

/** The name under which a manifest defines a command, which may be a pattern. */
export const definedNameOf = ({ bodies }: DefinedCommands, name: string): string | undefined =>
  bodies.has(name) ? name : [...bodies.keys()].find((own) => own.includes('*') && globMatcher(own, false)(name));

/** All of a project's manifests of one kind. */
export class CommandManifests {
  readonly byFolder = new Map<string, CommandManifest[]>();
  readonly byCommand = new Map<string, CommandManifest[]>();
  /** The folders of a package's name, with or without its scope, or of its folder's name. */
  readonly byPackage = new Map<string, string[]>();

  /** For `ProjectFiles.once`. Each kind is read when it is first asked for. */
  static reader(this: void, gate: Gate, files: string[]): Promise<(kind: CommandKind) => Promise<CommandManifests>> {
    const kinds = new Map<CommandKind, Promise<CommandManifests>>();
    return Promise.resolve((kind) => remember(kinds, kind, () => new CommandManifests().read(gate, files, kind)));
  }

  private async read(gate: Gate, files: string[], kind: CommandKind): Promise<this> {
    const format = COMMAND_FORMATS[kind];
    const pause = pauses();
    for (const top of files.filter((file) => format.file.test(file))) {
      const folder = top.replace(format.file, '') || '.';
      const paths = new Set([top]);
      for (const path of paths) {
        await pause();
        const isReadable = paths.size <= MOST_INCLUDED && !/^\.\.|[$*]/.test(path);
        const file = isReadable ? await gate.readUnredacted(childOf(gate.root, path)) : undefined;
        const text = file?.state === 'loaded' ? file.text : '';
        const defined = file?.state === 'loaded' ? await format.read(text) : undefined;
        this.add({ path, folder, text, ...(defined ?? { bodies: new Map(), isOpen: true }) });
        for (const name of defined?.includes ?? []) paths.add(join(kind === 'make' ? folder : dirname(path), name));
      }
    }
    return this;
  }

  private add(manifest: CommandManifest): void {
    const { folder, bodies, packageName = folder } = manifest;
    remember(this.byFolder, folder, () => []).push(manifest);
    for (const name of bodies.keys()) remember(this.byCommand, name, () => []).push(manifest);
    for (const name of new Set([packageName, basename(packageName), folder, basename(folder)]))
      remember(this.byPackage, name, () => []).push(folder);
  }

  /** Those that a command finds when it runs in `folder`. */
  nearest(folder: string): CommandManifest[] {
    return this.byFolder.get(foldersUpToRoot(folder).find((each) => this.byFolder.has(each)) ?? '') ?? [];
  }
}
