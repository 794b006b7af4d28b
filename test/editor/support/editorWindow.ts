import fs from 'node:fs';
import path from 'node:path';
import { inject } from 'vitest';
import type * as api from 'vscode';
import { root, writeFile } from '../../../scripts/lib/run.mjs';
import { scratchGit } from '../../../scripts/lib/scratchRepository.mjs';
import { launchInBrowser } from './browser';
import { launchDesktop } from './desktop';
import { Driver } from './driver';
import { createSandbox, type EditorOptions } from './sandbox';
import { until, Workbench } from './workbench';

const themes = {
  dark: ['Dark Modern', 'vs-dark'],
  light: ['Light Modern', 'vs'],
  highContrast: ['Default High Contrast', 'hc-black'],
  highContrastLight: ['Default High Contrast Light', 'hc-light'],
};

const resultFile = (name: string) => path.join(root, 'test-results', name.replace(/[^\w.-]+/g, '-').slice(-150));

/** One window's life, its files, and the way into its extension host. */
export class EditorWindow extends Workbench {
  /** The project's folder. Helpers take paths that are relative to it, or absolute. */
  root!: string;
  home!: string;
  private profile?: string;
  private driver!: Driver;
  private closeWindow?: () => Promise<unknown>;

  async start(options: EditorOptions) {
    const installation = inject('installation');
    const sandbox = createSandbox(installation, options);
    ({ project: this.root, home: this.home, profile: this.profile } = sandbox);
    this.driver = new Driver(sandbox.driverFile);
    ({ page: this.page, close: this.closeWindow } = installation.desktop
      ? await launchDesktop(installation.desktop, sandbox)
      : await launchInBrowser(installation, sandbox));
    this.page.setDefaultTimeout(30_000);
    await this.ready();
  }

  async close() {
    await this.closeWindow?.();
    this.closeWindow = undefined;
  }

  private async ready() {
    await this.driver.connected();
    await this.evaluate(async (vscode) => {
      const extension = vscode.extensions.getExtension('hermes-context.hermes-context');
      if (!extension) throw new Error('The packaged extension is not installed, or is disabled.');
      await extension.activate();
    });
  }

  /**
   * Runs a function in the extension host. It travels as source, so it sees only `vscode`, `require` and its
   * arguments. Arguments and result travel as JSON.
   */
  evaluate<Args extends unknown[], T>(
    run: (vscode: typeof api, ...args: Args) => T,
    ...args: Args
  ): Promise<Awaited<T>> {
    return this.driver.call(run.toString(), args);
  }

  /** Runs a command by its id and waits for its result. Use `command` for one that asks the user something. */
  execute(id: string, ...args: unknown[]) {
    return this.evaluate((vscode, id, args) => vscode.commands.executeCommand(id, ...args), id, args);
  }

  /** Picks a command in the palette by its whole title, such as "Hermes: Open Chat". */
  async command(title: string) {
    const label = this.quickInput.locator('.label-name').getByText(title, { exact: true }).first();
    // A view that is still loading can take the focus, which closes the palette.
    await until(async () => {
      await this.execute('workbench.action.quickOpen', `>${title}`);
      await label.waitFor({ timeout: 5000 });
      return true;
    });
    await label.click();
  }

  /** Waits for the new extension host after an action that restarts it, such as trusting the workspace. */
  async restarting(action: () => Promise<unknown>) {
    const before = await this.evaluate(() => process.pid);
    await action();
    await until(async () => (await this.evaluate(() => process.pid)) !== before, 120_000);
    await this.ready();
  }

  reload() {
    return this.restarting(() => this.command('Developer: Reload Window'));
  }

  /** Changes user settings. `undefined` resets one. */
  async configure(settings: Record<string, unknown>) {
    for (const [key, value] of Object.entries(settings))
      await this.evaluate((vscode, { key, value }) => vscode.workspace.getConfiguration().update(key, value, true), {
        key,
        value,
      });
  }

  async theme(kind: keyof typeof themes) {
    const [name, className] = themes[kind];
    await this.configure({ 'workbench.colorTheme': name });
    await this.page.locator(`.monaco-workbench.${className}`).waitFor();
  }

  /** Shows the chat panel, waits for its composer, and returns its document. */
  async openChat() {
    await this.execute('hermesContext.openChat');
    await this.composer.waitFor({ timeout: 60_000 });
    return this.chat;
  }

  path(file: string) {
    return path.resolve(this.root, file);
  }

  write(file: string, content: string | Uint8Array) {
    writeFile(this.path(file), content);
  }

  read(file: string) {
    return fs.readFileSync(this.path(file), 'utf8');
  }

  remove(file: string) {
    fs.rmSync(this.path(file), { recursive: true });
  }

  git(...args: string[]): string {
    return scratchGit(this.root, ...args);
  }

  /** Writes test-results/NAME.png and returns its path. */
  async screenshot(name: string) {
    const file = resultFile(`${name}.png`);
    await this.page.screenshot({ path: file, animations: 'disabled' });
    return file;
  }

  /** Writes NAME-dark.png. A change of theme is slow, so the others are taken only when someone means to look. */
  async screenshotInEachTheme(name: string) {
    if (!process.env.HERMES_THEMES) return void (await this.screenshot(`${name}-dark`));
    for (const [theme, kind] of Object.entries({ light: 'light', highContrast: 'high-contrast', dark: 'dark' })) {
      await this.theme(theme as keyof typeof themes);
      // A webview follows a moment later.
      const views = this.page
        .frames()
        .map((frame) => frame.locator(`body[data-vscode-theme-kind]:not(.vscode-${kind})`));
      await Promise.all(views.map((stale) => stale.waitFor({ state: 'detached' })));
      await this.screenshot(`${name}-${theme}`);
    }
  }

  /** The extension host's log and our output channel. */
  logs() {
    const folder = path.join(this.profile ?? '', 'data', 'logs');
    if (!this.profile || !fs.existsSync(folder)) return '';
    return fs
      .readdirSync(folder, { recursive: true, encoding: 'utf8' })
      .filter((file) => /(exthost|Hermes)\.log$/.test(file))
      .map((file) => `== ${file}\n${fs.readFileSync(path.join(folder, file), 'utf8')}`)
      .join('\n');
  }

  async saveEvidence(name: string) {
    writeFile(resultFile(`${name}.log`), this.logs());
    // The window may be what failed.
    const picture = await this.screenshot(name).catch(() => 'no screenshot');
    console.error(`See ${resultFile(`${name}.log`)} and ${picture}`);
  }
}
