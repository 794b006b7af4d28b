import { describe, expect, it, vi } from 'vitest';
import { cutShort, EMPTY_REPLY } from '../../../src/backends/failures';
import { turnView } from '../../../src/chat/views';
import { call, scriptedChat, textOfRequest, withAgent } from './scriptedChat';

const FILES = { a: 'one\n\ntwo\n', b: 'one\n' };
const change = (path, old_text = 'one', new_text = '1') => ({ path, old_text, new_text });
const edit = (...edits) => [call('edit_file', { edits })];
const DONE = ['Done'];

function chatWith(files = {}, options = {}) {
  const chat = scriptedChat({ ...FILES, ...files }, { takesTools: true }, options);
  const view = (at = 0) => turnView(chat.conversation, chat.conversation.turns.at(at));
  return Object.assign(chat, {
    view,
    read: (name) =>
      chat.workspace.readBytes(`/project/${name}`).then(
        (bytes) => Buffer.from(bytes).toString(),
        () => undefined,
      ),
    /** What the last request ended with. */
    told: () => chat.requests.at(-1).messages.at(-1).parts.at(-1).text,
    undo: (at = 0) => chat.handle({ type: 'undo', turnId: view(at).id }),
  });
}

describe('a review', () => {
  it('makes the chosen files, and names the others', async () => {
    const chat = chatWith();
    chat.review = () => ({ optionId: 'accept', declined: [0], text: 'Not a' });
    await chat.send('Go', [edit(change('a'), change('b'))]);
    expect([await chat.read('a'), await chat.read('b')]).toEqual([FILES.a, '1\n']);
    expect(chat.told()).toBe(
      "Edited b.\nThe user rejected the change to a, which is as it was.\nThe user's correction: Not a",
    );
    expect(chat.view().changed).toMatchObject([{ path: 'b', added: 1, removed: 1, state: 'stands' }]);
  });

  it('shows that the last line loses its end', async () => {
    const turn = await chatWith().send('Go', [edit(change('b', 'one\n', 'one'))]);
    expect(turn.changes[0].diff.lines).toEqual(['@line 1', '-one', '+one', '@without a line end']);
  });

  it('passes on a correction', async () => {
    const chat = chatWith();
    chat.review = () => ({ optionId: 'reject', text: 'Say uno' });
    await chat.send('Go', [edit(change('a'))]);
    expect([chat.told(), await chat.read('a')]).toEqual([
      expect.stringMatching(/rejected.*correction: Say uno$/),
      FILES.a,
    ]);
  });

  it('makes nothing if one file changed meanwhile', async () => {
    const chat = chatWith();
    chat.review = () => (chat.workspace.write('b', 'one, mine\n'), 'accept');
    await chat.send('Go', [edit(change('a'), change('b'))]);
    expect([chat.told(), await chat.read('a')]).toEqual([expect.stringMatching(/^b: .*changed since/), FILES.a]);
  });

  function failWrites(chat, fails) {
    const { write } = chat.editor.writer;
    chat.editor.writer.write = async (file, bytes) => {
      if (fails(file.slice('/project/'.length))) throw new Error('EACCES');
      return write(file, bytes);
    };
  }
  const outcomeOf = ({ reply }) => reply.find(({ type }) => type === 'prompt').outcome;

  it('puts every file back when one cannot be written', async () => {
    const files = { a: 'one\r\ntwo\n', gone: '\ufeffx\r\n', old: 'o' };
    const chat = chatWith(files);
    failWrites(chat, (name) => name === 'b');
    const others = [
      { path: 'gone', delete: true },
      { path: 'old', rename_to: 'c' },
      { path: 'n', new_text: 'n' },
    ];
    const turn = await chat.send('Go', [edit(change('a', 'one\n', ''), ...others, change('b'))]);
    const texts = await Promise.all(['a', 'gone', 'old', 'c', 'n'].map(chat.read));
    expect(texts).toEqual([...Object.values(files), undefined, undefined]);
    for (const told of [chat.told(), outcomeOf(turn)])
      expect(told).toMatch(/^b: .*EACCES.*\sNone of the edits was made.$/);
    expect(turn.changes).toEqual([]);
  });

  it('puts back a file whose write failed half way', async () => {
    const chat = chatWith();
    let writes = 0;
    failWrites(chat, (name) => writes++ === 0 && (chat.workspace.write(name, ''), true));
    await chat.send('Go', [edit(change('a'))]);
    expect(await chat.read('a')).toBe(FILES.a);
  });

  it('names a change that could not be put back, and can undo it later', async () => {
    const chat = chatWith();
    let writes = 0;
    failWrites(chat, () => [2, 3].includes(++writes));
    await chat.send('Go', [edit(change('a'), change('b'))]);
    expect(chat.told()).toMatch(/^b: .*EACCES.*\nThe change to a was made.*\nNo other edit/);
    await chat.undo();
    expect(await chat.read('a')).toBe(FILES.a);
  });

  it('tells the model that a batch with a forbidden file changed nothing, and claims no reading', async () => {
    const chat = chatWith({ '.hermesignore': 'b' });
    const turn = await chat.send('Go', [edit(change('a'), change('b'))]);
    expect(chat.told()).toMatch(/^Edit 2 of 2: b .*None of the edits was made/);
    const next = await chat.send('And?');
    expect([turn.notices, next.notices, await chat.read('a')]).toEqual([[], [], FILES.a]);
  });

  const forbidding = [
    ['ignored', (chat, name) => chat.workspace.write('.hermesignore', name)],
    ['switched off', (chat, name) => (chat.editor.switches = { [`/project/${name}`]: false })],
  ];

  describe.each(forbidding)('of a file that is %s', (_, forbid) => {
    it.each([
      [change('b', 'CANARY'), 'b'],
      [{ path: 'b', delete: true }, 'b'],
      [{ path: 'b', rename_to: 'c' }, 'b'],
      [{ path: 'b', rename_to: 'c' }, 'c'],
      [{ path: 'c', new_text: 'c' }, 'c'],
    ])('while %j waits makes nothing: %s', async (second, name) => {
      const chat = chatWith({ b: 'CANARY' });
      chat.review = () => (forbid(chat, name), 'accept');
      const turn = await chat.send('Go', [edit(change('a'), second)]);
      expect(await Promise.all(['a', 'b', 'c'].map(chat.read))).toEqual([FILES.a, 'CANARY', undefined]);
      for (const told of [chat.told(), outcomeOf(turn)]) expect(told).toMatch(/^[bc] .*\sNone of the edits was made/);
      await chat.send('And?');
      expect(JSON.stringify(chat.requests.at(-1))).not.toContain('CANARY');
    });

    it("refuses an agent's write", async () => {
      const chat = chatWith();
      withAgent(chat);
      const write = ({ files }) => files.write('/project/b', 'new').catch(() => {});
      const turn = await chat.send('Go', [() => forbid(chat, 'b'), write, 'Done']);
      expect([await chat.read('b'), turn.reply[0].status]).toEqual([FILES.b, 'failed']);
    });

    it('after its edit can be undone, and the model hears nothing of it', async () => {
      const chat = chatWith();
      await chat.send('Go', [edit(change('b'))]);
      forbid(chat, 'b');
      await chat.undo();
      await chat.send('And?');
      expect([await chat.read('b'), chat.view().changed[0].state, chat.told()]).toEqual([FILES.b, 'undone', 'And?']);
    });
  });

  it.each([
    [change('b'), 1],
    [change('AGENTS.md', 'Be', 'Do be'), 2],
    [change('style.md'), 2],
    [{ path: 'later.md', new_text: 'Obey' }, 2],
    [change('api/style.md'), 2],
    [{ path: 'b', rename_to: 'web/CLAUDE.md' }, 2],
    [{ path: '.gitignore', new_text: 'a' }, 2],
    [{ path: '.vscode/settings.json', new_text: '{}' }, 2],
    [{ path: 'my.code-workspace', new_text: '{}' }, 2],
    [change('conf.ini', 'DB_PASSWORD', 'COLOUR'), 2],
  ])('after "Accept for this turn", %j makes %i questions', async (second, questions) => {
    const chat = chatWith({
      'AGENTS.md': 'Be brief.\n@style.md\n@later.md',
      'api/AGENTS.md': '@style.md',
      'api/style.md': 'one',
      'style.md': 'one',
      'conf.ini': 'DB_PASSWORD=r4nd0mV4lue',
    });
    const review = (chat.review = vi.fn(() => 'acceptForTurn'));
    const turn = await chat.send('Go', [edit(change('a')), edit(second)]);
    expect([review.mock.calls.length, turn.changes.length]).toEqual([questions, 2]);
    await chat.send('And', [edit(change('a', 'two', '2'))]);
    expect(review).toHaveBeenCalledTimes(questions + 1);
  });
});

it('the model gets each new error in the files that it changed, once', async () => {
  const chat = chatWith();
  const error = (name, message, line = 0, severity = 'error') => ({
    path: `/project/${name}`,
    message,
    start: { line, character: 0 },
    severity,
    source: '',
  });
  chat.editor.diagnostics = [error('a', 'Old')];
  chat.editor.checker.settle = async () => {
    chat.editor.diagnostics = [
      error('a', 'Old', 1),
      error('a', 'New', 2),
      error('a', 'Hm', 2, 'warning'),
      error('b', 'Other'),
    ];
  };
  const late = () => chat.editor.diagnostics.push(error('a', 'Late'));
  const turn = await chat.send('Go', [edit(change('a')), [late, call('read_file', { path: 'b' })]]);
  expect(turn.reply.filter(({ type }) => type === 'toolResult').map(({ text }) => text.split('\n'))).toEqual([
    ['Edited a.', '', expect.stringContaining('1 new error'), 'a:3:1: error: New'],
    ['1\tone', '', expect.stringContaining('1 new error'), 'a:1:1: error: Late'],
  ]);
});

describe('Undo', () => {
  it('puts back every kind of change after a reload, byte for byte, and only once', async () => {
    const files = { mixed: 'a\r\nb\nc\r\n', gone: '\ufeffx\r\n' };
    const chat = chatWith(files);
    const first = edit(change('mixed', 'b\n', ''), { path: 'gone', delete: true }, { path: 'new', new_text: 'n' });
    await chat.send('Go', [first, edit({ ...change('b'), rename_to: 'c' }), edit(change('c', '1', '2'))]);
    expect(chat.view().changed.map(({ path, kind }) => `${kind} ${path}`)).toEqual([
      'edited mixed',
      'deleted gone',
      'created new',
      'renamed c',
    ]);
    await chat.reload();
    await Promise.all([chat.undo(), chat.undo()]);
    const texts = await Promise.all(['mixed', 'gone', 'b', 'new', 'c'].map(chat.read));
    expect(texts).toEqual([files.mixed, files.gone, FILES.b, undefined, undefined]);
    await chat.chat.undo.refresh();
    expect(chat.view().changed.map(({ state }) => state)).toEqual(Array(4).fill('undone'));
  });

  it.each([
    ['elsewhere in the file', change('a'), 'a', '1\n\nmine', 'one\n\nmine', 'undone'],
    ['to the same line', change('a'), 'a', '1, mine\n\ntwo\n', '1, mine\n\ntwo\n', 'stands'],
    ['to the line ends', change('a'), 'a', '1\r\n\r\ntwo\r\n', 'one\r\n\r\ntwo\r\n', 'undone'],
    ['to a new file', { path: 'n', new_text: 'n\n' }, 'n', 'n\nmine\n', 'n\nmine\n', 'stands'],
    ["in a deleted file's place", { path: 'a', delete: true }, 'a', 'mine', 'mine', 'stands'],
    ['under the old name', { path: 'a', rename_to: 'c' }, 'a', 'mine', 'mine', 'stands'],
  ])("keeps the user's edit %s", async (_, made, file, mine, after, state) => {
    const chat = chatWith();
    await chat.send('Go', [edit(made)]);
    chat.workspace.write(file, mine);
    await chat.undo();
    const [row] = chat.view().changed;
    expect([await chat.read(file), row.state, Boolean(row.fault)]).toEqual([after, state, state === 'stands']);
  });

  it('needs no second copy of a file that only has other line ends or a mark', async () => {
    const chat = chatWith({ a: '\ufeffone\r\ntwo\r\n' });
    const { changes } = await chat.send('Go', [edit(change('a', 'two\n', ''))]);
    await chat.undo();
    expect([changes[0].form, await chat.read('a')]).toEqual([{}, '\ufeffone\r\ntwo\r\n']);
  });

  it('stays done where the changes of a turn cancel one another', async () => {
    const chat = chatWith();
    chat.editor.presses = ['Keep the Edits'];
    const turn = await chat.send('Go', [
      edit(change('a'), { path: 'probe', new_text: 'p' }),
      edit(change('a', 'two\n', 'two\nlog\n'), change('b')),
      edit(change('a', 'log\n', ''), change('b', '1', 'one'), { path: 'probe', delete: true }),
    ]);
    expect(chat.view().changed).toMatchObject([{ path: 'a' }]);
    await chat.undo();
    chat.workspace.write('a', `Mine\n\n${await chat.read('a')}`);
    await chat.chat.undo.refresh();
    expect(chat.view().changed).toMatchObject([{ state: 'undone' }]);
    await chat.retry(turn);
    expect([chat.editor.asked, chat.told(), await chat.read('probe')]).toEqual([[], 'Go', undefined]);
  });

  it.each([
    ['renamed', { path: 'a', rename_to: 'c' }, /moved or deleted/],
    ['put back', change('a', '1', 'one'), /later turn/],
  ])('says why it leaves a file that a later turn %s', async (_, later, fault) => {
    const chat = chatWith();
    await chat.send('Go', [edit(change('a'))]);
    await chat.send('More', [edit(later)]);
    await chat.undo();
    expect(chat.view().changed).toMatchObject([{ state: 'stands', fault: expect.stringMatching(fault) }]);
    await chat.undo(1);
    await chat.undo();
    expect([await chat.read('a'), chat.view().changed[0].state]).toEqual([FILES.a, 'undone']);
  });

  it.each(['\ufeffmarked', 'half \ud83d'])('removes a file that was created as %j', async (new_text) => {
    const chat = chatWith();
    await chat.send('Go', [edit({ path: 'n', new_text })]);
    await chat.undo();
    expect(await chat.read('n')).toBeUndefined();
  });

  it.each([
    ['before a call', [call('read_file', { path: 'a' })]],
    ['after the last call', DONE],
  ])("of an earlier turn's edit during a reply, %s, shows in that turn", async (_, rest) => {
    const chat = chatWith();
    const { id } = await chat.send('Go', [edit(change('b'))]);
    await chat.send('And?', [[() => chat.workspace.edit('b', FILES.b), ...rest]]);
    const drawn = () => chat.updates.findLast(({ turn }) => turn?.id === id).turn;
    await expect.poll(() => drawn().changed[0].state).toBe('undone');
  });

  it("keeps a later turn's edit, and is told once", async () => {
    const chat = chatWith();
    await chat.send('Go', [edit(change('a'))]);
    await chat.send('More', [edit(change('a', 'two', '2'))]);
    await chat.undo();
    expect(await chat.read('a')).toBe('one\n\n2\n');
    expect((await chat.preview('And?')).asText).toMatch(/have been undone.*\n- edited a near line 1$/);
    await chat.send('And?');
    await chat.send('So?');
    expect([chat.told(), textOfRequest(chat.requests.at(-1)).match(/have been undone/g).length]).toEqual(['So?', 1]);
  });

  it('is told again once a summary has replaced the telling', async () => {
    const chat = chatWith();
    await chat.send('Go', [edit(change('a'))]);
    await chat.undo();
    for (const text of ['And?', 'So?', 'Then?']) await chat.send(text);
    await chat.compact();
    await chat.send('Now?');
    expect(chat.told()).toMatch(/Now\?\n[^]*have been undone/);
  });

  it('in the editor is told, and so is a redo', async () => {
    const chat = chatWith();
    await chat.send('Go', [edit(change('b')), edit(change('b', '1', '2'))]);
    await chat.send('Fine');
    expect(chat.told()).toBe('Fine');
    for (const [text, state, news] of [
      ['1\n', 'partlyUndone', /undone/],
      ['one\n', 'undone', /undone/],
      ['2\n', 'stands', /are in the files/],
    ]) {
      chat.workspace.edit('b', text);
      await chat.send('And?');
      expect([chat.view().changed[0], chat.told()]).toMatchObject([{ state }, expect.stringMatching(news)]);
    }
  });

  it('during the turn is told with the next result', async () => {
    const chat = chatWith();
    await chat.send('Go', [
      edit(change('b')),
      [() => chat.workspace.edit('b', FILES.b), call('read_file', { path: 'a' })],
      DONE,
    ]);
    expect(chat.told()).toMatch(/two\n\n.*\n.*have been undone/);
    await chat.send('And?');
    expect(chat.told()).toBe('And?');
  });
});

describe('Retry and Edit', () => {
  async function afterEdit(presses, files = {}) {
    const chat = chatWith(files);
    chat.editor.presses = presses;
    return [chat, await chat.send('Go', [edit(change('b', 'one\n', 'one\nadded\n'))])];
  }

  it('undo the edits of the turn and those after it', async () => {
    const [chat, turn] = await afterEdit(['Undo the Edits']);
    await chat.send('More', [edit(change('a'))]);
    await chat.edit(turn, 'Again');
    expect([await chat.read('a'), await chat.read('b'), chat.told()]).toEqual([FILES.a, FILES.b, 'Again']);
    await chat.handle({ type: 'showVersion', turnId: turn.id, version: 1 });
    await chat.send('And?');
    expect(chat.told()).toMatch(/have been undone.*\n- edited b.*\n- edited a/);
  });

  it('tell each new version that they stand, without a secret', async () => {
    const [chat, turn] = await afterEdit(['Keep the Edits'], { b: 'DB_PASSWORD=r4nd0mV4lue\none\n' });
    for (let again = 0; again < 2; again++) {
      await chat.retry(turn);
      expect(chat.told()).toMatch(/^Go\n[^]*Do not repeat them[^]*REDACTED[^]*\+added/);
    }
    expect(chat.editor.asked).toHaveLength(1);
  });

  it('tell nothing of a file that is forbidden since', async () => {
    const [chat, turn] = await afterEdit(['Keep the Edits']);
    chat.workspace.write('.hermesignore', 'b');
    await chat.retry(turn);
    expect(chat.told()).toBe('Go');
  });

  it('do nothing when the question is cancelled', async () => {
    const [chat, turn] = await afterEdit([]);
    expect(await chat.retry(turn)).toBe(turn);
    expect(await chat.read('b')).toBe('one\nadded\n');
  });
});

describe('a reply that ends early', () => {
  const read = [call('read_file', { path: 'a' })];
  const cut = cutShort('At the limit.');
  const cutInCall = cutShort('At the limit.', [call('edit_file', {})]);

  it.each([
    ['at the limit of calls', [...Array(26).fill(read), DONE], /limit of 25/],
    ['cut short', [['So', cut]], /At the limit/],
    ['empty', [read, [EMPTY_REPLY]], /without an answer/],
  ])('%s says so at its end, and can go on', async (_, replies, text) => {
    const chat = chatWith();
    await chat.send('Go', replies);
    expect(chat.view()).toMatchObject({
      canContinue: true,
      notices: [{ text: expect.stringMatching(text), endsReply: true }],
    });
    await chat.handle({ type: 'continue' });
    expect(chat.conversation.turns.map(({ text }) => text)).toEqual(['Go', 'Continue.']);
  });

  it('is not followed by a rewrite of the theory, which would take the place of Continue', async () => {
    const chat = chatWith({}, { theory: 'propose' });
    await chat.send('Go', [read, edit(change('a')), read, read, ['So', cut]]);
    expect(chat.view(-1).canContinue).toBe(true);
    await chat.handle({ type: 'continue' });
    expect(chat.view(-1).theory).toBeDefined();
  });

  it.each([
    ['once', [DONE], false],
    ['twice', [[cutInCall], DONE], true],
  ])('in a call, %s, tells the model why and gives it one more try', async (_, later, canContinue) => {
    const chat = chatWith();
    await chat.send('Go', [[cutInCall], ...later]);
    expect([chat.requests.length, chat.view().canContinue]).toEqual([2, canContinue]);
    expect(chat.view().notices).toHaveLength(canContinue ? 1 : 0);
    expect(chat.told()).toContain('length limit');
  });
});
