import {
  jsonLength,
  listIn,
  numberIn,
  stringIn,
  textsIn,
  type Loose,
  type RecordedRule,
  type RecordFormat,
  type SessionFiles,
  type SessionLog,
} from '../records';

const PROJECTS = '.claude/projects';
const EDITING_TOOLS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit'];

/** A folder's records lie under its path, with dashes for all but letters and digits. A long one ends in a hash. */
const slugOf = (folder: string): string =>
  folder
    .replace(/[^a-z\d]/gi, '-')
    .slice(0, 200)
    .toLowerCase();

export const CLAUDE_RECORDS: RecordFormat = {
  async find(home, checkouts) {
    const found: SessionFiles[] = [];
    for (const slug of await home.list(PROJECTS)) {
      if (!checkouts.some((checkout) => slugOf(slug).startsWith(slugOf(checkout)))) continue;
      for (const name of await home.list(`${PROJECTS}/${slug}`)) {
        const id = /^(?!agent-)(.+)\.jsonl$/.exec(name)?.[1];
        if (id) found.push({ file: `${PROJECTS}/${slug}/${name}`, subagents: `${PROJECTS}/${slug}/${id}/subagents` });
      }
    }
    return found;
  },
  skips: /^\{"type":"(api-request|call-started|file-history|queue-)|^\{[^{]*"attachment":\{"type":"prompt_snapshot"/,
  // It holds a tool's result again.
  skipsFromKey: 'toolUseResult',
  ownWorktree: /^.*\/\.claude\/worktrees\/[^/]+/,
  reader,
};

function reader(log: SessionLog): (entry: Loose) => void {
  const calls = new Map<string, { name: string; path: string; skill: string }>();
  let [lastReply, lastCommand] = ['', ''];
  let lastSkill: { call: string; name: string } | undefined;

  function reply(message: Loose): void {
    // It writes its own errors as replies.
    if (stringIn(message?.model) === '<synthetic>') return;
    const { input_tokens, cache_creation_input_tokens, cache_read_input_tokens } = message?.usage ?? {};
    // Each part of a reply has a line of its own.
    if (stringIn(message?.id) !== lastReply)
      log.request(numberIn(input_tokens) + numberIn(cache_creation_input_tokens) + numberIn(cache_read_input_tokens));
    lastReply = stringIn(message?.id);
    for (const part of listIn(message?.content)) {
      const { id, name, input, text, thinking } = part ?? {};
      log.conversation(stringIn(text ?? thinking).length + jsonLength(input));
      const path = stringIn(input?.file_path ?? input?.notebook_path);
      if (input) calls.set(stringIn(id), { name: stringIn(name), path, skill: stringIn(input.skill) });
    }
  }

  function result(part: Loose): void {
    const id = stringIn(part?.tool_use_id);
    const { name = '', path = '', skill = '' } = (!part?.is_error && calls.get(id)) || {};
    const [, server, tool] = /^mcp__(.+?)__(.+)/.exec(name) ?? [];
    const text = textsIn(part?.content).join('\n');
    calls.delete(id);
    log.toolResult((server ? log.withoutServedRules(text) : text).length);
    if (server && tool) log.serverToolUsed(server, tool);
    if (name === 'Read') log.fileRead(path, text);
    if (EDITING_TOOLS.includes(name)) log.fileEdited(path);
    if (name === 'Skill') {
      lastSkill = { call: id, name: skill.replace(/^\//, '') };
      log.skillUsed(lastSkill.name);
    }
  }

  /** A skill's text follows its call, or the slash command that the user typed. */
  function userText(text: string, entry: Loose): void {
    if (lastSkill && stringIn(entry?.sourceToolUseID) === lastSkill.call) return log.skillText(lastSkill.name, text);
    if (entry?.isMeta && lastCommand && text.startsWith('Base directory for this skill: ')) {
      log.skillUsed(lastCommand);
      return log.skillText(lastCommand, text);
    }
    lastCommand = /^<command-message>.*\s*<command-name>\/(\S+)</.exec(text)?.[1] ?? '';
    log.conversation(text.length);
  }

  return (entry) => {
    const { type, subtype, message, sessionId, version, cwd } = entry ?? {};
    if (cwd) log.describe({ id: stringIn(sessionId), version: stringIn(version), folder: stringIn(cwd) });
    if (stringIn(subtype) === 'compact_boundary') log.compaction();
    if (stringIn(type) === 'attachment') attachment(entry?.attachment, log);
    if (stringIn(type) === 'assistant') reply(message);
    if (stringIn(type) !== 'user') return;
    for (const part of listIn(message?.content)) if (part?.tool_use_id) result(part);
    for (const text of textsIn(message?.content)) userText(text, entry);
  };
}

const ruleIn = (file: Loose): RecordedRule => ({ path: stringIn(file?.path), text: stringIn(file?.content) });

function attachment(attached: Loose, log: SessionLog): void {
  const { type, files, changed, content, filename } = attached ?? {};
  switch (stringIn(type)) {
    case 'instructions':
      return changed ? log.laterRules(listIn(files).map(ruleIn)) : log.startRules(listIn(files).map(ruleIn));
    case 'nested_memory':
      return log.laterRules([ruleIn(content)]);
    case 'hook_additional_context':
      for (const text of textsIn(content)) hookContext(text, log);
      return;
    case 'skill_listing': {
      const entries = stringIn(content).split(/\n(?=- )/);
      return log.skillsListed(entries.map((text) => ({ name: /^- (\S+?):?(?:\s|$)/.exec(text)?.[1] ?? '', text })));
    }
    // One that the user mentioned.
    case 'file':
      log.toolResult(stringIn(content?.file?.content).length);
      return log.fileRead(stringIn(filename), stringIn(content?.file?.content));
  }
}

/** A nested AGENTS.md arrives as the text of a hook. */
function hookContext(text: string, log: SessionLog): void {
  const [before, ...parts] = text.split(/^Contents of ((?:\/|[A-Za-z]:\\).+):\n\n/m);
  if (before) return log.conversation(log.withoutServedRules(text).length);
  log.laterRules(parts.flatMap((path, at) => (at % 2 === 0 ? { path, text: parts[at + 1] } : [])));
}
