import {
  jsonLength,
  listIn,
  nestedFiles,
  numberIn,
  stringIn,
  type Loose,
  type RecordedRule,
  type RecordFormat,
  type SessionLog,
} from '../records';

const SESSIONS = '.copilot/session-state';
const IMPORT_MARKS = /\n\n<imported_custom_instruction source="(.+?)">\n|\n<\/imported_custom_instruction>/g;

export const COPILOT_RECORDS: RecordFormat = {
  find: async (home) => (await home.list(SESSIONS)).map((id) => ({ file: `${SESSIONS}/${id}/events.jsonl` })),
  skips: /^\{"type":"(model\.|assistant\.turn_|session\.shutdown)/,
  subagentOf: (entry) => stringIn(entry?.agentId),
  omitsSubagentsRules: true,
  gaps: 'Copilot CLI names no rule of the start, so those are matched by their text. Later ones have the size of today.',
  reader,
};

function reader(log: SessionLog): (entry: Loose) => void {
  const calls = new Map<string, { read: string; edited: string; server: string; tool: string }>();
  let isReplyCounted = false;

  function called(call: Loose): void {
    const { toolCallId, toolName, mcpServerName, mcpToolName } = call ?? {};
    const pathFor = (...tools: string[]) => (tools.includes(stringIn(toolName)) ? stringIn(call?.arguments?.path) : '');
    const [server, tool] = [stringIn(mcpServerName), stringIn(mcpToolName)];
    calls.set(stringIn(toolCallId), { read: pathFor('view'), edited: pathFor('create', 'edit'), server, tool });
  }

  function answered(answer: Loose): void {
    const { toolCallId, success, result, fileEdits, toolTelemetry } = answer ?? {};
    const { read, edited, server, tool = '' } = (success && calls.get(stringIn(toolCallId))) || {};
    const text = stringIn(result?.content);
    calls.delete(stringIn(toolCallId));
    log.toolResult((server ? log.withoutServedRules(text) : text).length);
    if (server) log.serverToolUsed(server, tool);
    if (read && stringIn(toolTelemetry?.properties?.viewType) !== 'directory') log.fileRead(read, text);
    for (const path of [edited, ...listIn(fileEdits).map((edit) => edit?.path)]) log.fileEdited(stringIn(path));
  }

  return (entry) => {
    const { type, data } = entry ?? {};
    const { sessionId, copilotVersion, context, content, usage, kind, name, output } = data ?? {};
    switch (stringIn(type)) {
      case 'session.start':
        return log.describe({
          id: stringIn(sessionId),
          version: stringIn(copilotVersion),
          folder: stringIn(context?.cwd),
        });
      case 'session.resume':
        return log.laterRulesDropped();
      case 'system.message':
        return prompt(stringIn(content), log);
      case 'system.notification':
        if (stringIn(kind?.type) === 'instruction_discovered') log.laterRules([{ path: stringIn(kind?.sourcePath) }]);
        return;
      case 'hook.end':
        return log.conversation(log.withoutServedRules(stringIn(output?.additionalContext)).length);
      case 'user.message':
        return log.conversation(stringIn(content).length);
      case 'session.usage_record':
        isReplyCounted = true;
        log.windowSize(numberIn(usage?.maxPromptTokens));
        return log.request(numberIn(usage?.inputTokens));
      case 'assistant.message':
        if (!isReplyCounted) log.request(0);
        isReplyCounted = false;
        return log.conversation(stringIn(content).length + jsonLength(data?.toolRequests));
      case 'tool.execution_start':
        return called(data);
      case 'tool.execution_complete':
        return answered(data);
      case 'skill.invoked':
        log.skillUsed(stringIn(name));
        return log.skillText(stringIn(name), stringIn(content));
      case 'session.compaction_complete':
        if (data?.success) log.compaction();
    }
  };
}

/** The rules follow the tools. Each file has tags of its own, but those from a folder of rules come after, bare. */
function prompt(text: string, log: SessionLog): void {
  const [tools = '', ...rest] = text.split('\n</tools>\n');
  const skills = tools.matchAll(/^<skill>\n\s*<name>(.+)<\/name>[^]*?<\/skill>/gm);
  log.skillsListed(Array.from(skills, ([entry, name = '']) => ({ name, text: entry })));
  if (rest.length === 0) return;
  const [rules = ''] = rest.join('\n</tools>\n').split('\n<system_notifications>\n');
  const parts = rules.split(/^<\/?custom_instruction>$/m);
  log.startRules(
    parts.flatMap((part, at): RecordedRule[] =>
      at % 2 === 1 ? nestedFiles(part, IMPORT_MARKS) : [{ text: part, isAmongPrompt: true }],
    ),
  );
}
