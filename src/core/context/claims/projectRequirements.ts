import { dirname } from 'pathe';
import { remember } from '../../base/memoize';
import { pauses } from '../../base/pauses';
import { holdsRequirements, requirementsIn, type Requirement } from '../../project/requirements';
import type { Gate } from '../../workspace/gate';
import { childOf } from '../../workspace/paths';
import { foldersUpToRoot } from './commandManifests';

export type PlacedRequirement = Requirement & { path: string };

const NOT_THE_PROJECT = /(^|\/)(_*fixtures?_*|testdata|vendor|node_modules|third[_-]party)\//i;
const SAMPLE = /(^|\/)(examples?|samples?|templates?|demos?)\//i;

/** What all of a project's manifests ask for. Paths are relative to the root, which is the folder `.`. */
export class ProjectRequirements {
  /** By a key and a folder, those in it or below it. Each version is there once, from its topmost file. */
  private readonly below = new Map<string, Map<string, PlacedRequirement>>();
  readonly keys = new Set<string>();
  /** By folder, the topmost first. */
  readonly manifests = new Map<string, string[]>();

  static async read(this: void, gate: Gate, files: string[]): Promise<ProjectRequirements> {
    const all = new ProjectRequirements();
    const pause = pauses();
    const paths = files.filter((path) => holdsRequirements(path) && !NOT_THE_PROJECT.test(path));
    for (const path of paths.sort((a, b) => a.split('/').length - b.split('/').length)) {
      await pause();
      const file = await gate.readUnredacted(childOf(gate.root, path));
      if (file.state !== 'loaded') continue;
      // A sample's versions say nothing of the project around it.
      const folders = foldersUpToRoot(dirname(path)).filter(
        (folder) => !SAMPLE.test(path) || SAMPLE.test(`${folder}/`),
      );
      if (!path.endsWith('.lock')) for (const folder of folders) remember(all.manifests, folder, () => []).push(path);
      for (const found of requirementsIn(path, file.text)) {
        all.keys.add(found.key);
        for (const folder of folders) {
          const own = remember(all.below, `${found.key}\0${folder}`, () => new Map<string, PlacedRequirement>());
          remember(own, found.meaning + found.version, () => ({ ...found, path }));
        }
      }
    }
    return all;
  }

  /** From the nearest folder, upwards from `folder`, that has any with a version. */
  of(key: string, folder: string): PlacedRequirement[] {
    const levels = foldersUpToRoot(folder).map((each) => [...(this.below.get(`${key}\0${each}`)?.values() ?? [])]);
    return levels.find((all) => all.some(({ version }) => /\d/.test(version))) ?? levels.at(-1) ?? [];
  }
}
