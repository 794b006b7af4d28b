import { basename, dirname } from 'pathe';
import { sha256 } from '../base/digest';
import { asTable, parseToml, tableAt } from '../project/manifests';
import type { Gate } from '../workspace/gate';
import { byNewest, pathsBelow } from './installed';
import { folderIn, folderInVariable, toolFolders, userSettings } from './toolFolders';

/** A project's folders that hold environments: pixi's, direnv's, and the usual choices for Hatch and Poetry. */
const HOLDERS = ['.pixi/envs', '.direnv', '.hatch', '.venvs', '.virtualenvs'];

/** The folders of installed packages, those that the user most likely runs first. */
export async function* sitePackages(gate: Gate, folders: string[], selected?: string): AsyncGenerator<string> {
  for await (const environment of environments(gate, folders, selected)) {
    const versions = (await pathsBelow(gate, `${environment}/lib`)).filter((path) =>
      /^py(thon|py)\d/.test(basename(path)),
    );
    // Debian's own Python has the second name.
    for (const version of versions.sort(byNewest)) yield* [`${version}/site-packages`, `${version}/dist-packages`];
    yield `${environment}/Lib/site-packages`;
  }
}

async function* environments(gate: Gate, folders: string[], selected?: string): AsyncGenerator<string> {
  const { workspace } = gate;
  const conda = folderInVariable(gate, 'CONDA_PREFIX');
  for (const path of folderIn(gate, selected)) yield environmentOf(path);
  yield* folderInVariable(gate, 'VIRTUAL_ENV');
  // Conda activates its base in every shell, whatever the project.
  const isBase = workspace.variable('CONDA_DEFAULT_ENV') === 'base';
  if (!isBase) yield* conda;
  for (const folder of folders) {
    yield* await inProject(gate, folder);
    if (gate.policy.restricted) continue;
    const has = (name: string) => workspace.stat(`${folder}/${name}`);
    if (await has('pyproject.toml')) yield* await ofPoetry(gate, folder);
    if (await has('Pipfile')) yield* await ofPipenv(gate, folder);
    if ((await has('pyproject.toml')) ?? (await has('hatch.toml'))) yield* await ofHatch(gate, folder);
  }
  if (isBase) yield* conda;
}

/** `path` is an environment or its interpreter. */
const environmentOf = (path: string): string => path.replace(/\/(?:(?:bin|Scripts)\/py[^/]*|py[^/]*\.exe)$/i, '');

/** An environment may have any name. One with a usual name comes before the likes of `.venv-old`. */
async function inProject(gate: Gate, folder: string): Promise<string[]> {
  const found: string[] = [];
  for (const holder of [folder, ...HOLDERS.map((name) => `${folder}/${name}`)])
    for (const path of await pathsBelow(gate, holder)) {
      const has = (marker: string) => gate.workspace.stat(`${path}/${marker}`);
      if ((await has('pyvenv.cfg')) ?? (await has('conda-meta'))) found.push(path);
    }
  return usualFirst(found, (path) => /\/(\.?v?env|default)$/.test(path));
}

const usualFirst = (paths: string[], isUsual: (path: string) => boolean): string[] =>
  paths.sort((a, b) => Number(isUsual(b)) - Number(isUsual(a)) || byNewest(a, b));

/**
 * Poetry, Pipenv and Hatch all name a project's environment by the start of its path's SHA-256, in URL-safe Base64.
 * Some put the path in lower case first, on the systems that ignore case.
 */
async function hashesOf({ workspace }: Gate, path: string): Promise<string[]> {
  const native = /^([A-Z]:|\/\/)/.test(path) ? path.replaceAll('/', '\\') : path;
  const hashOf = async (text: string) => {
    const hex = (await sha256(new TextEncoder().encode(text))).slice(0, 12);
    const bytes = hex.replace(/../g, (pair) => String.fromCharCode(parseInt(pair, 16)));
    return btoa(bytes).replaceAll('+', '-').replaceAll('/', '_');
  };
  const withSmallDrive = native.replace(/^[A-Z]:/, (drive) => drive.toLowerCase());
  return Promise.all((workspace.ignoresCase ? [native, withSmallDrive, native.toLowerCase()] : [native]).map(hashOf));
}

async function namedByHash(gate: Gate, holders: string[], path: string): Promise<string[]> {
  const hashes = await hashesOf(gate, path);
  const all = await Promise.all(holders.map((holder) => pathsBelow(gate, holder)));
  return all.flat().filter((each) => hashes.some((hash) => basename(each).includes(`-${hash}`)));
}

/** `NAME-HASH-py3.12`, one for each version of Python. `envs.toml` beside them tells which is in use. */
async function ofPoetry(gate: Gate, folder: string): Promise<string[]> {
  const configFolders = [...folderInVariable(gate, 'POETRY_CONFIG_DIR'), ...toolFolders(gate, 'config', 'pypoetry')];
  const settings = await parseToml(
    await userSettings(
      gate,
      configFolders.map((each) => `${each}/config.toml`),
    ),
  );
  const caches = [
    ...folderInVariable(gate, 'POETRY_CACHE_DIR'),
    ...folderIn(gate, settings['cache-dir']),
    ...toolFolders(gate, 'cache', 'pypoetry').flatMap((each) => [each, `${each}/Cache`]),
  ];
  const holders = [
    ...folderInVariable(gate, 'POETRY_VIRTUALENVS_PATH'),
    ...folderIn(gate, tableAt(settings, 'virtualenvs').path),
    ...caches.map((cache) => `${cache}/virtualenvs`),
  ];
  const found = await namedByHash(gate, holders, folder);
  const inUse = Object.entries(
    await parseToml(
      await userSettings(
        gate,
        found.map((each) => `${dirname(each)}/envs.toml`),
      ),
    ),
  );
  const names = inUse.map(([name, entry]) => `${name}-py${String(asTable(entry).minor)}`);
  return usualFirst(found, (path) => names.includes(basename(path)));
}

/** `NAME-HASH`, by the path of the Pipfile. */
function ofPipenv(gate: Gate, folder: string): Promise<string[]> {
  const data = gate.workspace.variable('XDG_DATA_HOME') || '~/.local/share';
  const holders = [gate.workspace.variable('WORKON_HOME'), `${data}/virtualenvs`, '~/.virtualenvs'];
  return namedByHash(
    gate,
    holders.flatMap((each) => folderIn(gate, each)),
    `${folder}/Pipfile`,
  );
}

/** `NAME/HASH/ENVIRONMENT`. The default environment is called `NAME` too. */
async function ofHatch(gate: Gate, folder: string): Promise<string[]> {
  const own = [...toolFolders(gate, 'config', 'hatch'), ...toolFolders(gate, 'data', 'hatch')];
  const files = [...folderInVariable(gate, 'HATCH_CONFIG'), ...own.map((each) => `${each}/config.toml`)];
  const dirs = tableAt(await parseToml(await userSettings(gate, files)), 'dirs');
  const data = [
    ...folderInVariable(gate, 'HATCH_DATA_DIR'),
    ...folderIn(gate, dirs.data),
    ...toolFolders(gate, 'data', 'hatch'),
  ];
  const hashes = await hashesOf(gate, folder);
  const found: string[] = [];
  for (const holder of [...folderIn(gate, tableAt(dirs, 'env').virtual), ...data.map((each) => `${each}/env/virtual`)])
    for (const project of await pathsBelow(gate, holder))
      for (const hash of hashes) found.push(...(await pathsBelow(gate, `${project}/${hash}`)));
  return usualFirst(found, (path) => basename(path) === basename(dirname(dirname(path))));
}
