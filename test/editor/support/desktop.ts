import path from 'node:path';
import { downloadAndUnzipVSCode, resolveCliPathFromVSCodeExecutablePath } from '@vscode/test-electron';
import { _electron } from 'playwright-core';
import { toolsFolder } from '../../../scripts/lib/cache.mjs';
import { editorEnvironment, profileArguments } from '../../../scripts/lib/codeServer.mjs';
import { hasDisplay, installInDesktop } from '../../../scripts/lib/desktop.mjs';
import { say } from '../../../scripts/lib/run.mjs';

/** The same workbench as the pinned code-server's, so that one set of selectors serves both. */
const version = '1.114.0';

export async function launchDesktop(executablePath: string, { profile, env, target, restricted, viewport }) {
  const flags = ['--no-sandbox', '--disable-updates', '--skip-welcome', '--use-inmemory-secretstorage'];
  if (!restricted) flags.push('--disable-workspace-trust');
  const app = await _electron.launch({
    executablePath,
    args: [...flags, ...profileArguments(profile), target ?? '--new-window'],
    env: editorEnvironment(env),
  });
  try {
    const page = await app.firstWindow();
    await page.setViewportSize(viewport);
    await page.locator('.monaco-workbench').waitFor();
    return { page, close: () => app.close() };
  } catch (error) {
    await app.close();
    throw error;
  }
}

/** Downloads VS Code, proves that it can be driven here, and installs the extension. */
export async function prepareDesktop(profile: string, vsix: string) {
  if (!hasDisplay()) throw new Error('there is no display');
  say(`Getting VS Code ${version} into ${toolsFolder}`);
  const executable = await downloadAndUnzipVSCode({ version, cachePath: path.join(toolsFolder, 'vscode') });
  const viewport = { width: 800, height: 600 };
  const trial = await launchDesktop(executable, { profile, env: process.env, viewport });
  await trial.close();
  installInDesktop(resolveCliPathFromVSCodeExecutablePath(executable), profile, vsix);
  return executable;
}
