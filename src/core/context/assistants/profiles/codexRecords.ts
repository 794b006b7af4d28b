import { basename, dirname } from 'pathe';
import { resolveFrom, toCorePath } from '../../../workspace/paths';
import {
  listIn,
  numberIn,
  stringIn,
  textsIn,
  type Loose,
  type RecordFormat,
  type RecordHome,
  type SessionFiles,
  type SessionLog,
} from '../records';

const INSTRUCTIONS =
  /^# AGENTS\.md instructions.*\s*<INSTRUCTIONS>\n(?:These AGENTS\.md instructions replace.*)?([^]*)<\/INSTRUCTIONS>/;

/** The records of all projects lie together, in folders for the year, the month and the day. */
async function rolloutsIn(home: RecordHome, folder: string, depth = 3): Promise<SessionFiles[]> {
  const found: SessionFiles[][] = [];
  for (const name of await home.list(folder)) {
    if (/^rollout-.*\.jsonl(\.zst)?$/.test(name)) found.push([{ file: `${folder}/${name}` }]);
    else if (depth > 0 && /^\d+$/.test(name)) found.push(await rolloutsIn(home, `${folder}/${name}`, depth - 1));
  }
  return found.flat();
}

export const CODEX_RECORDS: RecordFormat = {
  find: async (home) => [
    ...(await rolloutsIn(home, '.codex/sessions')),
    ...(await rolloutsIn(home, '.codex/archived_sessions')),
  ],
  skips: /^\{[^{]*"type":"(world_state|turn_context)"/,
  gaps: 'Codex names no rule, so they are matched with your files by their text.',
  reader(log) {
    let hasUsageRecords = false;
    let usedInAll = 0;
    let isReplyUncounted = false;

    /** One follows each reply. Older versions have only these, and repeat them. */
    function tokenCount(info: Loose): void {
      // A model's server need not tell its usage.
      if (!info && isReplyUncounted && !hasUsageRecords && usedInAll === 0) log.request(0);
      isReplyUncounted = false;
      const used = numberIn(info?.total_token_usage?.total_tokens);
      log.windowSize(numberIn(info?.model_context_window));
      if (!hasUsageRecords && used > usedInAll) log.request(numberIn(info?.last_token_usage?.input_tokens));
      usedInAll = Math.max(used, usedInAll);
    }

    return (entry) => {
      const { type, payload } = entry ?? {};
      const { id, cli_version, cwd, usage, info, item } = payload ?? {};
      switch (stringIn(type)) {
        case 'session_meta':
          // The older form keeps what the model asked for, and not what came of it.
          if (stringIn(payload?.history_mode) !== 'paginated') log.omitsActions();
          return log.describe({ id: stringIn(id), version: stringIn(cli_version), folder: stringIn(cwd) });
        case 'response_item':
          isReplyUncounted ||= stringIn(payload?.role) === 'assistant' || stringIn(payload?.type).endsWith('_call');
          return historyItem(payload, log);
        case 'token_usage_record':
          hasUsageRecords = true;
          return log.request(numberIn(usage?.input_tokens));
        case 'compacted':
          return log.compaction();
        case 'event_msg':
          if (info || stringIn(payload?.type) === 'token_count') return tokenCount(info);
          if (stringIn(payload?.type) === 'item_completed' && stringIn(item?.status) === 'completed') action(item, log);
      }
    };
  },
};

function historyItem(item: Loose, log: SessionLog): void {
  const { role, content, input, output } = item ?? {};
  log.conversation(stringIn(input ?? item?.arguments).length);
  for (const text of textsIn(output)) log.toolResult(text.length);
  for (const text of textsIn(content)) {
    const isUsers = stringIn(role) === 'user';
    const rules = isUsers && INSTRUCTIONS.exec(text)?.[1];
    const skill = isUsers && /^<skill>\n<name>(.+)<\/name>/.exec(text)?.[1];
    if (rules) log.startRules(rules.split('\n--- project-doc ---\n').map((part) => ({ text: part })));
    else if (skill) useSkill(skill, text, log);
    else if (stringIn(role) !== 'developer') log.conversation(text.length);
    else if (text.startsWith('<skills_instructions>')) {
      const entries = text.matchAll(/^- (\S+): .*\(file: .*/gm);
      log.skillsListed(Array.from(entries, ([line, name = '']) => ({ name, text: line })));
    } else log.withoutServedRules(text);
  }
}

function useSkill(name: string, text: string, log: SessionLog): void {
  log.skillUsed(name);
  log.skillText(name, text);
}

function action(item: Loose, log: SessionLog): void {
  const { type, server, tool, result, changes, parsed_cmd, aggregated_output, cwd } = item ?? {};
  if (stringIn(type) === 'McpToolCall') {
    log.serverToolUsed(stringIn(server), stringIn(tool));
    // The script's output, which is counted as a result, holds these rules again.
    for (const text of textsIn(result?.content)) log.toolResult(log.withoutServedRules(text).length - text.length);
  }
  if (stringIn(type) === 'FileChange' && typeof changes === 'object')
    for (const path of Object.keys(changes ?? {})) log.fileEdited(path);
  // It reads through a shell, and records what it took each command to do. They share one output.
  const commands = listIn(parsed_cmd);
  const output = stringIn(aggregated_output);
  const text = output.slice(0, output.length / commands.length);
  for (const command of commands.filter((each) => stringIn(each?.type) === 'read')) {
    const path = resolveFrom(folderAt(stringIn(cwd)), toCorePath(stringIn(command?.path)));
    if (basename(path) !== 'SKILL.md') log.fileRead(path, text);
    else {
      useSkill(basename(dirname(path)), text, log);
      log.toolResult(-text.length);
    }
  }
}

function folderAt(url: string): string {
  const path = url.replace(/^file:\/\/(\/(?=[A-Za-z]:))?/, '');
  try {
    return toCorePath(decodeURIComponent(path));
  } catch {
    return toCorePath(path);
  }
}
