/** The built-in skill that audits the rules, and the checker's report that it starts from. */
import { messageOf, problem } from '../core/base/problems';
import { SKILL } from '../core/context/assistants/formatParts';
import { splitFrontmatter } from '../core/context/formats/frontmatter';
import type { ContextRequest } from '../core/context/projectContext';
import type { Callable } from '../core/context/skills/callables';
import { auditReport } from '../core/operations/auditReport';
import { redacted } from '../core/references/redaction';
import type { ReferenceHost, Resolved } from '../core/references/reference';
import type { SlashCall } from '../core/request/gather';
import type { ChatHost } from './host';

export const AUDIT_RULES = 'audit-rules';
const REPORT = "The checker's report";

export async function auditSkillOf(host: ChatHost): Promise<Callable> {
  const { file, text } = await host.builtInSkill(AUDIT_RULES);
  return {
    file,
    format: SKILL,
    name: AUDIT_RULES,
    description: 'Hold the rules against the code, and propose corrections',
    hint: '[files or a topic]',
    forModel: false,
    forUser: true,
    builtInText: (await splitFrontmatter(text)).body.trim(),
  };
}

export const AUDIT_REPORT: SlashCall['supplement'] = { label: REPORT, resolve: resolveReport };

async function resolveReport({ gate, signal, isDraft }: ReferenceHost, request: ContextRequest): Promise<Resolved> {
  if (isDraft) return { state: 'inactive', note: 'Made on sending' };
  try {
    const { text, drawnFrom } = await auditReport(gate, request, signal);
    return { ...(await redacted(gate, { text: REPORT }, text)), drawnFrom };
  } catch (error) {
    const message = `${REPORT} could not be made: ${messageOf(error)}. Send the message again.`;
    return { state: 'unreadable', problems: [problem('reference.failed', message)] };
  }
}
