import fs from 'node:fs';
import { createRequire } from 'node:module';
import path from 'node:path';
import { pathToFileURL } from 'node:url';

// The runner puts this bundle in dist/, beside the shipped panel.
const dist = __dirname;

// The real page takes these from the editor. They decide how much there is to lay out.
const EDITOR_STYLE =
  '--vscode-font-size: 13px; --vscode-font-family: sans-serif; --vscode-editor-font-family: monospace';
const PAGE = `<!DOCTYPE html>
<html style="${EDITOR_STYLE}">
  <link rel="stylesheet" href="webview.css">
  <body>
    <script>acquireVsCodeApi = () => ({ postMessage() {}, getState() {}, setState() {} })</script>
    <script src="webview.js"></script>
  </body>
</html>`;

export async function launchChromium() {
  const { ensureChromium } = await import(pathToFileURL(path.join(dist, '../scripts/lib/chromium.mjs')).href);
  const { chromium } = createRequire(__filename)('playwright-core');
  return chromium.launch({ executablePath: await ensureChromium(), args: ['--disable-gpu'] });
}

/** The shipped panel in a fresh page of a side bar's size, with no host: the caller posts the updates. */
export async function openPanel(browser) {
  const page = await browser.newPage({ viewport: { width: 400, height: 800 } });
  const file = path.join(dist, 'panel.bench.html');
  fs.writeFileSync(file, PAGE);
  await page.goto(pathToFileURL(file).href).finally(() => fs.rmSync(file));
  await page.evaluate(() => document.fonts.ready);
  return page;
}
