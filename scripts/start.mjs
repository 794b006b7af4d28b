// node scripts/start.mjs [FOLDER]   opens an editor with the extension, on the example project or on FOLDER
import { randomBytes } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { build, ensureDependencies, packageVsix } from './lib/build.mjs';
import { installInCodeServer, serve } from './lib/codeServer.mjs';
import { findDesktop, installInDesktop, runDesktop } from './lib/desktop.mjs';
import { editorChoice } from './lib/editorChoice.mjs';
import { ensureCodeServer } from './lib/installCodeServer.mjs';
import { main, root, say, writeFile } from './lib/run.mjs';
import { commitEverything } from './lib/scratchRepository.mjs';

/** Apart from the user's own editor profile, and kept between runs so that a chosen model stays chosen. */
const profile = path.join(root, '.vscode-test', 'start');
const firstSettings = {
  'workbench.startupEditor': 'readme',
  'workbench.secondarySideBar.defaultVisibility': 'hidden',
};

function namedFolder(name) {
  const folder = path.resolve(process.env.INIT_CWD ?? '.', name);
  if (fs.existsSync(folder) && fs.statSync(folder).isDirectory()) return folder;
  throw new Error(`${folder} is not a folder. Name a project's folder, or nothing to open the example.`);
}

/** A repository of its own, because the extension reads rules from the git root down. */
function exampleCopy() {
  const folder = path.join(profile, 'demo');
  if (fs.existsSync(folder)) {
    say(`Reopening ${folder}; delete it for a fresh copy`);
  } else {
    say(`Copying the example project to ${folder}`);
    fs.cpSync(path.join(root, 'examples', 'demo'), folder, { recursive: true });
  }
  if (!fs.existsSync(path.join(folder, '.git'))) commitEverything(folder);
  return folder;
}

function openOnDesktop({ vsix, folder, workspaceTrust }) {
  const code = findDesktop();
  if (!code) throw new Error('Desktop VS Code was not found: that takes a display, and `code` on the PATH.');
  installInDesktop(code, profile, vsix);
  runDesktop(code, profile, '--new-window', ...(workspaceTrust ? [] : ['--disable-workspace-trust']), folder);
  say(`Opened ${folder} in VS Code`);
}

async function openInCodeServer({ vsix, folder, workspaceTrust }) {
  const command = await ensureCodeServer();
  installInCodeServer(command, profile, vsix);
  const password = randomBytes(12).toString('hex');
  const server = await serve(command, { profile, password, folder, workspaceTrust });
  console.log(`\n  Address:   ${server.address}/\n  Password:  ${password}\n\nPress Ctrl+C to stop.`);
  await server.ended;
  throw new Error(`code-server stopped.\n${server.output()}`);
}

await main(async () => {
  const choice = editorChoice();
  const own = process.argv[2] && namedFolder(process.argv[2]);
  ensureDependencies();
  build();
  const launch = { vsix: packageVsix(), folder: own ?? exampleCopy(), workspaceTrust: own !== undefined };
  const settings = path.join(profile, 'data', 'User', 'settings.json');
  if (!fs.existsSync(settings)) writeFile(settings, JSON.stringify(firstSettings, null, 2));
  if (choice !== 'code-server') {
    try {
      return openOnDesktop(launch);
    } catch (error) {
      if (choice === 'desktop') throw error;
      say(`${error.message} Using code-server instead.`);
    }
  }
  await openInCodeServer(launch);
});
