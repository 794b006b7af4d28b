import fs from 'node:fs';
import { afterAll, beforeEach, expect, it } from 'vitest';
import { hold, startModelServer } from '../support/modelServer';
import { chatIn, settingsFor } from './support/chat';
import { useEditor } from './support/editor';

const server = await startModelServer({ window: 32_000 });
afterAll(() => server.close());

const names = ['accounts', 'billing', 'checkout', 'delivery', 'exports', 'fares', 'gateway'];
const editor = useEditor({
  files: {
    ...Object.fromEntries(names.map((name) => [`src/${name}_service.py`, `${name} = 1\n`])),
    'app/core/signals.py': 'line\n'.repeat(9),
    'lib/json/__init__.py': 'line\n'.repeat(12),
    'vendored/json/__init__.py': 'line\n'.repeat(12),
  },
  home: { '.hermes/SOUL.md': 'Be brief.\n' },
  settings: { ...settingsFor(server), 'hermesContext.theory': 'off' },
});

const { turns, button, ended, enter, startAfresh } = chatIn(editor);
const draft = () => editor.composer.inputValue();
const list = (name) => editor.chat.getByRole('list', { name, exact: true });
const cursor = () =>
  editor.evaluate(({ window: { activeTextEditor: shown }, workspace }) =>
    shown ? `${workspace.asRelativePath(shown.document.uri)}:${shown.selection.start.line + 1}` : '',
  );

beforeEach(async () => {
  server.reset();
  await startAfresh();
  await editor.composer.fill('');
});

it('a double click on Send sends once, and stops nothing', async () => {
  const pause = hold();
  server.reply(['Half', pause, ' and the rest']);
  await editor.composer.fill('Hello');
  await button('Send').hover();
  const { mouse } = editor.page;
  await mouse.down();
  await mouse.up();
  await editor.chat.getByText('Half').first().waitFor();
  await mouse.down({ clickCount: 2 });
  await mouse.up({ clickCount: 2 });
  // The host takes intents in order, so a Stop would have come before this.
  await editor.composer.fill('@app/core/signals.py ');
  await list('Attachments to send').waitFor();
  pause.release();
  await button('Stop').waitFor({ state: 'detached' });
  expect(await turns().getAttribute('data-status')).toBe('done');
});

it('a double click on Retry retries once', async () => {
  await enter('Hello');
  await ended(1);
  await button('Retry').dblclick();
  await editor.chat.getByRole('group', { name: 'Version 2 of 2' }).waitFor();
  await enter('/help');
  expect(server.requests).toHaveLength(2);
});

/** Types while the extension host is stuck. A line end is Enter. */
async function typeAtStuckHost(text, meanwhile) {
  const [stuck, released] = ['stuck', 'released'].map((name) => `${editor.home}/${name}-${crypto.randomUUID()}`);
  const done = editor.evaluate(
    (_, stuck, released) => {
      const { writeFileSync, existsSync } = process.getBuiltinModule('node:fs');
      writeFileSync(stuck, '');
      while (!existsSync(released)) Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 20);
    },
    stuck,
    released,
  );
  try {
    await expect.poll(() => fs.existsSync(stuck)).toBe(true);
    await editor.page.keyboard.type(text);
    await meanwhile?.();
  } finally {
    fs.writeFileSync(released, '');
    await done;
  }
}

it('a slow host joins no messages, and Enter turns no mere word into a file', async () => {
  await editor.composer.focus();
  await typeAtStuckHost('first\nok\n', async () => {
    expect(await draft()).toBe('');
    await expect.poll(() => list('Queued messages').innerText()).toMatch(/first\s+Sending\s+ok/);
  });
  await ended(2);
  await editor.composer.pressSequentially('ping @sign');
  await editor.chat.getByRole('option', { name: /signals/, selected: true }).waitFor();
  await typeAtStuckHost('s\nsee @x\n');
  await ended(4);
  await editor.composer.pressSequentially('See @sign');
  await editor.chat.getByRole('option', { name: /signals/, selected: true }).waitFor();
  const looking = editor.chat.getByText('Looking for matches…');
  await typeAtStuckHost('a\nand @signals.py:2-4 \n', () => looking.waitFor());
  await looking.waitFor({ state: 'detached' });
  await ended(5);
  expect(await turns().locator('.question').allTextContents()).toEqual([
    'first',
    'ok',
    'ping @signs',
    'see @x',
    'See @file:app/core/signals.py and @signals.py:2-4 ',
  ]);
  await enter('And @signals.py:2-4 @fares_service.py ');
  await ended(6);
  expect(await turns().last().locator('.chip .name').allInnerTexts()).toEqual(['signals.py:2-4', 'fares_service.py']);
  await editor.screenshot('panel-bare-names');
});

it('History tells chats of one title apart', async () => {
  for (const reply of ['In the gateway.', 'In billing, since March.']) {
    server.reply([reply]);
    await enter('/new');
    await enter('Where are fares rounded?');
    await ended(1);
  }
  await editor.execute('hermesContext.showHistory');
  const rows = list('Conversations').getByRole('listitem').filter({ hasText: 'fares rounded' });
  await expect
    .poll(() => rows.locator('.latest').allInnerTexts())
    .toEqual(['In billing, since March.', 'In the gateway.']);
  await editor.screenshot('panel-history');
  await editor.press('Escape');
});

it('a project with only a personal file is offered a .hermes.md', async () => {
  await enter('/project');
  await editor.contextPage.getByText('SOUL.md').first().waitFor();
  await editor.contextPage.getByRole('button', { name: 'Create .hermes.md' }).waitFor();
  await editor.screenshot('context-page-empty');
});

it('Edit closes when a failed turn is resent unchanged', async () => {
  server.reply({ status: 400, message: 'No' }, ['Now it works']);
  await enter('Hello');
  await ended(1, 'failed');
  await turns().hover();
  await button('Edit message').click();
  await editor.press('Enter');
  await ended(1);
  expect(await editor.chat.getByLabel('Edited message').count()).toBe(0);
});

it('a cited file opens from a subfolder, and one with underscores is one link', async () => {
  server.reply(['See signals.py:8 and json/__init__.py:12, which is __bold__.']);
  await enter('Where?');
  await ended(1);
  expect(await turns().getByRole('link').allInnerTexts()).toEqual(['signals.py:8', 'json/__init__.py:12']);
  await turns().getByRole('link').first().click();
  await expect.poll(cursor).toBe('app/core/signals.py:8');
  await turns().getByRole('link').last().click();
  expect(await editor.picks()).toEqual(['lib/json/__init__.py', 'vendored/json/__init__.py']);
  await editor.screenshotInEachTheme('panel-citation');
  await editor.pick('vendored');
  await expect.poll(cursor).toBe('vendored/json/__init__.py:12');
});

it('a reload straight after sending and typing brings back the chat, and only what was typed', async () => {
  const reload = async () => {
    await editor.restarting(() => editor.page.reload());
    await editor.openChat();
    await editor.chat.getByRole('meter').waitFor();
  };
  await enter('Sent already');
  await turns().waitFor();
  await reload();
  expect([await turns().count(), await draft()]).toEqual([1, '']);
  await editor.composer.pressSequentially('Last words on @sig');
  await editor.chat.getByRole('listbox').waitFor();
  await editor.press('Escape');
  await turns().hover();
  await button('Edit message').click();
  const edited = editor.chat.getByLabel('Edited message');
  await edited.fill('See @sig');
  await turns().getByRole('listbox').waitFor();
  await reload();
  expect([await draft(), await edited.inputValue()]).toEqual(['Last words on @sig', 'See @sig']);
  await edited.fill('/help ');
  await button('Resend').click();
  await edited.waitFor({ state: 'detached' });
  expect(await turns().locator('.question').innerText()).toBe('Sent already');
});

it('a message waits in the queue, and leaving the reply asks first', async () => {
  const pause = hold();
  server.reply(['Half', pause, ' and the rest'], ['Second reply']);
  await enter('First');
  await editor.chat.getByText('Half').first().waitFor();
  for (const text of ['Then cap the backoff at five minutes, and rename the helper', 'Never mind']) {
    await editor.composer.fill(text);
    await editor.composer.press('Enter');
    await expect.poll(draft).toBe('');
  }
  await editor.composer.fill('Typing');
  await editor.screenshotInEachTheme('panel-queue');
  await button('Take back').last().click();
  await expect.poll(draft).toBe('Never mind\n\nTyping');
  const leaving = editor.execute('hermesContext.newChat');
  await editor.page.getByText('Stop the reply and leave').waitFor();
  await editor.screenshotInEachTheme('panel-leaving');
  await editor.dialog('Cancel');
  await leaving;
  pause.release();
  await ended(2);
  expect(server.requests[1].text).toMatch(/Half and the rest[^]*rename the helper$/);
});

it('many pins fold, in the box and in a turn', async () => {
  await enter('/add src/*.py');
  await button('4 more pins').waitFor();
  await enter('See @app/core/signals.py ');
  await ended(1);
  expect(await list('Attachments').getByRole('listitem').count()).toBe(2);
  await editor.screenshotInEachTheme('panel-pins-folded');
  await button('4 more pins').click();
  await list('Attachments')
    .getByRole('button', { name: /^7 pinned/ })
    .click();
  expect(await list('Pins').getByRole('listitem').count()).toBe(7);
  expect(await list('Attachments').getByRole('listitem').count()).toBe(9);
  await editor.screenshotInEachTheme('panel-pins-open');
  await enter('/drop');
});

it('an image is pasted, and files are dropped from outside and from a tab', async () => {
  await editor.page.context().grantPermissions(['clipboard-read', 'clipboard-write']);
  await editor.composer.click();
  await editor.composer.evaluate(async () => {
    const canvas = new OffscreenCanvas(40, 30);
    canvas.getContext('2d').fillRect(0, 0, 20, 20);
    await navigator.clipboard.write([new ClipboardItem({ 'image/png': await canvas.convertToBlob() })]);
  });
  await editor.press('ControlOrMeta+V');
  await expect.poll(draft).toMatch(/^@pasted:\w+\/image\.png $/);

  const dataTransfer = await editor.composer.evaluateHandle(() => {
    const data = new DataTransfer();
    data.items.add(new File(['It crashed.\n'], 'crash.log'));
    return data;
  });
  await editor.composer.dispatchEvent('dragover', { dataTransfer });
  await list('Attachments to send').getByText('image.png').waitFor();
  await editor.screenshotInEachTheme('panel-dragging');
  await editor.composer.dispatchEvent('drop', { dataTransfer });
  await expect.poll(draft).toMatch(/crash\.log $/);

  await editor.open('app/core/signals.py');
  const { mouse, keyboard } = editor.page;
  await editor.page.getByRole('tab', { name: 'signals.py' }).hover();
  const { x, y } = await editor.composer.boundingBox();
  await mouse.down();
  await mouse.move(x + 500, y, { steps: 5 });
  await keyboard.down('Shift');
  await mouse.move(x + 40, y + 10, { steps: 10 });
  await mouse.move(x + 45, y + 12, { steps: 5 });
  await editor.chat.locator('.drop-target').waitFor();
  await mouse.up();
  await keyboard.up('Shift');
  await expect.poll(draft).toMatch(/@file:app\/core\/signals\.py $/);
  await button('Send').click();
  await ended(1);
  await editor.screenshotInEachTheme('panel-pasted');
  expect(server.requests[0].text).toContain('It crashed.');
  expect(JSON.stringify(server.requests[0].body)).toContain('data:image/png;base64,');
});
