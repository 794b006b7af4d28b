import { expect, it } from 'vitest';
import { CLIENTS } from '../../../src/node/connect/clients';
import { obstaclesIn } from '../../../src/node/connect/obstacles';
import { diskProject } from '../support/diskProject';

const US = 'hermes-context';
const [CLAUDE, GEMINI, HERMES] = ['.claude/settings.json', '.gemini/settings.json', '.hermes/config.yaml'];
const OPENCODE = '.config/opencode/opencode.jsonc';
const servers = { mcp_servers: { clock: {} } };

async function obstacles(id, name, settings, withHook = true) {
  const text = typeof settings === 'string' ? settings : JSON.stringify(settings);
  const { root } = diskProject({ [name]: text }, { repository: false });
  const client = CLIENTS.find((each) => each.id === id);
  return obstaclesIn(client, { home: root, env: {}, systemRoot: root }, { commandLine: ['run', 'mcp'], withHook });
}

it.each([
  ['claude', CLAUDE, { allowedMcpServers: [] }, 'allowedMcpServers'],
  ['claude', CLAUDE, { allowedMcpServers: [{ serverName: US }, { serverCommand: ['x'] }] }, 'allowedMcpServers'],
  ['claude', CLAUDE, { deniedMcpServers: [{ serverName: US }] }, 'deniedMcpServers'],
  ['claude', CLAUDE, { permissions: { deny: ['mcp__*'] } }, 'permissions.deny'],
  ['claude', CLAUDE, { disableAllHooks: true }, 'disableAllHooks'],
  ['claude', CLAUDE, '{', 'cannot be read'],
  ['claude', '.claude.json', { projects: { '/a.b': { disabledMcpServers: [US] } } }, '/a.b'],
  ['codex', '.codex/config.toml', `[mcp_servers.${US}]\nenabled = false`, 'enabled'],
  ['codex', '.codex/config.toml', 'features.hooks = false', 'features.hooks'],
  ['gemini', GEMINI, { mcp: { allowed: ['clock'] } }, 'mcp.allowed'],
  ['gemini', GEMINI, { mcp: { excluded: [US] } }, 'mcp.excluded'],
  ['gemini', GEMINI, { hooksConfig: { enabled: false } }, 'hooksConfig.enabled'],
  ['gemini', '.gemini/mcp-server-enablement.json', { [US]: { enabled: false } }, 'enabled'],
  ['opencode', OPENCODE, { tools: { '*': false, read: true } }, 'tools'],
  ['opencode', OPENCODE, { permission: 'deny' }, 'permission'],
  ['copilot', '.copilot/settings.json', { disabledMcpServers: [US] }, 'disabledMcpServers'],
  ['cursor', '.cursor/cli-config.json', { permissions: { deny: ['Mcp(*:*)'] } }, 'permissions.deny'],
  ['hermes', HERMES, { ...servers, platform_toolsets: { cli: ['web', 'clock'] } }, 'platform_toolsets.cli'],
  ['hermes', HERMES, { platform_toolsets: { cli: ['no_mcp'] } }, 'no_mcp'],
  ['hermes', HERMES, { agent: { disabled_toolsets: [US] } }, 'agent.disabled_toolsets'],
])('%s is kept out by %s with %j', async (id, name, settings, key) => {
  const found = await obstacles(id, name, settings);
  expect(found).toEqual([expect.stringContaining(key)]);
  expect(found[0]).toContain(name);
});

it.runIf(process.platform === 'linux').each([
  ['claude', 'etc/claude-code/managed-settings.json', { allowedMcpServers: [{ serverName: 'clock' }] }],
  ['claude', 'etc/claude-code/managed-mcp.json', { mcpServers: {} }],
  ['codex', 'etc/codex/requirements.toml', '[mcp_servers.clock.identity]\ncommand = "clock"'],
  ['gemini', 'etc/gemini-cli/settings.json', { mcp: { allowed: ['clock'] } }],
])("%s is kept out by an administrator's %s", async (id, name, settings) => {
  expect(await obstacles(id, name, settings)).toEqual([expect.stringContaining(name)]);
});

it.each([
  ['claude', CLAUDE, { allowedMcpServers: [{ serverName: US }], permissions: { deny: ['Read(*)', 'mcp__clock'] } }],
  ['claude', CLAUDE, { allowedMcpServers: [{ serverCommand: ['run', 'mcp'] }], disableAllHooks: true }],
  ['gemini', GEMINI, { mcp: { allowed: [US], excluded: ['clock'] } }],
  ['opencode', OPENCODE, { permission: { '*': 'deny', 'hermes-context_*': 'ask' } }],
  ['hermes', HERMES, { ...servers, platform_toolsets: { cli: ['web'], slack: ['clock', US] } }],
])('%s lets the server in though %s has %j', async (id, name, settings) => {
  expect(await obstacles(id, name, settings, false)).toEqual([]);
});
