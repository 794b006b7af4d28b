import fs from 'node:fs';
import path from 'node:path';

/**
 * Writes made-up records in the forms that the real assistants write, which `test/realPeers` checks our readers against.
 * A step is one of `{ read, text, rules }`, `{ edit }`, `{ skill }`, `{ tool }`, `{ say }` and `{ compact }`. `rules` maps
 * a path from `root` to its text: those of the session are the first, and those of a read arrive with it.
 */
export function writeSession(
  home,
  assistant,
  { id, root, folder = root, time = Date.now(), rules, skills = [], steps = [] },
) {
  const session = { id, root, folder, rules: rules && Object.entries(rules), skills, home };
  const { file, start, step, request } = FORMS[assistant](session);
  let tokens = 10_000;
  const entries = [...start, ...request(tokens, 'first')];
  for (const [at, each] of steps.entries()) {
    const { read, edit } = each;
    const filled = {
      ...each,
      call: `call${at}`,
      file: path.join(root, read ?? edit ?? ''),
      rules: Object.entries(each.rules ?? {}),
    };
    tokens = each.compact ? 10_000 : tokens + Math.ceil((each.text ?? each.say ?? '').length / 4) + 10;
    entries.push(...step(filled), ...request(tokens, `reply${at}`));
  }
  const timestamp = new Date(time).toISOString();
  const target = path.join(home, file);
  fs.mkdirSync(path.dirname(target), { recursive: true });
  fs.writeFileSync(target, entries.map((entry) => `${JSON.stringify({ ...entry, timestamp })}\n`).join(''));
  return target;
}

const SKILL_TEXT = 'PRIVATE skill text';
const when = (condition, ...entries) => (condition ? entries : []);

const FORMS = {
  claude({ id, root, folder, rules, skills }) {
    const line = (type, rest) => ({ type, timestamp: '', ...rest, cwd: folder, sessionId: id, version: '2.1.400' });
    const attach = (type, rest) => line('attachment', { attachment: { type, ...rest } });
    const user = (content, rest?) => line('user', { message: { role: 'user', content }, ...rest });
    const fileOf = ([name, content]) => ({ path: path.join(root, name), content });
    let reply;
    const use = (call, name, input, content = 'Done') => [
      line('assistant', { message: { id: reply, content: [{ type: 'tool_use', id: call, name, input }] } }),
      user([{ type: 'tool_result', tool_use_id: call, content }], { toolUseResult: { file: { content } } }),
    ];
    return {
      file: `.claude/projects/${folder.replace(/[^a-z\d]/gi, '-')}/${id}.jsonl`,
      start: [
        user('PRIVATE question'),
        attach('skill_listing', { content: skills.map((name) => `- ${name}: PRIVATE description`).join('\n') }),
        ...when(rules, attach('instructions', { files: rules?.map(fileOf) })),
      ],
      request: (tokens, name) => [
        line('assistant', {
          message: { id: (reply = name), content: [], usage: { input_tokens: 5, cache_read_input_tokens: tokens - 5 } },
        }),
      ],
      step: ({ call, file, read, text, edit, skill, tool, say, compact, rules }) => [
        ...when(read, ...use(call, 'Read', { file_path: file }, text)),
        ...rules.map((rule) => attach('nested_memory', { content: fileOf(rule) })),
        ...when(edit, ...use(call, 'Edit', { file_path: file })),
        ...when(skill, ...use(call, 'Skill', { skill }), user(SKILL_TEXT, { isMeta: true, sourceToolUseID: call })),
        ...when(tool, ...use(call, `mcp__${tool?.join('__')}`, {}, text)),
        ...when(say, user(say)),
        ...when(compact, line('system', { subtype: 'compact_boundary' })),
      ],
    };
  },

  codex({ id, root, folder, rules, skills }) {
    const item = (payload) => ({ type: 'response_item', payload });
    const message = (role, text) => item({ type: 'message', role, content: [{ type: 'input_text', text }] });
    const done = (type, rest, output = 'Done') => [
      { type: 'event_msg', payload: { type: 'item_completed', item: { type, status: 'completed', ...rest } } },
      item({ type: 'custom_tool_call_output', output }),
    ];
    const cat = (path, text) =>
      done('CommandExecution', { parsed_cmd: [{ type: 'read', path }], aggregated_output: text }, text);
    const joined = rules?.map(([, text]) => text).join('\n\n');
    return {
      file: `.codex/sessions/2026/01/02/rollout-${id}.jsonl`,
      start: [
        {
          type: 'session_meta',
          payload: {
            id,
            cwd: folder,
            cli_version: '0.200.0',
            history_mode: 'paginated',
            base_instructions: 'x'.repeat(18_000),
          },
        },
        message(
          'developer',
          `<skills_instructions>\n${skills.map((name) => `- ${name}: (file: SKILL.md)\n`).join('')}`,
        ),
        ...when(
          rules,
          message('user', `# AGENTS.md instructions for ${folder}\n\n<INSTRUCTIONS>\n${joined}\n</INSTRUCTIONS>`),
        ),
        message('user', 'PRIVATE question'),
      ],
      request: (input_tokens) => [{ type: 'token_usage_record', payload: { usage: { input_tokens } } }],
      step: ({ file, read, text, edit, skill, tool, say, compact }) => [
        ...when(read, ...cat(file, text)),
        ...when(edit, ...done('FileChange', { changes: { [file]: {} } })),
        ...when(skill, ...cat(`${root}/.agents/skills/${skill}/SKILL.md`, SKILL_TEXT)),
        ...when(
          tool,
          ...done('McpToolCall', { server: tool?.[0], tool: tool?.[1], result: { content: [{ text }] } }, text),
        ),
        ...when(say, message('user', say)),
        ...when(compact, { type: 'compacted', payload: {} }),
      ],
    };
  },

  gemini({ id, root, folder, rules = [], home }) {
    const name = folder.replace(/\W/g, '');
    const index = path.join(home, '.gemini/projects.json');
    const { projects } = fs.existsSync(index) ? JSON.parse(fs.readFileSync(index, 'utf8')) : { projects: {} };
    fs.mkdirSync(path.dirname(index), { recursive: true });
    fs.writeFileSync(index, JSON.stringify({ projects: { ...projects, [folder]: name } }));
    const context = (files) =>
      files
        .map(([file, text]) => `--- Context from: ${root}/${file} ---\n${text}\n--- End of Context from: ${file} ---\n`)
        .join('');
    const user = (id, text) => ({ id, type: 'user', content: [{ text }] });
    const use = (id, name, args, output = 'Done', displayName?) => {
      const result = [{ functionResponse: { id, response: { output } } }];
      const toolCalls = [{ id, name, args, displayName, status: 'success', result }];
      return [
        { id, type: 'gemini', model: 'm', toolCalls },
        { id: `${id}+`, type: 'user', content: result },
      ];
    };
    return {
      file: `.gemini/tmp/${name}/chats/session-2026-01-02T03-04-${id.replace(/\W/g, '').slice(0, 8)}.jsonl`,
      start: [
        { sessionId: id },
        user('context', `<session_context>\n${context(rules)}`),
        user('q', 'PRIVATE question'),
      ],
      request: (input, id) => [{ id, type: 'gemini', model: 'm', content: '', tokens: { input } }],
      step({ call, file: file_path, read, text, edit, skill, tool, say, compact, rules }) {
        const found = rules.length > 0 ? `\n\n--- Newly Discovered Project Context ---\n${context(rules)}` : '';
        return [
          ...when(read, ...use(call, 'read_file', { file_path }, text + found)),
          ...when(edit, ...use(call, 'replace', { file_path })),
          ...when(skill, ...use(call, 'activate_skill', { name: skill }, SKILL_TEXT)),
          ...when(tool, ...use(call, 'mcp', {}, text, `${tool?.[1]} (${tool?.[0]} MCP Server)`)),
          ...when(say, user(call, say)),
          ...when(compact, { id: call, type: 'gemini', content: [] }, { $patch: { removeIds: ['q'] } }),
        ];
      },
    };
  },

  copilot({ id, folder, rules = [], skills }) {
    const event = (type, data) => ({ type, data });
    const use = (toolCallId, start, content = 'Done') => [
      event('tool.execution_start', { toolCallId, ...start }),
      event('tool.execution_complete', { toolCallId, success: true, result: { content, detailedContent: content } }),
    ];
    const listed = skills.map((name) => `<skill>\n<name>${name}</name>\n</skill>\n`).join('');
    const instructions = rules.map(([, text]) => `<custom_instruction>\n${text}\n</custom_instruction>\n`).join('');
    return {
      file: `.copilot/session-state/${id}/events.jsonl`,
      start: [
        event('session.start', { sessionId: id, copilotVersion: '1.1.0', context: { cwd: folder } }),
        event('user.message', { content: 'PRIVATE question' }),
        event('system.message', { content: `<tools>\n${listed}\n</tools>\n${instructions}Be helpful.` }),
      ],
      request: (inputTokens) => [
        event('session.usage_record', { usage: { inputTokens } }),
        event('assistant.message', {}),
      ],
      step: ({ call, file: path, read, text, edit, skill, tool, say, compact, rules }) => [
        ...when(read, ...use(call, { toolName: 'view', arguments: { path } }, text)),
        ...rules.map(([sourcePath]) =>
          event('system.notification', { kind: { type: 'instruction_discovered', sourcePath } }),
        ),
        ...when(edit, ...use(call, { toolName: 'edit', arguments: { path } })),
        ...when(skill, event('skill.invoked', { name: skill, content: SKILL_TEXT })),
        ...when(tool, ...use(call, { mcpServerName: tool?.[0], mcpToolName: tool?.[1] }, text)),
        ...when(say, event('user.message', { content: say })),
        ...when(compact, event('session.compaction_complete', { success: true })),
      ],
    };
  },
};
