import { asTable, parseToml, tableAt, type Table } from './manifests';
import { commandsNamed, titlesOf, type Folder, type StackReader } from './stack';

const FRAMEWORKS = { django: 'Django', fastapi: 'FastAPI', flask: 'Flask' };
const MANAGERS = [
  { lock: 'uv.lock', name: 'uv', install: 'uv sync' },
  { lock: 'poetry.lock', name: 'poetry', install: 'poetry install' },
  { lock: 'pdm.lock', name: 'pdm', install: 'pdm install' },
];
const DEVELOPMENT_LISTS = [
  'requirements-dev.txt',
  'requirements_dev.txt',
  'dev-requirements.txt',
  'requirements-test.txt',
];

/** The packages in a list of requirements, or in a table of Poetry's. A comment or an option names none. */
function packagesIn(list: unknown): string[] {
  const entries: unknown[] = Array.isArray(list) ? list : Object.keys(asTable(list));
  return entries.flatMap((entry) =>
    typeof entry === 'string' ? (/^\s*([a-z\d][\w.-]*)/i.exec(entry)?.[1]?.toLowerCase() ?? []) : [],
  );
}

async function neededPackages({ read }: Pick<Folder, 'read'>, project: Table): Promise<string[]> {
  const inSetupPy = /install_requires\s*=\s*\[((?:[^\][]|\[[^\]]*\])*)/.exec(
    (await read('setup.py')).replace(/#.*/g, ''),
  );
  const inSetupCfg = /^install_requires\s*=(.*(?:\n[ \t].*)*)/m.exec(await read('setup.cfg'));
  return [
    tableAt(project, 'project').dependencies,
    tableAt(project, 'tool.poetry').dependencies,
    (await read('requirements.txt')).split('\n'),
    inSetupPy?.[1]?.split(/["']/),
    inSetupCfg?.[1]?.split('\n'),
  ].flatMap(packagesIn);
}

/** Each list of packages for development, with the option that `uv run` needs to install it. */
function developmentLists(project: Table): [option: string, packages: string[]][] {
  const uv = tableAt(project, 'tool.uv');
  const defaults = [uv['default-groups'] ?? 'dev'].flat();
  const listsAt = (path: string, optionFor: (name: string) => string) =>
    Object.entries(tableAt(project, path))
      .filter(([name]) => /^[\w.-]+$/.test(name))
      .map(([name, list]): [string, string[]] => [optionFor(name), packagesIn(asTable(list).dependencies ?? list)]);
  const lists: [string, string[]][] = [
    ['', [uv['dev-dependencies'], tableAt(project, 'tool.poetry.dev-dependencies')].flatMap(packagesIn)],
    ...listsAt('tool.poetry.group', () => ''),
    ...listsAt('tool.pdm.dev-dependencies', () => ''),
    ...listsAt('dependency-groups', (name) =>
      defaults.includes(name) || defaults[0] === 'all' ? '' : `--group ${name} `,
    ),
    ...listsAt('project.optional-dependencies', (name) => `--extra ${name} `),
  ];
  return lists.sort(([a], [b]) => Number(a !== '') - Number(b !== ''));
}

const listedForDevelopment = async (read: Folder['read']) =>
  packagesIn((await Promise.all(DEVELOPMENT_LISTS.map(read))).join('\n').split('\n'));

/** Every package that a folder's manifests name. */
export async function requiredPackages(read: Folder['read']): Promise<string[]> {
  const text = await read('pyproject.toml');
  const project = text ? await parseToml(text) : {};
  const grouped = developmentLists(project).flatMap(([, packages]) => packages);
  const all = [...(await neededPackages({ read }, project)), ...(await listedForDevelopment(read)), ...grouped];
  // Poetry lists the interpreter among them.
  return all.filter((name) => name !== 'python');
}

export const readPython: StackReader = async (folder, above) => {
  const { has, read } = folder;
  const project = await parseToml(await read('pyproject.toml'));
  const tools = tableAt(project, 'tool');
  const lockHolders = 'project' in project ? [folder, ...above] : [folder];
  const manager = lockHolders.flatMap((holder) => MANAGERS.filter(({ lock }) => holder.has(lock)))[0];
  const needed = await neededPackages(folder, project);
  const listed = await listedForDevelopment(read);
  const lists = [['', [...needed, ...listed]] as const, ...developmentLists(project)];

  const run = (line: string, option = '') =>
    manager ? `${manager.name} run ${manager.name === 'uv' ? option : ''}${line}` : line;
  /** Only a tool that the project installs can be run. */
  const tool = (name: string, line = name) => {
    const list = lists.find(([, packages]) => packages.includes(name));
    return list !== undefined && run(line, list[0]);
  };
  const manage = (task: string) => has('manage.py') && run(`python manage.py ${task}`);
  // Which files mypy takes is a guess unless its settings name them.
  const mypySettings = `${await read('mypy.ini')}\n${/^\[mypy\][^[]*/m.exec(await read('setup.cfg'))?.[0] ?? ''}`;
  const mypyHasFiles = ['files', 'packages', 'modules'].some(
    (key) => key in asTable(tools.mypy) || new RegExp(`^${key} *=`, 'm').test(mypySettings),
  );
  const isPackage = 'project' in project || 'build-system' in project || has('setup.py');
  const poe = tool('poethepoet', 'poe');
  return {
    language: 'Python',
    frameworks: titlesOf(needed, FRAMEWORKS),
    defined: {
      ...commandsNamed('pdm run', Object.keys(tableAt(tools, 'pdm.scripts'))),
      ...(poe && commandsNamed(poe, Object.keys(tableAt(tools, 'poe.tasks')))),
    },
    standard: {
      Install:
        manager?.install ??
        (has('requirements.txt') ? 'pip install -r requirements.txt' : isPackage && 'pip install -e .'),
      Test: tool('pytest') || (!manager && (has('pytest.ini') || 'pytest' in tools) && 'pytest') || manage('test'),
      Lint: tool('ruff', 'ruff check') || tool('flake8'),
      'Type-check':
        (mypyHasFiles && tool('mypy')) || (('pyright' in tools || has('pyrightconfig.json')) && tool('pyright')),
      Format: ('format' in asTable(tools.ruff) && tool('ruff', 'ruff format')) || tool('black', 'black .'),
      Run: manage('runserver'),
    },
  };
};
