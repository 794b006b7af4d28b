import type { ProjectSettings } from '../context/projectContext';
import type { ToolSchema } from '../model/messages';
import { editFile } from './editFile';
import { readFile } from './readFile';
import { readSkill } from './readSkill';
import { repoMap } from './repoMap';
import { searchFiles } from './searchFiles';
import { ToolError, type ToolHost, type ToolResult } from './tool';
import { updateTheory } from './updateTheory';

const TOOLS = [readFile, searchFiles, repoMap, readSkill, editFile, updateTheory];

/** As the model wrote it: `input` may be malformed JSON. */
interface Call {
  name: string;
  input: string;
}

const toolNamed = (name: string) => TOOLS.find(({ schema }) => schema.name === name);

/** The tools that a project's `.hermes.md` leaves. */
export function toolsFor({ tools, theory, hasSkills }: ProjectSettings): ToolSchema[] {
  return TOOLS.filter((tool) => (theory || tool !== updateTheory) && (hasSkills || tool !== readSkill))
    .map(({ schema }) => schema)
    .filter(({ name }) => tools?.includes(name) ?? true);
}

export const namesOfTools = (tools: ToolSchema[]): string => tools.map(({ name }) => name).join(', ') || 'none';

/** Runs one call. A wrong call gives an error result; it rejects only when it is cancelled. */
export async function runTool(call: Call, offered: ToolSchema[], host: ToolHost): Promise<ToolResult> {
  const tool = offered.some(({ name }) => name === call.name) ? toolNamed(call.name) : undefined;
  const input = argumentsOf(call);
  try {
    if (!tool) throw new ToolError(`There is no such tool. The tools are: ${namesOfTools(offered)}.`);
    if (!input) throw new ToolError('The arguments are not valid JSON. Send one JSON object.');
    return await tool.run(input, host);
  } catch (error) {
    if (!(error instanceof ToolError)) throw error;
    return { text: error.message, isError: true };
  }
}

/** How a call shows in the reply. */
export function labelOfCall(call: Call): { title: string; kind: string } {
  const { verb = call.name, kind = 'other', subject = '' } = toolNamed(call.name)?.label ?? {};
  const input = argumentsOf(call) ?? {};
  const value = typeof subject === 'string' ? input[subject] : subject(input);
  return { kind, title: `${verb} ${typeof value === 'string' ? value : ''}`.trim() };
}

/** The path that a call names, as the model wrote it. */
export function pathOfCall(call: Call): string | undefined {
  const path = argumentsOf(call)?.path;
  return typeof path === 'string' ? path : undefined;
}

function argumentsOf({ input }: Call): Record<string, unknown> | undefined {
  try {
    return { ...(JSON.parse(input.trim() || '{}') as object) };
  } catch {
    return undefined;
  }
}
