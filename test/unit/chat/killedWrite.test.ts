import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import { setTimeout as pause } from 'node:timers/promises';
import { build } from 'esbuild';
import { expect, it, onTestFinished } from 'vitest';
import { aliases } from '../../../scripts/aliases.mjs';
import { newConversation, newTurn } from '../../../src/core/conversation/conversation';
import { ConversationStore } from '../../../src/node/conversationStore';
import { PinStore } from '../../../src/node/pinStore';
import { diskProject } from '../support/diskProject';

const folderWith = (files = {}) => diskProject(files, { repository: false }).root;

/** Returns a folder that holds a finished write and the draft of the next, as a minute or more later. */
async function killedWhileWriting(kind) {
  const outfile = `${folderWith()}/writer.cjs`;
  await build({
    entryPoints: ['test/support/storageWriter.ts'],
    outfile,
    bundle: true,
    platform: 'node',
    alias: aliases,
  });
  for (;;) {
    const folder = folderWith();
    const isWriting = () =>
      [/\.(json|journal)$/, /\.hermes-draft$/].every((end) => fs.readdirSync(folder).some((name) => end.test(name)));
    const writer = spawn(process.execPath, [outfile, kind, folder], { stdio: 'inherit' });
    onTestFinished(() => void writer.kill());
    while (!isWriting()) await pause(1);
    writer.kill('SIGKILL');
    await once(writer, 'exit');
    for (const name of fs.readdirSync(folder)) fs.utimesSync(`${folder}/${name}`, 1, 1);
    if (isWriting()) return folder;
  }
}

it('a kill while a conversation is written leaves the last whole one, and litter only until any is saved', async () => {
  const folder = await killedWhileWriting('conversation');
  const store = new ConversationStore(folder);
  expect((await store.open('a')).turns[0].text).toMatch(/^(x{4000000}|y{4000000})$/);
  store.changed({ ...newConversation('b'), turns: [newTurn('t', 'Hi')] });
  await store.flush();
  expect(fs.readdirSync(folder).filter((name) => !name.endsWith('.row'))).toEqual(['a.journal', 'b.journal']);
}, 60_000);

it('a kill while pins are written leaves the last whole ones, and litter only until the next change', async () => {
  const folder = await killedWhileWriting('pins');
  const store = new PinStore(folder);
  expect((await store.read('/project')).pins[0].value).toHaveLength(4_000_000);
  await store.change('/project', () => []);
  expect(fs.readdirSync(folder)).toEqual(['pins.json']);
}, 60_000);

it('a draft that another window is still writing is left alone', async () => {
  const draft = `other.json.${crypto.randomUUID()}.tmp`;
  const folder = folderWith({ [draft]: '' });
  await new PinStore(folder).change('/project', () => []);
  expect(fs.readdirSync(folder).sort()).toEqual([draft, 'pins.json']);
});
