import fs from 'node:fs';
import { expect, it, onTestFinished, vi } from 'vitest';
import { applyChanges } from '../../../src/node/changes/applyChanges';
import { StaleChangeError } from '../../../src/node/changes/byteChanges';
import { diffOfChanges } from '../../../src/node/changes/changeDiff';
import { diskProject } from '../support/diskProject';

const folderWith = (files = {}) => diskProject(files, { repository: false }).root;
const read = (file) => fs.readFileSync(file, 'utf8');
const onPosix = it.skipIf(process.platform === 'win32');

function fourChanges() {
  const root = folderWith({ edited: 'old', removed: 'old', last: 'old' });
  const changes = [
    { file: `${root}/edited`, before: 'old', after: 'new' },
    { file: `${root}/removed`, before: 'old', after: undefined },
    { file: `${root}/a/b/made`, before: undefined, after: 'new' },
    { file: `${root}/last`, before: 'old', after: 'new' },
  ];
  const state = () => fs.readdirSync(root).map((name) => `${name} ${read(`${root}/${name}`)}`);
  return { root, changes, state };
}

it('edits, removes and makes files, and leaves no draft', async () => {
  const { root, changes } = fourChanges();
  await applyChanges(changes);
  expect(fs.readdirSync(root).sort()).toEqual(['a', 'edited', 'last']);
  expect(['edited', 'a/b/made'].map((name) => read(`${root}/${name}`))).toEqual(['new', 'new']);
});

it('changes nothing if a file is not as it was planned', async () => {
  const { root, changes, state } = fourChanges();
  fs.writeFileSync(`${root}/last`, 'theirs');
  await expect(applyChanges(changes)).rejects.toThrow(StaleChangeError);
  expect(state()).toEqual(['edited old', 'last theirs', 'removed old']);
});

it.each(['access', 'rename'])('changes nothing, and names the file, if the last one fails at %s', async (step) => {
  const { changes, state } = fourChanges();
  const original = fs.promises[step];
  const refusal = Object.assign(new Error('Denied'), { code: 'EACCES' });
  const spy = vi
    .spyOn(fs.promises, step)
    .mockImplementation((...args) =>
      args.some((arg) => /last$/.test(arg)) ? Promise.reject(refusal) : original(...args),
    );
  onTestFinished(() => spy.mockRestore());
  await expect(applyChanges(changes)).rejects.toThrow(/last cannot be written.*Nothing was changed/);
  expect(state()).toEqual(['edited old', 'last old', 'removed old']);
});

onPosix('keeps hard links and permissions', async () => {
  const { root, changes } = fourChanges();
  fs.linkSync(`${root}/edited`, `${root}/twin`);
  fs.chmodSync(`${root}/last`, 0o660);
  await applyChanges(changes);
  expect([read(`${root}/twin`), fs.statSync(`${root}/last`).mode & 0o777]).toEqual(['new', 0o660]);
});

onPosix('writes and removes through links whose targets do not exist', async () => {
  const root = folderWith({ 'store/README': '' });
  fs.symlinkSync('store/folder', `${root}/folder`);
  fs.symlinkSync('folder/file', `${root}/link`);
  await applyChanges([{ file: `${root}/link`, before: undefined, after: 'new' }]);
  expect(read(`${root}/store/folder/file`)).toBe('new');
  await applyChanges([{ file: `${root}/link`, before: 'new', after: undefined }]);
  expect([fs.readlinkSync(`${root}/link`), fs.readdirSync(`${root}/store/folder`)]).toEqual(['folder/file', []]);
});

it('shows changes without the secrets beside them', async () => {
  const before = `token: ghp_${'aB3dE6gH9'.repeat(4)}\n`;
  const diff = await diffOfChanges([{ file: '/a.yaml', before, after: `${before}b: 1\n` }]);
  expect(diff).toMatch(/^\/a\.yaml\n@@.*\n token: (?!ghp_aB3).*\n\+b: 1\n$/);
});

it('renames a file with its encoding and permissions, unless the new name is taken', async () => {
  const utf16 = (text) => Buffer.from(`\uFEFF${text}`, 'utf16le');
  const root = folderWith({ old: utf16('a\r\n'), taken: 'theirs' });
  fs.chmodSync(`${root}/old`, 0o700);
  const { mode } = fs.statSync(`${root}/old`);
  const rename = (name) =>
    applyChanges([{ file: `${root}/${name}`, from: `${root}/old`, before: 'a\n', after: 'b\n' }]);
  await expect(rename('taken')).rejects.toThrow(StaleChangeError);
  await rename('new');
  expect(fs.readdirSync(root).sort()).toEqual(['new', 'taken']);
  expect([fs.readFileSync(`${root}/new`), fs.statSync(`${root}/new`).mode]).toEqual([utf16('b\r\n'), mode]);
});
