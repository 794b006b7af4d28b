import fs from 'node:fs';
import path from 'node:path';
import { readJson, root, writeFile } from '../../../scripts/lib/run.mjs';
import { commitEverything } from '../../../scripts/lib/scratchRepository.mjs';

export type Files = Record<string, string | Uint8Array>;

export interface EditorOptions {
  /** The project's files, by relative path. */
  files?: Files;
  /** A folder whose copy is the project. `files` are written over it. */
  copyOf?: string;
  /** An existing folder to open in place. */
  folder?: string;
  /** A multi-root workspace: each folder's files, by its name. Helpers' paths then start with that name. */
  folders?: Record<string, Files>;
  /** The subfolder of the project to open as the workspace folder. */
  subfolder?: string;
  noFolder?: boolean;
  /** Make each scratch folder a repository with everything committed. */
  git?: boolean;
  /** User settings, machine-scoped ones included. */
  settings?: Record<string, unknown>;
  /** Files in the scratch home directory. */
  home?: Files;
  env?: Record<string, string | undefined>;
  /** Open in Restricted Mode. */
  restricted?: boolean;
  /** Folders of more extensions, absolute or relative to the repository. */
  extensions?: string[];
  viewport?: { width: number; height: number };
}

const quietWorkbench = {
  'chat.disableAIFeatures': true,
  'editor.minimap.enabled': false,
  'extensions.autoCheckUpdates': false,
  'extensions.ignoreRecommendations': true,
  'files.autoSave': 'off',
  'files.simpleDialog.enable': true,
  'git.enabled': false,
  'remote.autoForwardPorts': false,
  'security.workspace.trust.startupPrompt': 'never',
  'telemetry.telemetryLevel': 'off',
  'typescript.disableAutomaticTypeAcquisition': true,
  'window.dialogStyle': 'custom',
  'window.menuStyle': 'custom',
  'window.titleBarStyle': 'custom',
  'workbench.colorTheme': 'Dark Modern',
  'workbench.enableExperiments': false,
  'workbench.reduceMotion': 'on',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
  'workbench.startupEditor': 'none',
  'workbench.tips.enabled': false,
};

export function writeFiles(folder: string, files: Files = {}) {
  fs.mkdirSync(folder, { recursive: true });
  for (const [name, content] of Object.entries(files)) writeFile(path.join(folder, name), content);
}

function createProject(project: string, options: EditorOptions) {
  if (options.copyOf) fs.cpSync(path.resolve(root, options.copyOf), project, { recursive: true });
  writeFiles(project, options.files);
  for (const [name, files] of Object.entries(options.folders ?? { '.': {} })) {
    writeFiles(path.join(project, name), files);
    if (options.git) commitEverything(path.join(project, name));
  }
}

function targetOf(project: string, { noFolder, folders, subfolder = '.' }: EditorOptions) {
  if (noFolder) return undefined;
  if (!folders) return path.join(project, subfolder);
  const file = path.join(project, 'test.code-workspace');
  writeFile(file, JSON.stringify({ folders: Object.keys(folders).map((name) => ({ path: name })) }));
  return file;
}

function createProfile(profile: string, installation, options: EditorOptions) {
  // Without an extensions.json the editor takes every folder that it finds.
  const installed = path.join(installation.scratch, 'extensions');
  const packaged = fs.readdirSync(installed).filter((name) => name.startsWith('hermes-context.'));
  const extras = ['test/fixtures/driver', ...(options.extensions ?? [])].map((folder) => path.resolve(root, folder));
  for (const folder of [...packaged.map((name) => path.join(installed, name)), ...extras]) {
    const { publisher, name, version } = readJson(path.join(folder, 'package.json'));
    fs.cpSync(folder, path.join(profile, 'extensions', `${publisher}.${name}-${version}`), { recursive: true });
  }
  // A remote window, which code-server's is, reads machine-scoped settings from a file of their own.
  const settings = Object.entries({ ...quietWorkbench, ...options.settings });
  const fileOf = (key: string) => (installation.codeServer && key.startsWith('hermesContext.') ? 'Machine' : 'User');
  for (const file of ['User', 'Machine']) {
    const values = Object.fromEntries(settings.filter(([key]) => fileOf(key) === file));
    writeFile(path.join(profile, 'data', file, 'settings.json'), JSON.stringify(values, null, 2));
  }
}

/** Under `auto` a test would otherwise talk to the developer's own agent. */
function pathWithoutHermes() {
  const hasHermes = (folder) =>
    ['hermes', 'hermes.exe', 'hermes.cmd'].some((name) => fs.existsSync(path.join(folder, name)));
  return process.env.PATH.split(path.delimiter)
    .filter((folder) => !hasHermes(folder))
    .join(path.delimiter);
}

/** Lays out one window's project, home directory and profile. Nothing of the user's own is read or written. */
export function createSandbox(installation, options: EditorOptions) {
  const profile = fs.mkdtempSync(path.join(installation.scratch, 'w'));
  const home = path.join(profile, 'home');
  const project = options.folder ? path.resolve(root, options.folder) : path.join(profile, 'project');
  if (!options.folder) createProject(project, options);
  writeFiles(home, options.home);
  createProfile(profile, installation, options);
  const driverFile = path.join(profile, 'driver.json');
  const personal =
    /^(HERMES_|GIT_|XDG_(?!RUNTIME_DIR))|_API_KEY$|^(CLAUDE_CONFIG_DIR|(CODEX|COPILOT|GEMINI_CLI)_HOME)$/;
  const env = {
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !personal.test(name))),
    PATH: pathWithoutHermes(),
    HOME: home,
    USERPROFILE: home,
    LOCALAPPDATA: path.join(home, 'AppData', 'Local'),
    HERMES_TEST_DRIVER: driverFile,
    ...options.env,
  };
  const { restricted = false, viewport = { width: 1280, height: 800 } } = options;
  return { profile, home, project, driverFile, env, restricted, viewport, target: targetOf(project, options) };
}
