import { expect, it } from 'vitest';
import { call, scriptedChat, textOfRequest } from '../chat/scriptedChat';
import { memoryDocs, npmPackage, page, plain, serve } from './support';

const FARES = npmPackage('fares', '2.4.1', { 'README.md': '# Rounding\n\nHALF-EVEN.\n\n# Colours\n\nBLUE.\n' });

function docsChat(files, more = {}, options = {}) {
  const chat = scriptedChat(files, { takesTools: true }, options);
  const project = chat.editor.project();
  const { referenceHost } = project;
  const docs = memoryDocs(chat.workspace);
  project.referenceHost = (origins) => ({ ...referenceHost(origins), docs, ...more });
  return chat;
}

it('a chip has the version, which outlasts a reload, and passages are withheld once their file is forbidden', async () => {
  const chat = docsChat(FARES);
  await chat.send('Rounding? @docs:fares');
  await chat.reload();
  expect(chat.conversation.turns[0].attachments).toMatchObject([{ kind: 'docs', detail: '2.4.1' }]);
  chat.workspace.write('.hermesignore', 'node_modules');
  await chat.send('And then?');
  expect(chat.requests.map((each) => textOfRequest(each).includes('HALF-EVEN'))).toEqual([true, false]);
});

it('a pin answers each message anew, and so does Retry', async () => {
  const chat = docsChat(FARES);
  await chat.pin('@docs:fares');
  await chat.send('Rounding?');
  await chat.retry(await chat.send('Colours? @docs:fares'));
  const found = chat.requests.map((each) => textOfRequest(each).match(/HALF-EVEN|BLUE/g));
  expect(found).toEqual([['HALF-EVEN'], ['BLUE'], ['BLUE']]);
});

it('the model can search a dependency', async () => {
  const chat = docsChat(FARES);
  await chat.send('Rounding?', [[call('search_docs', { name: 'fares', question: 'rounding' })], ['Done']]);
  expect(textOfRequest(chat.requests[1])).toMatch(/fares 2\.4\.1[^]*HALF-EVEN/);
});

it('a local site is asked about once, and its robots.txt holds', async () => {
  const site = await serve({
    '/robots.txt': plain('User-agent: *\nDisallow: /private'),
    '/': page('Rounding is HALF-EVEN.', '/private'),
  });
  const web = (origins) => ({
    read: async (url, ...rest) =>
      origins.includes(url.origin) ? site.web.read(url, ...rest) : { unapprovedOrigin: url.origin },
  });
  const chat = docsChat({}, {}, { web });
  chat.editor.presses = ['Fetch'];
  await chat.send(`Rounding? @docs:${site.origin}`);
  expect(textOfRequest(chat.requests[0])).toContain('HALF-EVEN');
  expect(chat.editor.asked).toHaveLength(1);
  expect(site.requested).not.toContain('/private');
});

it("only the user's own @web searches, and no command's or context entry's", async () => {
  const searched = [];
  const searchProvider = { name: 'Mock', find: async (words) => (searched.push(words), []) };
  const files = {
    '.hermes.md': '---\ncontext: ["@web:trams"]\n---\n',
    '.claude/commands/look.md': 'Look at @web and @web:buses',
  };
  const chat = docsChat(files, { searchProvider }, { web: () => ({}) });
  await chat.send('/look');
  const { attachments } = await chat.send('@web night fares');
  expect(textOfRequest(chat.requests[0])).toContain('Look at @web');
  expect(searched).toEqual(['night fares']);
  expect(attachments.at(-1).label).toBe('@web:"night fares"');
});
