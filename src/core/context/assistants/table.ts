import type { Assistant, AssistantLabel } from './assistant';
import { CLAUDE } from './profiles/claude';
import { CLINE } from './profiles/cline';
import { CODEX } from './profiles/codex';
import { COPILOT } from './profiles/copilot';
import { CURSOR } from './profiles/cursor';
import { GEMINI } from './profiles/gemini';
import { HERMES } from './profiles/hermes';
import { OPENCODE } from './profiles/opencode';
import { VSCODE } from './profiles/vscode';

export const ASSISTANTS: Assistant[] = [CLAUDE, CODEX, GEMINI, OPENCODE, COPILOT, CURSOR, CLINE, VSCODE, HERMES];

export const assistantWithId = (id?: string): Assistant | undefined => ASSISTANTS.find((each) => each.id === id);

export const labelOf = ({ id, name, basis, version }: Assistant): AssistantLabel => ({ id, name, basis, version });
