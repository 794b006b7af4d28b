import { expect, it } from 'vitest';
import { labelOfPin, pinsNamedBy, whyNotPinnable, withPins } from '../../../src/core/request/pins';
import { png, scriptedChat, textOfRequest } from './scriptedChat';

const files = { 'api/AGENTS.md': 'Version the API.', 'api/a.ts': 'let old;\n', 'b c.md': 'B\n', '.env': 'A=1' };

it.each([
  ['api/a.ts @api/a.ts:1 api', ['@file:api/a.ts', '@file:api/a.ts:1', '@folder:api']],
  ['b c.md', ['@file:"b c.md"']],
  ['"b c.md" @diff @git:3', ['@file:"b c.md"', '@diff', '@git:3']],
  ['api\\a.ts ./api/a.ts', ['@file:api/a.ts']],
])('/add %s pins %j', async (argument, labels) => {
  const { host } = scriptedChat(files);
  expect(withPins([], await pinsNamedBy(argument, host, false)).map((pin) => labelOfPin(pin, host))).toEqual(labels);
});

it.each([
  ['api/b.ts', /api\/b\.ts/],
  ['.env', /\.env/],
  ['api/a.ts:9-2', /9/],
  ['@file:', /names nothing/],
])('/add %s is refused', async (argument, message) => {
  const { host } = scriptedChat(files);
  expect(await whyNotPinnable((await pinsNamedBy(argument, host, false))[0], host)).toMatch(message);
});

it('a pin is read afresh and is in a request once, even if it was and is mentioned', async () => {
  const chat = scriptedChat(files);
  await chat.send('See @api/a.ts');
  await chat.pin('api/a.ts');
  chat.workspace.edit('api/a.ts', 'let fresh;\n');
  await chat.send('Again @api/a.ts');
  expect(textOfRequest(chat.requests[1]).match(/let \w+/g)).toEqual(['let fresh']);
});

it("a pin brings in its folder's rules, which a pin of the rule file does not repeat", async () => {
  const chat = scriptedChat(files);
  await chat.pin('api/a.ts api/AGENTS.md', true);
  const turn = await chat.send('Hi');
  expect(textOfRequest(chat.requests[0]).match(/Version the API/g)).toHaveLength(1);
  expect(textOfRequest(chat.requests[0])).toContain('not to be changed: @file:api/a.ts');
  expect(turn.attachments).toMatchObject([{ pin: { readOnly: true }, fromProject: false }, { state: 'duplicate' }]);
});

it('a pin whose file is gone stays, and says so', async () => {
  const chat = scriptedChat(files);
  await chat.pin('api/a.ts');
  chat.workspace.remove('api/a.ts');
  expect((await chat.send('Hi')).attachments).toMatchObject([{ label: '@file:api/a.ts', state: 'missing', pin: {} }]);
});

it('an image goes to a model that takes one, and its loss to another model is told', async () => {
  const chat = scriptedChat({ 'a.png': png(800, 600) }, { takesImages: true });
  const [chip] = (await chat.send('See @a.png')).attachments;
  chat.model.takesImages = false;
  const turn = await chat.send('And now?');
  const images = chat.requests.map(({ messages }) => messages[0].parts.filter(({ type }) => type === 'image').length);
  expect(images).toEqual([1, 0]);
  expect(chip.tokens).toBeGreaterThan(400);
  expect(turn.notices[0].text).toContain('The earlier image @a.png is left out');
});
