const KEY = 'made-up';

/**
 * By the id in the table of assistants: what points an assistant at the model at `url`, the arguments before a prompt
 * that make it take one turn and end, how that model calls its tools and ours, and the flags that stand for a user's
 * approval of our server and hook.
 */
export const SETUPS = {
  opencode: {
    home: (url) => ({
      '.config/opencode/opencode.json': JSON.stringify({
        autoupdate: false,
        model: 'scripted/first',
        permission: { edit: 'ask' },
        provider: {
          scripted: {
            npm: '@ai-sdk/openai-compatible',
            options: { baseURL: `${url}/v1`, apiKey: KEY },
            models: { first: {}, second: {} },
          },
        },
      }),
    }),
    env: () => ({ OPENCODE_DISABLE_MODELS_FETCH: '1', OPENCODE_DISABLE_LSP_DOWNLOAD: '1', npm_config_offline: 'true' }),
    oneTurn: ['run', '--title', 'One turn'],
    served: (name, input) => ({ name: `hermes-context_${name}`, input }),
    approvals: [],
    read: (filePath) => ({ name: 'read', input: { filePath } }),
    edit: (filePath, oldString, newString) => ({ name: 'edit', input: { filePath, oldString, newString } }),
    write: (filePath, content) => ({ name: 'write', input: { filePath, content } }),
  },
  gemini: {
    home: (_, root) => ({
      '.gemini/settings.json': JSON.stringify({
        model: { name: 'pro' },
        general: { enableAutoUpdate: false },
        privacy: { usageStatisticsEnabled: false },
        security: { auth: { selectedType: 'gemini-api-key' } },
      }),
      '.gemini/trustedFolders.json': JSON.stringify({ [root]: 'TRUST_FOLDER' }),
    }),
    env: (url) => ({ GEMINI_API_KEY: KEY, GOOGLE_GEMINI_BASE_URL: url }),
    oneTurn: ['-p'],
    served: (name, input) => ({ name: `mcp_hermes-context_${name}`, input }),
    approvals: ['--allowed-mcp-server-names', 'hermes-context', '--approval-mode', 'yolo'],
    read: (file_path) => ({ name: 'read_file', input: { file_path } }),
    edit: (file_path, old_string, new_string) => ({
      name: 'replace',
      input: { file_path, old_string, new_string, instruction: 'Change it' },
    }),
    write: (file_path, content) => ({ name: 'write_file', input: { file_path, content } }),
  },
  claude: {
    home: (_, root) => ({ '.claude.json': JSON.stringify({ projects: { [root]: { hasTrustDialogAccepted: true } } }) }),
    oneTurn: ['-p'],
    env: (url) => ({ ANTHROPIC_API_KEY: KEY, ANTHROPIC_BASE_URL: url, CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1' }),
    served: (name, input) => ({ name: `mcp__hermes-context__${name}`, input }),
    approvals: ['--allowedTools', 'mcp__hermes-context'],
    read: (file_path) => ({ name: 'Read', input: { file_path } }),
  },
  codex: {
    home: (url, root) => ({
      '.codex/config.toml': [
        'model_provider = "scripted"',
        'check_for_update_on_startup = false',
        'analytics.enabled = false',
        'features = { plugins = false, apps = false, daemon_auto_start = false }',
        `projects.${JSON.stringify(root)}.trust_level = "trusted"`,
        `model_providers.scripted = { name = "scripted", base_url = "${url}/v1", env_key = "SCRIPTED_KEY" }`,
      ].join('\n'),
    }),
    env: () => ({ SCRIPTED_KEY: KEY }),
    oneTurn: ['exec'],
    served: (name, input) => ({
      name: 'exec',
      input: `text((await tools.mcp__hermes_context__${name}(${JSON.stringify(input)})).content[0].text)`,
    }),
    approvals: ['--dangerously-bypass-hook-trust'],
    read: (file) => ({ name: 'exec', input: `text(await tools.exec_command({ cmd: "cat '${file}'", login: false }))` }),
  },
  copilot: {
    home: (_, root) => ({ '.copilot/config.json': JSON.stringify({ trustedFolders: [root] }) }),
    oneTurn: ['--disable-client-telemetry', '-p'],
    env: (url) => ({
      COPILOT_OFFLINE: 'true',
      COPILOT_AUTO_UPDATE: 'false',
      COPILOT_MODEL: 'claude-sonnet-4.5',
      COPILOT_PROVIDER_BASE_URL: `${url}/v1`,
      COPILOT_PROVIDER_API_KEY: KEY,
    }),
    served: (name, input) => ({ name: `hermes-context-${name}`, input }),
    approvals: ['--allow-tool', 'hermes-context'],
    read: (path) => ({ name: 'view', input: { path } }),
  },
};
