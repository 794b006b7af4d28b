import { afterAll, beforeEach, describe, expect, it } from 'vitest';
import { hold, startModelServer } from '../support/modelServer';
import { useEditor } from './support/editor';

const server = await startModelServer({ models: ['scripted'], window: 8000 });
afterAll(() => server.close());

const editor = useEditor({
  git: true,
  files: {
    'AGENTS.md': 'Prices are whole cents.\n',
    'src/fares.ts': 'export const base = 250;\nexport function fare(km: number) {\n  return base + km * 90;\n}\n',
    'src/farewell.ts': 'export const bye = 1;\n',
    'notes/two words.md': 'Spaced out.\n',
    'notes/運賃.md': 'Fares.\n',
    'big.txt': 'A line that takes up room.\n'.repeat(2000),
    'scratch.txt': '',
  },
  home: { 'outside.md': 'From outside.\n' },
  settings: {
    'hermesContext.provider': 'openai',
    'hermesContext.baseUrl': server.baseUrl,
    'hermesContext.model': 'scripted',
  },
});

const button = (name) => editor.chat.getByRole('button', { name, exact: true });
const lastTurn = () => editor.chat.getByRole('article').last();
const ended = (status = 'done') =>
  lastTurn()
    .and(editor.chat.locator(`[data-status=${status}]`))
    .waitFor();
const draft = () => editor.composer.inputValue();
const options = () => editor.chat.getByRole('option');
const focused = (locator) => locator.and(editor.chat.locator(':focus')).waitFor();
const clipboard = () => editor.evaluate((vscode) => vscode.env.clipboard.readText());

async function send(text, ...reply) {
  if (reply.length > 0) server.reply(reply);
  await editor.composer.fill(text);
  await button('Send').click();
  await editor.chat.locator('.queue .arriving').waitFor({ state: 'detached' });
}

beforeEach(async () => {
  server.reset();
  await editor.reset();
  await editor.openChat();
  await editor.execute('hermesContext.newChat');
  await editor.chat.getByText('Ask about this project').waitFor();
  await editor.composer.fill('');
});

describe('the composer', () => {
  it('has the focus after Open Chat, breaks the line on Shift+Enter and sends on Enter', async () => {
    await editor.open('scratch.txt');
    await editor.openChat();
    await editor.chat.locator('textarea:focus').waitFor();
    await editor.type('one');
    await editor.press('Shift+Enter');
    await editor.type('two');
    await editor.press('Enter');
    await ended();
    expect(server.requests[0].body.messages.at(-1).content).toBe('one\ntwo');
  });

  it('picks a file by keyboard, and shows its chip with tokens', async () => {
    await editor.composer.pressSequentially('See @src/fare');
    await expect.poll(() => options().count()).toBe(2);
    const second = await options().nth(1).getAttribute('title');
    await editor.press('ArrowDown');
    await editor.press('Enter');
    await expect.poll(draft).toBe(`See ${second}`);
    const chips = editor.chat.getByRole('list', { name: 'Attachments to send' });
    await expect.poll(() => chips.innerText()).toMatch(/fare\w+\.ts\s+~\d+/);
    expect(server.requests).toEqual([]);
  });

  it('picks by mouse, quoting a name with a space', async () => {
    await editor.composer.pressSequentially('@two');
    await options().filter({ hasText: 'two words.md' }).click();
    await editor.press('Enter');
    await ended();
    expect(server.requests[0].text).toContain('Spaced out.');
  });

  it("neither picks nor sends on the Enter that confirms an input method's text", async () => {
    await editor.composer.pressSequentially('@fares');
    await options().first().waitFor();
    await editor.composer.dispatchEvent('keydown', { key: 'Enter', isComposing: true });
    await editor.press('Escape');
    await editor.composer.dispatchEvent('keydown', { key: 'Enter', keyCode: 229 });
    await editor.type(' end');
    await editor.press('Enter');
    await ended();
    expect(server.requests.map(({ body }) => body.messages.at(-1).content)).toEqual(['@fares end']);
  });

  it('completes text that an input method is composing, and picks only on the next Enter', async () => {
    const input = await editor.page.context().newCDPSession(editor.page);
    await editor.composer.pressSequentially('@');
    await input.send('Input.imeSetComposition', { text: '運賃', selectionStart: 2, selectionEnd: 2 });
    await expect.poll(() => options().allInnerTexts()).toEqual([expect.stringContaining('運賃.md')]);
    await input.send('Input.dispatchKeyEvent', { type: 'rawKeyDown', key: 'Enter', windowsVirtualKeyCode: 229 });
    await input.send('Input.insertText', { text: '運賃' });
    expect(await draft()).toBe('@運賃');
    await editor.press('Enter');
    await expect.poll(draft).toMatch(/^@(file:)?notes\/運賃\.md $/);
    expect(server.requests).toEqual([]);
  });

  it('completes a slash command by keyboard, and shows its output without asking the model', async () => {
    await editor.composer.pressSequentially('/hel');
    const commands = editor.chat.getByRole('listbox', { name: 'Commands' }).getByRole('group');
    await commands.getByRole('option', { name: /help/, selected: true }).waitFor();
    await editor.press('Tab');
    await expect.poll(draft).toMatch(/^\/help ?$/);
    await editor.press('Enter');
    const output = editor.chat.getByRole('region', { name: 'Output of /help' });
    await expect.poll(() => output.innerText()).toContain('/compact');
    await button('Dismiss').press('Enter');
    await output.waitFor({ state: 'detached' });
    await focused(editor.composer);
    expect(server.requests).toEqual([]);
  });

  it('says before sending that a large file is cut', async () => {
    await editor.composer.fill('@file:big.txt ');
    await editor.chat.getByText(/big\.txt was cut from/).waitFor();
    const used = Number(await editor.chat.getByRole('meter').getAttribute('aria-valuenow'));
    // Half of the window, with the rules and the tools.
    expect(used).toBeGreaterThan(4000);
    expect(used).toBeLessThan(5200);
  });

  it('attaches an outside file only after it is approved', async () => {
    await editor.composer.fill('@file:~/outside.md ');
    await editor.chat.getByText('needs approval').waitFor();
    await button('Approve').click();
    await editor.dialog('Approve');
    await editor.chat.getByText('needs approval').waitFor({ state: 'detached' });
    await button('Send').click();
    await ended();
    expect(server.requests[0].text).toContain('From outside.');
  });
});

describe('a turn', () => {
  it('sends what Preview showed, and What was sent shows the same', async () => {
    const shownText = async () => {
      await button('Expand all').click();
      await editor.chat.locator('dialog pre').first().waitFor();
      const parts = await editor.chat.locator('dialog pre').allTextContents();
      await button('Close').click();
      const [tools, ...rest] = parts;
      return { tools: JSON.parse(tools), text: rest.join('\n\n') };
    };
    await editor.composer.fill('Explain @src/fares.ts please');
    await button('Preview').click();
    const previewed = await shownText();
    await button('Send').click();
    await ended();
    await button('What was sent').click();
    const { tools, messages } = server.requests[0].body;
    const received = {
      tools: tools.map((tool) => tool.function),
      text: messages.map(({ content }) => content).join('\n\n'),
    };
    expect(received.text).toMatch(/whole cents[^]*km \* 90/);
    expect([previewed, await shownText()]).toEqual([received, received]);
  });

  it('streams, folds its reasoning, and keeps the partial reply on Stop', async () => {
    await send('Hi', { reasoning: 'Private thought' }, 'First **half**', hold(), 'never');
    await lastTurn().locator('strong').waitFor();
    await button('Stop').click();
    await ended('stopped');
    await expect.poll(() => server.requests[0].closed).toBe(true);
    expect(await lastTurn().locator('.reply').innerText()).toMatch(/^Reasoning\s+First half$/);
    await lastTurn().getByText('Reasoning').click();
    await lastTurn().getByText('Private thought').waitFor();
  });

  it('keeps the message when the stream breaks, and Retry sends it once more', async () => {
    await send('My question', 'Half', { break: 'reset' });
    await editor.chat.getByRole('alert').waitFor();
    expect(await lastTurn().innerText()).toMatch(/My question[^]*Half/);
    await button('Retry').click();
    await ended();
    expect(await editor.chat.locator('.reply').allInnerTexts()).toEqual(['OK']);
    expect(server.requests[1].body.messages).toEqual(server.requests[0].body.messages);
  });

  it("logs a failure without the request's text, even where the server quotes it", async () => {
    server.reply({ status: 400, message: 'Cannot read "Prices are whole cents"' });
    await send('Private question');
    await editor.chat.getByRole('alert').getByText('Prices are whole cents').waitFor();
    await expect.poll(() => editor.logs()).toMatch(/A turn: .* rejected the request \(HTTP 400\)/);
    expect(editor.logs()).not.toMatch(/whole cents|Private question/);
  });

  it('highlights, copies and inserts code, and opens a cited line', async () => {
    await editor.open('scratch.txt');
    await send('Code', 'See `src/farewell.ts:1` (and src/fares.ts:3).\n\n```ts\nconst a = "<b>";\n```');
    await ended();
    expect(await lastTurn().locator('.hljs-keyword').innerText()).toBe('const');
    await button('Insert code').click();
    await expect.poll(() => editor.text('scratch.txt')).toBe('const a = "<b>";');
    await button('Copy code').click();
    await expect.poll(clipboard).toBe('const a = "<b>";');
    expect(await lastTurn().getByRole('link').allInnerTexts()).toEqual(['src/farewell.ts:1', 'src/fares.ts:3']);
    await lastTurn().getByRole('link').last().press('Enter');
    const cursorLine = () =>
      editor.evaluate(({ window: { activeTextEditor: e } }) => e?.document.lineAt(e.selection.start.line).text);
    await expect.poll(cursorLine).toContain('km * 90');
  });

  it('shows HTML, command links and images as inert text', async () => {
    const image = `${server.baseUrl}/pixel.png`;
    const html = `<img src="${image}" onerror="document.title='x'"><script>document.title='x'</script>`;
    await send(
      html,
      `${html}\n\n[Run](command:hermesContext.newChat) ![chart](${image})\n\n\`\`\`html\n${html}\n\`\`\``,
    );
    await ended();
    expect(await lastTurn().locator('img, script, [href], [src]').count()).toBe(0);
    expect(await lastTurn().getByRole('link', { name: 'Run' }).count()).toBe(0);
    expect(await lastTurn().locator('.reply').innerText()).toMatch(/^<img src=[^]*Run \[image: chart\]/);
    await lastTurn().locator('.hljs-tag').first().waitFor();
    await lastTurn()
      .locator('.reply p')
      .last()
      .click({ position: { x: 5, y: 8 } });
    await send('Still here?');
    await expect.poll(() => editor.chat.locator('[data-status=done]').count()).toBe(2);
    expect(await editor.chat.locator('title').textContent()).toBe('Hermes Chat');
    expect(server.lookups.filter(({ path }) => path.includes('pixel'))).toEqual([]);
  });

  it('is edited and sent again by keyboard, with the picker, and the old version is one key away', async () => {
    await send('First try', 'Old answer');
    await ended();
    await button('Edit message').press('Enter');
    const field = editor.chat.getByLabel('Edited message');
    await focused(field);
    await editor.type(' @farewell');
    await options().filter({ hasText: 'farewell.ts' }).waitFor();
    await editor.press('Enter');
    await expect.poll(() => field.inputValue()).toContain('src/farewell.ts');
    await editor.press('Enter');
    await expect.poll(() => editor.chat.locator('[data-status=done] .reply').allInnerTexts()).toEqual(['OK']);
    expect(server.requests[1].text).toMatch(/First try @[^]*bye = 1/);
    await focused(button('Edit message'));
    await button('Previous version').press('Enter');
    await editor.chat.getByText('Old answer').waitFor();
    await focused(button('Previous version'));
  });

  it('keeps long reasoning in view from its start when it is unfolded', async () => {
    await send('Think', { reasoning: 'A thought.\n\n'.repeat(80) }, 'Done');
    await ended();
    await lastTurn().getByText('Reasoning').press('Enter');
    await lastTurn().getByText('A thought.').last().waitFor();
    await button('Scroll to the end').waitFor();
    expect(await editor.chat.getByRole('log').evaluate((e) => e.scrollTop)).toBe(0);
  });

  it('follows the reply until the reader scrolls up', async () => {
    const pause = hold();
    const log = editor.chat.getByRole('log');
    const gap = () => log.evaluate((e) => e.scrollHeight - e.scrollTop - e.clientHeight);
    await send('Long', `${'Paragraph.\n\n'.repeat(80)}Middle.\n\n`, pause, 'More.\n\n'.repeat(40));
    await log.getByText('Middle.').waitFor();
    await expect.poll(gap).toBeLessThan(8);
    await log.evaluate((e) => e.scrollTo({ top: 100 }));
    pause.release();
    await ended();
    expect(await log.evaluate((e) => e.scrollTop)).toBe(100);
    await button('Scroll to the end').click();
    await expect.poll(gap).toBeLessThan(8);
  });
});

describe('the history', () => {
  it('is filtered, renamed and reopened by keyboard alone', async () => {
    await send('Zones explained', 'Three rings');
    await ended();
    await editor.execute('hermesContext.newChat');
    await editor.execute('hermesContext.showHistory');
    await focused(editor.chat.getByRole('searchbox'));
    await editor.type('zones');
    const rows = editor.chat.getByRole('list', { name: 'Conversations' }).getByRole('listitem');
    await expect.poll(() => rows.count()).toBe(1);
    for (const [title, key] of [
      ['Discarded', 'Escape'],
      ['Zones <b>map</b>', 'Enter'],
    ]) {
      await editor.press('ArrowDown');
      await editor.press('F2');
      await focused(editor.chat.getByLabel('Title', { exact: true }));
      await editor.type(title);
      await editor.press(key);
      await focused(button(key === 'Enter' ? title : 'Zones explained'));
    }
    await editor.press('Enter');
    await editor.chat.getByText('Three rings').waitFor();
    expect(await editor.chat.getByRole('dialog').count()).toBe(0);
  });
});

describe('with no model', () => {
  const configured = { 'hermesContext.provider': 'openai', 'hermesContext.model': 'scripted' };
  afterAll(() => editor.configure(configured));

  it('Enter previews the request, which can be copied, and keeps the message', async () => {
    await editor.configure({ 'hermesContext.provider': undefined, 'hermesContext.model': undefined });
    await button('Choose Model').waitFor();
    await editor.composer.fill('Explain @src/fares.ts please');
    await editor.press('Enter');
    await button('Copy request').click();
    await expect.poll(clipboard).toMatch(/whole cents[^]*Explain @src\/fares\.ts please[^]*km \* 90/);
    await editor.press('Escape');
    await editor.chat.getByRole('dialog').waitFor({ state: 'detached' });
    expect(await draft()).toBe('Explain @src/fares.ts please');
  });
});
