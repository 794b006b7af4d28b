import { expect, it } from 'vitest';
import { ruleFilesIn } from '../../realPeers/ruleFiles';
import { scratchFolder } from '../../realPeers/scratch';

it('gives a real assistant nothing of a project that could run or lead outside', () => {
  const kept = { 'AGENTS.md': 'A', 'CLAUDE.md': { link: 'AGENTS.md' }, 'docs/a.md': 'D', '.claude/rules/r.md': 'R' };
  const folder = scratchFolder({
    ...kept,
    'GEMINI.md': { link: `${scratchFolder({ 'a.md': 'OUTSIDE' })}/a.md` },
    '.mcp.json': '{}',
    '.claude/agents/a.md': '---\nhooks: {}\n---\n',
    '.claude/skills': { link: '../docs' },
    '.opencode': { link: 'docs' },
    '.claude/settings.json': '{"hooks": {}, "claudeMdExcludes": ["a"]}',
    '.codex/config.toml': 'project_doc_max_bytes = 9\n[mcp_servers.a]\ncommand = "a"\n',
    'opencode.json': '{"plugin": ["a"], "instructions": ["docs/*.md", "~/a.md", "https://example.com/a.md"]}',
  });
  expect(ruleFilesIn(folder)).toEqual({
    ...kept,
    '.claude/settings.json': '{"claudeMdExcludes":["a"]}',
    '.codex/config.toml': 'project_doc_max_bytes = 9\n',
    'opencode.json': '{"instructions":["docs/*.md"]}',
  });
});
