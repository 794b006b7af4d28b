import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import { vsixPath } from '../../../scripts/lib/build.mjs';
import { ensureChromium } from '../../../scripts/lib/chromium.mjs';
import { installInCodeServer } from '../../../scripts/lib/codeServer.mjs';
import { editorChoice } from '../../../scripts/lib/editorChoice.mjs';
import { ensureCodeServer } from '../../../scripts/lib/installCodeServer.mjs';
import { say } from '../../../scripts/lib/run.mjs';
import { prepareDesktop } from './desktop';

async function prepareEditor(profile: string, vsix: string) {
  const choice = editorChoice();
  if (choice !== 'code-server') {
    try {
      return { desktop: await prepareDesktop(profile, vsix) };
    } catch (error) {
      if (choice === 'desktop') throw error;
      say(`Using code-server, because desktop VS Code did not start: ${String(error).split('\n')[0]}`);
    }
  }
  const codeServer = await ensureCodeServer();
  installInCodeServer(codeServer, profile, vsix);
  return { codeServer, chromium: await ensureChromium() };
}

/** Finds an editor and has it install the .vsix, once for the run. Each window gets a copy of what it installed. */
export default async function setup({ provide }) {
  const vsix = vsixPath();
  if (!fs.existsSync(vsix)) throw new Error(`${vsix} is missing. Run the editor tests with npm run test:editor.`);
  const scratch = fs.realpathSync.native(fs.mkdtempSync(path.join(os.tmpdir(), 'hermes-')));
  const remove = () => fs.rmSync(scratch, { recursive: true, force: true, maxRetries: 5 });
  process.once('exit', remove);
  provide('installation', { ...(await prepareEditor(scratch, vsix)), scratch });
  return remove;
}
