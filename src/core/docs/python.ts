import { requiredPackages } from '../project/python';
import type { Gate } from '../workspace/gate';
import { isTest } from './files';
import { installedAt, textAt, versionIn, type Ecosystem } from './installed';
import { sitePackages } from './pythonEnvironments';

/** Setuptools' older form is still what many packages from conda and from Linux distributions have. */
const METADATA_FOLDER = /^([^-]+)-.*\.(dist|egg)-info$/;

const isEgg = (info: string) => info.endsWith('.egg-info');

const normalized = (name: string) => name.toLowerCase().replace(/[-_.]+/g, '-');

export const pythonPackages: Ecosystem = {
  prefix: 'pypi',

  async find(gate, folders, name, selectedPython) {
    for await (const site of sitePackages(gate, folders, selectedPython)) {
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
      if (!info) return installedAt(gate, [`${site}/${name}`, `${site}/${name}.py`], name, '');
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
