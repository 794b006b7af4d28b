import fs from 'node:fs';
import path from 'node:path';
import { expect, it } from 'vitest';
import { until, useEditor } from '../editor/support/editor';

const { HERMES_BENCH_REPOSITORY: folder, HERMES_BENCH_SCRATCH: scratch } = process.env;
const cache = path.join(scratch, 'cache');
const editor = useEditor({ folder, env: { XDG_CACHE_HOME: cache } });

/** Runs in the extension host. Linux also tells how long the thread ran, which other load does not inflate. */
function watchHost() {
  const fs = process.getBuiltinModule('node:fs');
  const clock = '/proc/thread-self/schedstat';
  const hasClock = fs.existsSync(clock);
  const now = () => [performance.now(), hasClock ? parseInt(fs.readFileSync(clock, 'utf8')) / 1e6 : 0];
  const worst = (globalThis.worstStall = { stall: 0, busy: 0 });
  let last = now();
  clearInterval(globalThis.stallTimer);
  globalThis.stallTimer = setInterval(() => {
    const next = now();
    worst.stall = Math.max(worst.stall, next[0] - last[0]);
    worst.busy = Math.max(worst.busy, next[1] - last[1]);
    last = next;
  }, 4);
}

/** Types into a document that is never saved. */
async function typeUntil(isDone) {
  await editor.evaluate(watchHost);
  await editor.page.evaluate(() => (window.keyTimes = []));
  for (let at = 0; !isDone(at); at++) {
    await editor.page.keyboard.press(at % 30 === 29 ? 'Enter' : `${at % 10}`);
    await editor.page.waitForTimeout(120);
  }
  const keys = await editor.page.evaluate(() => window.keyTimes);
  return { ...(await editor.evaluate(() => globalThis.worstStall)), keys };
}

it('types while the project is indexed', { timeout: 900_000 }, async () => {
  // The map is Markdown. The editor's own extension for that stalls the host as it loads, whoever opens such a file.
  await editor.evaluate(watchHost);
  const notes = path.join(scratch, 'notes.md');
  fs.writeFileSync(notes, '# Notes\n\nText\n');
  await editor.open(notes);
  await until(async () => {
    const symbols = await editor.evaluate((vscode) =>
      vscode.commands.executeCommand(
        'vscode.executeDocumentSymbolProvider',
        vscode.window.activeTextEditor.document.uri,
      ),
    );
    return symbols?.length > 0;
  });
  const markdown = await editor.evaluate(() => globalThis.worstStall.stall);
  await editor.execute('workbench.action.files.newUntitledFile');
  await editor.page.evaluate(() => {
    const time = ({ timeStamp }) => requestAnimationFrame(() => window.keyTimes?.push(performance.now() - timeStamp));
    addEventListener('keydown', time, true);
  });
  await typeUntil((count) => count === 20);
  const idle = await typeUntil((count) => count === 40);

  // The map takes the focus when it opens, so it is handed back.
  await editor.evaluate((vscode) => {
    const { document } = vscode.window.activeTextEditor;
    const shown = vscode.commands.executeCommand('hermesContext.showRepositoryMap', 'the cache key of a query');
    void shown.then(() => vscode.window.showTextDocument(document));
  });
  // The cache is written when the index is complete.
  const inStatusBar = editor.page.locator('.statusbar', { hasText: /Hermes is indexing.*parsing/ });
  const [indexing] = await Promise.all([
    typeUntil(() => fs.existsSync(path.join(cache, 'hermes-context'))),
    inStatusBar.waitFor({ timeout: 300_000 }),
  ]);
  expect(indexing.keys.length).toBeGreaterThan(10);
  fs.writeFileSync(path.join(scratch, 'figures.json'), JSON.stringify({ markdown, Idle: idle, Indexing: indexing }));
});
