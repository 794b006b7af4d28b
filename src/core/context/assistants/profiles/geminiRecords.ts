import { isInside, toCorePath } from '../../../workspace/paths';
import {
  jsonLength,
  listIn,
  nestedFiles,
  numberIn,
  stringIn,
  textsIn,
  type Loose,
  type RecordedRule,
  type RecordFormat,
  type SessionFiles,
  type SessionLog,
} from '../records';

const FILE_MARKS =
  /^--- Context from: (.+) ---$|<!-- Imported from: (.+?) -->|^--- End of Context from: .+ ---$|<!-- End of import from: .+? -->/gm;
const DISCOVERED = '\n\n--- Newly Discovered Project Context ---\n';

const rulesIn = (text: string): RecordedRule[] => nestedFiles(text, FILE_MARKS).slice(1);

export const GEMINI_RECORDS: RecordFormat = {
  async find(home, checkouts) {
    const found: SessionFiles[] = [];
    for (const [folder, name] of Object.entries((await home.json('.gemini/projects.json'))?.projects ?? {})) {
      if (!checkouts.some((checkout) => isInside(checkout, toCorePath(folder), true))) continue;
      const chats = `.gemini/tmp/${stringIn(name)}/chats`;
      const names = await home.list(chats);
      for (const file of names) {
        const idStart = /^session-.*-(\w+)\.jsonl?$/.exec(file)?.[1];
        // A record in the older form is copied to the new one when its session is resumed.
        if (!idStart || names.includes(`${file}l`)) continue;
        const subagents = names.find((other) => other.startsWith(idStart));
        found.push({ file: `${chats}/${file}`, folder, subagents: subagents && `${chats}/${subagents}` });
      }
    }
    return found;
  },
  // A tool's result stands with its call too.
  skips: /^\{[^{]*"type":"user","content":\[\{"functionResponse"/,
  gaps: 'Gemini CLI does not record its version, its list of skills, or the rules in your home folder.',
  reader,
};

/** It writes a message again, whole, each time that it adds to it. */
function reader(log: SessionLog): (entry: Loose) => void {
  const seen = new Set<string>();
  const isNew = (key: string): boolean => !seen.has(key) && !!seen.add(key);
  let followsSummary = false;
  let hasCounts = false;
  let uncounted = '';

  /** A reply's count may come when it is written again, or never, since a model's server need not tell its usage. */
  function reply(id: string, tokens: Loose): void {
    if (tokens && isNew(`request ${id}`)) {
      hasCounts = true;
      log[id === uncounted ? 'lastRequestCounted' : 'request'](numberIn(tokens.input));
    } else if (!hasCounts && isNew(`reply ${id}`)) {
      uncounted = id;
      log.request(0);
    }
  }

  function message(entry: Loose): void {
    const { type, content, tokens, model, toolCalls } = entry ?? {};
    const id = stringIn(entry?.id);
    if (tokens || model) reply(id, tokens);
    for (const text of textsIn(content)) {
      if (text.startsWith('<session_context>')) log.startRules(rulesIn(text));
      else if (isNew(id)) log.conversation((text.startsWith('<hook_context>') ? withoutHook(text) : text).length);
    }
    for (const call of listIn(toolCalls)) if (call?.result && isNew(`call ${stringIn(call.id)}`)) toolCall(call, log);
    if (type) followsSummary = stringIn(type) === 'gemini' && !model;
  }

  function withoutHook(text: string): string {
    const [added = '', ...typed] = text.split('</hook_context>');
    return log.withoutServedRules(added) + typed.join('');
  }

  return (entry) => {
    const { sessionId, $set, $patch } = entry ?? {};
    log.describe({ id: stringIn(sessionId) });
    // A compaction makes up a reply to its summary, and then removes the messages that the summary stands for.
    if (followsSummary && listIn($patch?.removeIds).length > 0) log.compaction();
    if ($patch) followsSummary = false;
    for (const each of [entry, ...listIn($set?.messages), ...listIn($patch?.updates)]) message(each);
  };
}

function toolCall(call: Loose, log: SessionLog): void {
  const { name, args, status, displayName, result } = call ?? {};
  const output = listIn(result)
    .map((part) => stringIn(part?.functionResponse?.response?.output))
    .join('');
  const end = output.includes(DISCOVERED) ? output.lastIndexOf(DISCOVERED) : output.length;
  const text = output.slice(0, end);
  log.conversation(jsonLength(args));
  log.laterRules(rulesIn(output.slice(end)));
  if (stringIn(status) !== 'success') return log.toolResult(text.length);
  if (stringIn(name) === 'activate_skill') {
    log.skillUsed(stringIn(args?.name));
    return log.skillText(stringIn(args?.name), text);
  }
  const [, tool, server] = /^(\S+) \((.+) MCP Server\)$/.exec(stringIn(displayName)) ?? [];
  log.toolResult((server ? log.withoutServedRules(text) : text).length);
  if (server && tool) log.serverToolUsed(server, tool);
  if (stringIn(name) === 'read_file') log.fileRead(stringIn(args?.file_path), text);
  if (['write_file', 'replace'].includes(stringIn(name))) log.fileEdited(stringIn(args?.file_path));
}
