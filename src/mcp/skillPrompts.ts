import type { McpServer } from '@modelcontextprotocol/server';
import { splitFrontmatter } from '../core/context/formats/frontmatter';
import { readBuiltInSkills } from '../node/builtInSkills';

export interface SkillPrompt {
  name: string;
  description?: string;
  text: string;
}

/** The built-in skills as prompts, which most clients show as slash commands. */
export async function readSkillPrompts(dist: string): Promise<SkillPrompt[]> {
  const prompts = (await readBuiltInSkills(dist)).map(async ({ name, text }) => {
    const { header, body } = await splitFrontmatter(text);
    return { name, description: header.text('description'), text: `${body.trim()}\n\nDo this for the project now.` };
  });
  return Promise.all(prompts);
}

export function registerPrompts(mcp: McpServer, prompts: SkillPrompt[]): void {
  for (const { name, description, text } of prompts)
    mcp.registerPrompt(name, { description }, () => ({
      messages: [{ role: 'user', content: { type: 'text', text } }],
    }));
}
