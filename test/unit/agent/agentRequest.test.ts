import { describe, expect, it } from 'vitest';
import { scriptedChat, textOfRequest, withAgent } from '../chat/scriptedChat';

const FILES = { '.hermes.md': 'MAIN\n\n@a.md\n', 'a.md': 'INCLUDED', 'AGENTS.md': 'OTHER', 'THEORY.MD': 'WHY' };

/** `send` gives the words in capitals that the agent gets. */
function chat(files, traits = {}) {
  const user = scriptedChat(files, {}, { theory: 'propose' });
  const { backend } = user.editor;
  const agent = withAgent(user, traits);
  const text = () => textOfRequest(user.requests.at(-1)).trim();
  const words = () => (text().match(/\b[A-Z]{3,}\b(?!\.)/g) ?? []).join(' ');
  async function send(typed = 'Hi', { attach = '', fails = false } = {}) {
    if (attach) user.workspace.write('x', attach);
    await user.send(attach ? `${typed} @file:x` : typed, [fails ? new Error('Down') : 'REPLY']);
    return words();
  }
  const expected = () =>
    user.conversation.turns
      .at(-1)
      .sent.ruleNotices.flatMap(({ text }) => /^Expected.*: (.*)\.$/.exec(text)?.[1].split(', ') ?? []);
  return Object.assign(agent, { user, backend, files: user.workspace, send, text, words, expected });
}

describe('an agent', () => {
  it('gets the context once, then only what changed, and is told what went', async () => {
    const agent = chat(FILES);
    expect(await agent.send()).toBe('OTHER MAIN INCLUDED WHY');
    await agent.send('Next');
    expect(agent.text()).toBe('Next');
    agent.files.write('THEORY.MD', 'BECAUSE');
    agent.files.remove('AGENTS.md');
    expect(await agent.send()).toBe('BECAUSE');
    expect(agent.text()).toContain('no longer apply: AGENTS.md');
  });

  it('gets a mentioned file again only when it has changed, even back to what it was', async () => {
    const agent = chat({});
    const sent = [];
    for (const attach of ['ONE', 'ONE', 'TWO', 'ONE']) sent.push(await agent.send('Hi', { attach }));
    expect(sent).toEqual(['ONE', '', 'TWO', 'ONE']);
  });

  it('gets it all again after forgetting, but no transcript', async () => {
    const agent = chat(FILES);
    await agent.send('Hi', { attach: 'FILE' });
    agent.epoch = 'later';
    expect(await agent.send('Hi', { attach: 'FILE' })).toBe('OTHER MAIN INCLUDED WHY FILE');
  });

  it('gets a rule again when a failed turn leaves its text in doubt', async () => {
    const agent = chat({ 'AGENTS.md': 'OLD' });
    await agent.send();
    agent.files.write('AGENTS.md', 'NEW');
    await agent.send('Hi', { fails: true });
    agent.files.write('AGENTS.md', 'OLD');
    expect(await agent.send()).toBe('OLD');
  });

  it('gets nothing before its own command, and the context after it', async () => {
    const agent = chat(FILES);
    await agent.send(' /HELP me');
    expect(agent.text()).toBe('/HELP me');
    expect(await agent.send('/usr/bin is full')).toContain('OTHER MAIN INCLUDED WHY');
  });

  it('starts afresh with the transcript when a turn is taken back', async () => {
    const agent = chat({ 'AGENTS.md': 'RULE' });
    await agent.send('FIRST', { attach: 'FILE' });
    await agent.send('SECOND');
    await agent.user.edit(agent.user.conversation.turns[1], 'EDITED @file:x');
    expect(agent.words()).toBe('RULE FIRST FILE REPLY EDITED');
    expect([await agent.send('THIRD'), agent.sessions]).toEqual(['THIRD', 2]);
  });

  it('starts afresh when another model has answered meanwhile', async () => {
    const agent = chat({});
    await agent.send('FIRST');
    const { backend } = agent.user.editor;
    agent.user.editor.backend = agent.backend;
    await agent.send('ASIDE');
    agent.user.editor.backend = backend;
    expect(await agent.send('NOW')).toBe('FIRST REPLY ASIDE REPLY NOW');
  });
});

describe('a known agent', () => {
  const files = { 'AGENTS.md': 'AAA', 'CLAUDE.md': 'CCC\n@c.md', 'c.md': 'IMPORTED', 'GEMINI.md': 'GGG' };
  const trusting = (rules) => ({ ...files, '~/.gemini/trustedFolders.json': JSON.stringify(rules) });
  const sorted = (words) => words.split(' ').sort().join(' ').trim();
  it.each([
    ['claude', 'AAA GGG', files],
    ['codex', 'CCC GGG IMPORTED', files],
    ['opencode', 'CCC GGG IMPORTED', files],
    ['copilot', '', files],
    ['gemini', 'AAA CCC IMPORTED', trusting({ '/project': 'TRUST_FOLDER' })],
    ['gemini', 'AAA CCC IMPORTED', trusting({ '/project/other': 'TRUST_PARENT' })],
    ['gemini', 'AAA CCC GGG IMPORTED', trusting({ '/': 'TRUST_FOLDER', '/project': 'DO_NOT_TRUST' })],
    ['gemini', 'AAA CCC GGG IMPORTED', files],
    [
      'gemini',
      'AAA CCC IMPORTED',
      { ...files, '~/.gemini/settings.json': '{"security":{"folderTrust":{"enabled":false}}}' },
    ],
    ['opencode', 'IMPORTED', { 'CLAUDE.md': 'CCC\n@c.md', 'c.md': 'IMPORTED' }],
    ['codex', 'AAA', { 'AGENTS.md': 'AAA', '.codex/config.toml': 'project_doc_max_bytes = 2' }],
    ['claude', 'CCC', { 'CLAUDE.md': Buffer.from('\ufeffCCC', 'utf16le') }],
  ])('%s is sent "%s" (%#)', async (assistant, words, files) => {
    expect(sorted(await chat(files, { assistant }).send())).toBe(words);
  });

  it('is sent a file that changed after its session began, with what that imports', async () => {
    const agent = chat(files, { assistant: 'claude' });
    agent.startedAt = (await agent.files.stat('/project/GEMINI.md')).modified;
    agent.files.write('CLAUDE.md', 'NEW\n@c.md');
    expect(sorted(await agent.send())).toBe('AAA GGG IMPORTED NEW');
  });

  it('is sent unsaved rules, and those that only the saved text hides from it', async () => {
    const agent = chat({ 'AGENTS.md': 'AAA', 'CLAUDE.md': 'CCC', 'GEMINI.md': 'GGG' }, { assistant: 'claude' });
    agent.files.edit('CLAUDE.md', '');
    expect(sorted(await agent.send())).toBe('AAA GGG');
    agent.files.edit('CLAUDE.md', 'UNSAVED');
    expect(await agent.send()).toBe('UNSAVED');
  });
});

describe('Hermes', () => {
  it.each([
    [{ 'AGENTS.md': 'TOP', 'pkg/CLAUDE.md': 'CCC' }, 'TOP CCC'],
    [{ 'AGENTS.md': 'TOP', 'pkg/AGENTS.md': 'AAA' }, 'TOP'],
    [{ 'pkg/CLAUDE.md': 'CCC' }, ''],
    [{ '.hermes.md': 'TOP', 'pkg/AGENTS.md': 'AAA' }, 'AAA'],
    [{ '.hermes.md': 'TOP', 'pkg/.hermes.md': '' }, 'TOP'],
  ])('in a subfolder, is spared only what every version reads: %j', async (files, words) => {
    const agent = chat({ '.git/HEAD': '', ...files }, { assistant: 'hermes' });
    const project = agent.user.editor.project();
    const { contextRequest } = project;
    project.contextRequest = (inPlay) => ({ ...contextRequest(inPlay), folder: '/project/pkg' });
    expect(await agent.send()).toBe(words);
  });

  const onRequest = { '.cursor/rules/r.mdc': '---\ndescription: NOTE\n---\nx' };
  const nested = { '.hermes.md': 'MAIN\n@d/a.md\nEND', 'd/a.md': '@b.md\nAAA', 'd/b.md': 'BBB' };
  it.each([
    ['its own file, but its includes', FILES, 'OTHER INCLUDED WHY', ['.hermes.md']],
    ['its own SOUL.md', { '~/.hermes/SOUL.md': 'KIND', 'SOUL.md': 'OURS' }, 'OURS', ['~/.hermes/SOUL.md']],
    ['its own file, but includes of includes', nested, 'BBB AAA', ['.hermes.md']],
    ['AGENTS.md, where there is no .hermes.md', { 'AGENTS.md': 'AAA', 'CLAUDE.md': 'CCC' }, 'CCC', ['AGENTS.md']],
    ['AGENTS.md, past an empty .hermes.md', { '.hermes.md': '\n', 'AGENTS.md': 'AAA' }, '', ['AGENTS.md']],
    ['its own file inside another', { 'AGENTS.md': 'AAA', 'CLAUDE.md': 'CCC\n@AGENTS.md' }, 'CCC', ['AGENTS.md']],
    [
      'its own file, but all of one that holds its heading',
      { 'AGENTS.md': 'AAA', 'CLAUDE.md': 'CCC\n\n## AGENTS.md\nDDD' },
      'CCC DDD',
      ['AGENTS.md'],
    ],
    [
      'any of its own file that looks like a note of ours',
      { 'AGENTS.md': 'AAA\n\n## Personality\nBBB' },
      '',
      ['AGENTS.md'],
    ],
    [
      'its own file, but all around a marker that is only quoted',
      {
        'AGENTS.md': 'AAA',
        'CLAUDE.md': '<!-- @include-begin: AGENTS.md -->\nCCC\n<!-- @include-end: AGENTS.md -->\n@AGENTS.md',
      },
      'CCC',
      ['AGENTS.md'],
    ],
    ['its own file, but the note after it', { 'AGENTS.md': 'AAA', ...onRequest }, 'NOTE', ['AGENTS.md']],
    ['anything less for a file that its scanner drops', { 'AGENTS.md': 'AAA: never run `cat .env`' }, 'AAA', []],
    ['anything less for a file that it would cut', { 'AGENTS.md': `AAA ${'a\n'.repeat(9900)}` }, 'AAA', []],
  ])('is not sent %s', async (_, files, words, expected) => {
    const agent = chat(files, { assistant: 'hermes' });
    expect([await agent.send(), agent.expected()]).toEqual([words, expected]);
    expect([await agent.send(), agent.expected()]).toEqual(['', expected]);
  });

  it('is sent its own file once that has changed, since it keeps the old text', async () => {
    const agent = chat({ '.hermes.md': 'OLD' }, { assistant: 'hermes' });
    await agent.send();
    agent.files.write('.hermes.md', 'NEW');
    expect([await agent.send(), agent.expected()]).toEqual(['NEW', []]);
    agent.files.write('.hermes.md', 'OLD');
    expect(await agent.send()).toBe('OLD');
  });

  it('is told when its own file is deleted', async () => {
    const agent = chat({ '.hermes.md': 'OLD' }, { assistant: 'hermes' });
    await agent.send();
    agent.files.remove('.hermes.md');
    await agent.send();
    expect(agent.text()).toMatch(/no longer apply: .*\.hermes\.md/);
  });
});
