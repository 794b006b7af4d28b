import { requiredPackages } from '../project/python';
import type { Gate } from '../workspace/gate';
import { toCorePath } from '../workspace/paths';
import { isTest } from './files';
import { textAt, versionIn, type Ecosystem } from './installed';

/** Setuptools' older form is still what many packages from conda and from Linux distributions have. */
const METADATA_FOLDER = /^([^-]+)-.*\.(dist|egg)-info$/;

const isEgg = (info: string) => info.endsWith('.egg-info');

const normalized = (name: string) => name.toLowerCase().replace(/[-_.]+/g, '-');

export const pythonPackages: Ecosystem = {
  prefix: 'pypi',

  async find(gate, folders, name) {
    for (const site of await sitePackages(gate, folders)) {
      const entries = (await gate.workspace.readDirectory(site)).map((entry) => entry.name);
      const installed = entries.filter((entry) => METADATA_FOLDER.test(entry));
      let info = installed.find((entry) => normalized(entry.split('-')[0] ?? '') === normalized(name));
      const isImported = entries.includes(name) || entries.includes(`${name}.py`);
      if (!info && !isImported) continue;
      const verdict = await gate.judge(site);
      if (verdict.state !== 'allowed') return verdict;
      // People know PyYAML as `yaml`.
      for (const other of info ? [] : installed)
        if ((await modulesOf(gate, site, other)).some((path) => path.split(/[./]/)[0] === name)) info ??= other;
      if (!info) continue;
      const description = `${info}/${isEgg(info) ? 'PKG-INFO' : 'METADATA'}`;
      const metadata = await textAt(gate, `${site}/${description}`);
      return {
        name: /^Name: *([\w.-]{1,100})/m.exec(metadata)?.[1] ?? name,
        version: versionIn(/^Version: *(\S+)/m.exec(metadata)?.[1]),
        places: [description, ...(await modulesOf(gate, site, info))].map((path) => `${verdict.realPath}/${path}`),
      };
    }
    return undefined;
  },

  async direct(gate, folders) {
    const lists = folders.map((folder) => requiredPackages((name) => textAt(gate, `${folder}/${name}`)));
    return (await Promise.all(lists)).flat();
  },
};

/** Of the environments in the project, whatever they are called, and then of the one that is active. */
async function sitePackages({ workspace, policy }: Gate, folders: string[]): Promise<string[]> {
  const environments: string[] = [];
  for (const folder of folders)
    for (const { name, kind } of await workspace.readDirectory(folder)) {
      const has = (marker: string) => workspace.stat(`${folder}/${name}/${marker}`);
      if (kind !== 'file' && ((await has('pyvenv.cfg')) ?? (await has('conda-meta'))))
        environments.push(`${folder}/${name}`);
    }
  const active = policy.restricted ? [] : ['VIRTUAL_ENV', 'CONDA_PREFIX'].map((name) => workspace.variable(name));
  const sites: string[] = [];
  for (const environment of [...environments, ...active.flatMap((path) => (path ? toCorePath(path) : []))]) {
    const versions = (await workspace.readDirectory(`${environment}/lib`)).filter(({ name }) =>
      /^py(thon|py)\d/.test(name),
    );
    const libraries = [...versions.map(({ name }) => `lib/${name}`), 'Lib'];
    sites.push(...libraries.map((library) => `${environment}/${library}/site-packages`));
  }
  return sites;
}

/** What the installer recorded, since several packages may share a folder such as `google`. */
async function modulesOf(gate: Gate, site: string, info: string): Promise<string[]> {
  if (isEgg(info)) {
    const names = (await textAt(gate, `${site}/${info}/top_level.txt`)).match(/^\w+/gm) ?? [];
    return names.flatMap((name) => [name, `${name}.py`]);
  }
  const rows = (await textAt(gate, `${site}/${info}/RECORD`)).split('\n');
  return rows
    .map((row) => row.split(',')[0] ?? '')
    .filter((path) => /\.(pyi?|md|rst)$/.test(path) && !/(^|\/)(\.\.|_vendor)\/|^\/|\.dist-info\//.test(path))
    .filter((path) => !isTest(`/${path}`));
}
