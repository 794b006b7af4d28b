import { afterAll, beforeAll, beforeEach, describe, expect, it } from 'vitest';
import { startModelServer, type ModelServer } from '../support/modelServer';
import { useEditor } from './support/editor';

let server: ModelServer;
let other: ModelServer;
beforeAll(async () => {
  server = await startModelServer({ models: ['small', 'large'] });
  other = await startModelServer({ models: ['small'], window: 9000 });
});
afterAll(() => Promise.all([server.close(), other.close()]));

const editor = useEditor({ extensions: ['test/fixtures/modelProvider'], env: { OPENAI_API_KEY: 'from-env' } });
const NAMES = ['provider', 'baseUrl', 'model', 'contextWindow'];

const configure = (values) =>
  editor.configure(Object.fromEntries(NAMES.map((name) => [`hermesContext.${name}`, values[name]])));
const saved = () =>
  editor.evaluate(
    (vscode, names) => names.map((name) => vscode.workspace.getConfiguration('hermesContext').get(name)),
    NAMES,
  );
const offer = (...models: string[]) => editor.execute('modelProvider.offer', server.baseUrl, models);
const shownModel = () => editor.chat.getByRole('button', { name: /^Model: / }).innerText();

/** By typing, since the list is longer than the picker, which draws only the rows in view. */
async function chooseSource(name: string) {
  await editor.command('Hermes: Choose Model');
  await editor.quickInput.getByPlaceholder('Where should requests go?').fill(name);
  await editor.pick(name);
}

async function chooseServer(baseUrl: string, key: string) {
  await chooseSource('Another server');
  await editor.answer(baseUrl, "server's address");
  await editor.answer(key, 'The key for');
}

/** Sends a message in a new chat, and returns the text of the finished turn. */
async function send() {
  await editor.openChat();
  await editor.execute('hermesContext.newChat');
  await editor.chat.getByRole('article').waitFor({ state: 'detached' });
  await editor.composer.fill('Hello');
  await editor.composer.press('Enter');
  return editor.chat.locator('article:not([data-status=running])').innerText();
}

beforeEach(async () => {
  await editor.reset();
  // In this order: the editor may not announce that models are gone, and a change of settings lists them at once.
  await offer();
  await configure({});
  server.reset();
  other.reset();
});

describe('Choose Model', () => {
  it('refuses a bad address, and saves nothing when abandoned', async () => {
    await editor.command('Hermes: Choose Model');
    await expect.poll(() => editor.picks()).toEqual(expect.arrayContaining(['Hermes Agent', 'Ollama', 'Anthropic']));
    await editor.screenshot('choose-model');
    await editor.type('Another server');
    await editor.pick('Another server');
    await editor.answer('example.test', "server's address");
    await editor.quickInput.getByText('must start with http://').waitFor();
    await editor.answer(server.baseUrl);
    await editor.answer('unsaved-key', 'The key for');
    await expect.poll(() => editor.picks()).toContain('large');
    await editor.press('Escape');
    await editor.quickInput.waitFor({ state: 'hidden' });
    expect([await saved(), await editor.notifications()]).toEqual([['auto', '', '', 0], []]);
  });

  it('explains a dead server, takes another address, and does not ask for a window that the server tells', async () => {
    const dead = await startModelServer();
    await dead.close();
    await chooseServer(dead.baseUrl, 'key-of-the-dead');
    await editor.quickInput.getByPlaceholder(/refused the connection/).waitFor();
    await editor.screenshot('choose-model-dead-server');
    await editor.pick(/Change the address/);
    await editor.answer(other.baseUrl, "server's address");
    await editor.answer('', 'The key for');
    await editor.pick('small');
    await expect.poll(saved).toEqual(['openai', other.baseUrl, 'small', 0]);
    expect(other.lookups[0].headers.authorization).toBeUndefined();
  });

  it('sets up a server, whose key goes to that server alone', async () => {
    await chooseServer(server.baseUrl, 'own-key');
    await editor.pick('large');
    await editor.answer('32k', 'context window');
    await expect.poll(saved).toEqual(['openai', server.baseUrl, 'large', 32_000]);
    expect(await send()).toContain('OK');
    expect(server.requests).toMatchObject([{ body: { model: 'large' }, headers: { authorization: 'Bearer own-key' } }]);

    await editor.configure({ 'hermesContext.baseUrl': other.baseUrl });
    await send();
    expect(other.requests.map(({ headers }) => headers.authorization)).toEqual([undefined]);
  });

  it('sets up a server of the Messages API', async () => {
    await chooseSource('A Messages API server');
    await editor.answer(other.baseUrl.replace('/v1', ''), "server's address");
    await editor.answer('', 'The key for');
    await editor.pick('small');
    await expect.poll(saved).toEqual(['anthropic', other.baseUrl, 'small', 0]);
    expect(await send()).toContain('OK');
    expect(other.requests).toMatchObject([{ path: '/v1/messages' }]);
  });

  it("asks for an Azure resource's name before it goes on", async () => {
    await chooseSource('Azure OpenAI');
    await editor.quickInput.getByText(/server's address|Replace <resource>/).waitFor();
    await editor.press('Enter');
    await editor.quickInput.getByText('Replace <resource>').waitFor();
    await editor.screenshot('choose-model-azure');
    await editor.press('Escape');
    expect(await saved()).toEqual(['auto', '', '', 0]);
  });

  it("sets up one of the editor's models", async () => {
    await offer('first', 'second');
    await chooseSource('GitHub Copilot');
    await editor.pick('Fixture second');
    await expect.poll(saved).toEqual(['vscode', '', 'fixture/second', 0]);
    expect(await send()).toContain('OK');
    expect(server.requests[0].body.model).toBe('second');
  });
});

describe('the model in use', () => {
  it('is none by default, until the editor has one', async () => {
    await editor.openChat();
    await expect.poll(shownModel).toContain('No model');
    await offer('first');
    const afterTyping = () => editor.composer.press('a').then(shownModel);
    await expect.poll(afterTyping, { interval: 1000 }).toContain('Fixture first');
  });

  it('is not replaced by another when it is gone', async () => {
    await offer('first');
    await configure({ provider: 'vscode', model: 'fixture/gone' });
    expect(await send()).toMatch(/no model "fixture\/gone"/);
    expect(server.requests).toEqual([]);
  });

  it('shows its wait after a rate limit, which Stop ends', async () => {
    await configure({ provider: 'openai', baseUrl: server.baseUrl, model: 'small' });
    server.reply({ status: 429, message: 'Slow down', headers: { 'retry-after': '50' } });
    const turn = send();
    await editor.chat.getByText(/Retry 1 of 3 follows after 50 s/).waitFor();
    await editor.screenshot('rate-limit-wait');
    await editor.chat.getByRole('button', { name: /^Stop/ }).click();
    expect(await turn).not.toContain('Retry 1 of 3');
    expect(server.requests).toHaveLength(1);
  });

  it('says what is wrong with a bad address in the settings', async () => {
    await configure({ provider: 'openai', baseUrl: 'nonsense' });
    expect(await send()).toMatch(/must start with http.*Choose Model/);
  });

  it("follows the project's preference only among the provider's models", async () => {
    await configure({ provider: 'openai', baseUrl: server.baseUrl, model: 'small' });
    editor.write('.hermes.md', '---\nmodel: large\n---\nBe brief.\n');
    await send();
    editor.write('.hermes.md', '---\nmodel: elsewhere\n---\nBe brief.\n');
    expect(await send()).toMatch(/asks for the model "elsewhere"/);
    expect(server.requests.map(({ body }) => body.model)).toEqual(['large', 'small']);
  });
});
