import * as z from 'zod';
import { formatProblem } from '../../base/problems';
import { plural } from '../../base/text';
import { cutToLimit, scaledLimit, type TextLimit } from '../../base/textLimit';
import { defineTool, textArgument } from '../../tools/tool';
import { release, type SourcedText } from '../../workspace/release';
import { resultLimitOf } from './fittedResult';
import type { ServingHost } from './servingHost';

const USUAL_LIMIT: TextLimit = { characters: 40_000 };

export const checkRules = defineTool({
  name: 'check_rules',
  title: 'Check the rules, or a draft of THEORY.MD',
  description:
    "Hold the project's rule files against its code: gives their false claims, and those that nothing confirms. With a draft of THEORY.MD, gives that draft's faults instead: its length, log-like entries and false claims. It writes nothing.",
  input: z.object({
    theory: textArgument('The whole text that you mean to save as THEORY.MD.').optional(),
  }),
  async run({ theory }, host: ServingHost) {
    const { gate, request, signal } = host;
    const { auditReport } = await import('../auditReport');
    const report = theory ? await draftReport(theory, host) : await auditReport(gate, request, signal);
    const redacted = await gate.redact(report.text);
    const { text, problems } = await release(gate, { ...report, text: redacted.text }, 'The report');
    const limit = scaledLimit(resultLimitOf(host) ?? USUAL_LIMIT, 0.9);
    const ending = '[The rest of the report is cut. Correct these, and call again.]';
    return { text: cutToLimit(text, limit, ending), drawnFrom: report.drawnFrom, problems };
  },
});

async function draftReport(draft: string, { gate, signal }: ServingHost): Promise<SourcedText> {
  const { problemsOfDraft } = await import('../../theory/draftProblems');
  const problems = (await problemsOfDraft(gate, draft, signal)).filter(({ severity }) => severity !== 'hint');
  return { text: [`The draft has ${plural(problems.length, 'problem')}.`, ...problems.map(formatProblem)].join('\n') };
}
