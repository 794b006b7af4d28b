import * as z from 'zod';
import type { ProjectSettings } from '../context/projectContext';
import type { ToolSchema } from '../model/messages';
import type { GatePolicy } from '../workspace/gate';
import { editFile, pathsIn } from './editFile';
import { readFile } from './readFile';
import { readSkill } from './readSkill';
import { repoMap } from './repoMap';
import { runCommand } from './runCommand';
import { searchDocsInChat } from './searchDocs';
import { searchFiles } from './searchFiles';
import { callTool, errorResult, type Tool, type ToolHost, type ToolResult } from './tool';
import { updateTheory } from './updateTheory';

const TOOLS = [readFile, searchFiles, repoMap, searchDocsInChat, readSkill, editFile, runCommand, updateTheory];

/** As the model wrote it: `input` may be malformed JSON. */
interface WrittenCall {
  name: string;
  input: string;
  /** Set where its reply did not end by itself. */
  isCutShort?: boolean;
}

const CUT_SHORT =
  'Your reply reached its length limit, so the arguments were lost and nothing was done. Do it in smaller steps.';

const toolNamed = (name: string) => TOOLS.find((tool) => tool.name === name);

function schemaOf({ name, description, input }: Tool): ToolSchema {
  const { type, properties, required = [] } = z.toJSONSchema(input, { io: 'input' });
  return { name, description, parameters: { type, properties, required } };
}

/** The tools that a project's `.hermes.md` leaves. Restricted Mode runs no command. */
export function toolsFor({ tools, theory, hasSkills }: ProjectSettings, policy?: GatePolicy): ToolSchema[] {
  return TOOLS.filter((tool) => (theory || tool !== updateTheory) && (hasSkills || tool !== readSkill))
    .filter((tool) => !policy?.restricted || tool !== runCommand)
    .filter(({ name }) => tools?.includes(name) ?? true)
    .map(schemaOf);
}

export const namesOfTools = (tools: ToolSchema[]): string => tools.map(({ name }) => name).join(', ') || 'none';

/** Runs one call. A wrong call gives an error result; it rejects only when it is cancelled. */
export async function runTool(call: WrittenCall, offered: ToolSchema[], host: ToolHost): Promise<ToolResult> {
  const tool = offered.some(({ name }) => name === call.name) ? toolNamed(call.name) : undefined;
  const input = argumentsOf(call);
  if (!tool) return errorResult(`There is no such tool. The tools are: ${namesOfTools(offered)}.`);
  if (call.isCutShort && Object.keys(input ?? {}).length === 0) return errorResult(CUT_SHORT);
  return input ? callTool(tool, input, host) : errorResult('The arguments are not valid JSON. Send one JSON object.');
}

/** How a call shows in the reply. */
export function labelOfCall(call: WrittenCall): { title: string; kind: string } {
  const { verb = call.name, kind = 'other', subject = '' } = toolNamed(call.name)?.label ?? {};
  const input = argumentsOf(call) ?? {};
  const value = typeof subject === 'string' ? input[subject] : subject(input);
  return { kind, title: `${verb} ${typeof value === 'string' ? value : ''}`.trim() };
}

/** The paths that a call names, as the model wrote them. */
export const pathsOfCall = (call: WrittenCall): string[] => pathsIn(argumentsOf(call) ?? {});

function argumentsOf({ input }: WrittenCall): Record<string, unknown> | undefined {
  try {
    return { ...(JSON.parse(input.trim() || '{}') as object) };
  } catch {
    return undefined;
  }
}
