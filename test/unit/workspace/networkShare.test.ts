import { expect, it } from 'vitest';
import { showAs } from '../../../src/core/operations/showAs';
import { citedFiles } from '../../../src/core/references/citedFiles';
import { Gate } from '../../../src/core/workspace/gate';
import { findProjectRoot, foldersUpFrom } from '../../../src/core/workspace/projectRoot';
import { expandWith, hostOf } from '../references/support';
import { memoryWorkspace } from '../support/memoryWorkspace';

const SHARE = '//server/share';
const root = `${SHARE}/project`;

/** Only a path with both of its slashes leads to the files. */
function gateOnShare(files) {
  const memory = memoryWorkspace(files);
  const local = (path) => (path.startsWith(SHARE) ? path.slice(SHARE.length) || '/' : '/nowhere');
  const workspace = {
    ...memory,
    stat: (path) => memory.stat(local(path)).then((info) => info && { ...info, realPath: SHARE + info.realPath }),
    readBytes: (path) => memory.readBytes(local(path)),
    readDirectory: (path) => memory.readDirectory(local(path)),
  };
  return new Gate(workspace, { root });
}

const codebase = {
  findSymbol: async () => [{ name: 'f', kind: 'function', path: 'a.py', startLine: 1, endLine: 1 }],
  map: async () => ({ text: 'MAP', files: [{ path: 'a.py' }], problems: [] }),
};

it.each(['a.py', `${root}/a.py`, '\\\\server\\share\\project\\a.py'])('a reply that cites %s opens it', async (path) =>
  expect(await citedFiles(path, hostOf(gateOnShare({ 'a.py': '' })))).toMatchObject([{ realPath: `${root}/a.py` }]),
);

it('@symbol attaches its lines, and @codebase knows which files it drew on', async () => {
  const gate = gateOnShare({ 'a.py': 'def f(): pass\n' });
  const { contents, attachments } = await expandWith(gate, '@symbol:f @codebase', { codebase });
  expect(contents).toEqual(['a.py:1-1\ndef f(): pass\n', 'MAP']);
  expect(attachments[1].drawnFrom).toEqual([`${root}/a.py`]);
});

it("another assistant's imports are followed", async () => {
  const gate = gateOnShare({ 'CLAUDE.md': '@style.md', 'style.md': 'Use tabs.' });
  expect((await showAs(gate, 'claude', { folder: root })).text).toContain('Use tabs.');
});

it('a submodule is a repository of its own', async () => {
  const gitIn = (folder) => ({
    [`${folder}/HEAD`]: 'ref: refs/heads/main',
    [`${folder}/objects/a`]: '',
    [`${folder}/refs/a`]: '',
  });
  const files = { ...gitIn('.git'), ...gitIn('.git/modules/lib'), 'lib/.git': 'gitdir: ../.git/modules/lib' };
  expect(await findProjectRoot(gateOnShare(files).workspace, `${root}/lib`)).toBe(`${root}/lib`);
});

it('nothing lies above the share', () => expect(foldersUpFrom(gateOnShare({}).workspace, root)).toEqual([root, SHARE]));
