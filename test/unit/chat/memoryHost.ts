import fs from 'node:fs';
import { findLines } from '../../../src/core/codebase/lineSearch';
import { titleOf } from '../../../src/core/conversation/conversation';
import { parseJournal } from '../../../src/core/conversation/storedForm';
import { Gate } from '../../../src/core/workspace/gate';

/** A `ChatHost` over any workspace. Its fields are the user's settings and choices, and what the chat has shown. */
export function memoryHost(
  workspace,
  { root = workspace.root, theory = 'off', noFolder = false, codebase = undefined, web = undefined },
) {
  const remembered = new Map();
  const switchedOff = () => Object.keys(host.switches).filter((file) => !host.switches[file]);
  const gate = () =>
    new Gate(workspace, { root, approved: host.approved, restricted: host.isRestricted, switchedOff: switchedOff() });
  const saveListeners = new Set();
  const project = {
    path: root,
    root,
    referenceHost: (origins = []) => ({
      gate: gate(),
      folders: [{ name: 'project', path: root }],
      codebase: codebase ?? { findLines: (search) => findLines(gate(), search) },
      editor: { diagnostics: () => host.diagnostics, selection() {}, lastCommand() {} },
      web: web?.(origins),
    }),
    contextRequest: (filesInPlay) => ({
      folder: root,
      filesInPlay,
      switches: host.switches,
      theory: host.theoryMode !== 'off',
    }),
    askWhetherToTrack: async () => {},
  };
  const host = {
    workspace,
    activeFile: undefined,
    approved: [],
    isRestricted: false,
    switches: {},
    theoryMode: theory,
    /** Each dialog's and notification's text. */
    asked: [],
    /** The buttons that the user presses when they are offered. */
    presses: [],
    project: () => (noFolder ? undefined : project),
    conversations: memoryConversations(),
    pins: memoryPins(),
    pasted: {},
    recall: (key) => remembered.get(key) ?? '',
    remember: (key, value) => remembered.set(key, value),
    setFocus: (focus) => (host.focus = focus),
    confirm: async (question, _, action) => (await host.inform(question, action)) === action,
    choose: (question, _, ...actions) => host.inform(question, ...actions),
    async inform(message, ...actions) {
      host.asked.push(message);
      return actions.find((action) => host.presses.includes(action));
    },
    warn: (message) => host.asked.push(message),
    logFailure: (doing) => (error) => {
      if (doing !== 'A turn') throw error;
    },
    writer: {
      write: async (file, bytes) => workspace.write(file, bytes),
      create: async (file, bytes) => workspace.write(file, bytes),
      editUnsaved: async (file, _, after) => workspace.edit(file, after),
      async rename(from, to) {
        workspace.write(to, await workspace.readBytes(from));
        workspace.remove(from);
      },
      delete: async (file) => workspace.remove(file),
      removeEmptyFolder: async () => {},
    },
    /** What the editor shows. */
    diagnostics: [],
    checker: { start: async () => {}, settle: async () => {} },
    allowedCommands: [],
    shell: {
      isAllowed: ({ line, folder }) => host.allowedCommands.includes(`${folder}: ${line}`),
      allow: async ({ line, folder }) => host.allowedCommands.push(`${folder}: ${line}`),
      run: async () => 0,
    },
    showDiff: async () => {},
    /** What the user was given to compare with a file. */
    compared: [],
    compareWithFile: async (_, other) => void host.compared.push(other),
    watchSaves(listener) {
      saveListeners.add(listener);
      return () => saveListeners.delete(listener);
    },
    /** As the user does in the editor. */
    save(file, before, after) {
      workspace.write(file, after);
      for (const listener of saveListeners) listener(file, before, after);
    },
    closeDiff: async () => {},
    builtInSkill: async (name) => ({
      file: `/app/${name}/SKILL.md`,
      text: fs.readFileSync(`media/skills/${name}/SKILL.md`, 'utf8'),
    }),
  };
  return host;
}

function memoryConversations() {
  const texts = new Map();
  const unsaved = new Set();
  return {
    changed: (conversation) => unsaved.add(conversation),
    async flush() {
      for (const conversation of unsaved) texts.set(conversation.id, JSON.stringify(conversation));
      unsaved.clear();
      return { copies: [] };
    },
    open: async (id) => (texts.has(id) ? (await parseJournal(texts.get(id))).value.conversation : undefined),
    list: async () => ({
      rows: [...texts].map(([id, text]) => ({ id, title: titleOf(JSON.parse(text)) })),
      notices: [],
    }),
    delete: async ({ id }) => void texts.delete(id),
  };
}

function memoryPins() {
  let pins = [];
  return {
    folders: async () => [''],
    read: async () => ({ pins, notices: [] }),
    change: async (_, change) => void (pins = change(pins)),
  };
}
