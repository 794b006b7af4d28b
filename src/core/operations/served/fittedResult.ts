import { cutToLimit, scaledLimit, shareOfLimit, type TextLimit } from '../../base/textLimit';
import { loadTokenCounter } from '../../base/tokens';
import { assistantWithId } from '../../context/assistants/table';
import { callTool, LEAST_TOKENS, type Tool, type ToolResult, type UncheckedArguments } from '../../tools/tool';
import { release } from '../../workspace/release';
import type { ServingHost } from './servingHost';

const MOST_CALLS = 3;

/** Absent for a caller that is not known to cut a tool's result. */
export const resultLimitOf = ({ reader }: ServingHost): TextLimit | undefined =>
  assistantWithId(reader?.assistant)?.connection?.resultLimit;

/**
 * Calls a tool, and again with a smaller budget while the caller would cut its answer: a tool knows best what to leave
 * out. `finish` makes the whole answer of a result, within the limit that it is given.
 */
export async function callWithinLimit<Answer extends { text: string }>(
  tool: Tool<ServingHost>,
  input: UncheckedArguments,
  host: ServingHost,
  finish: (result: ToolResult, limit?: TextLimit) => Promise<Answer>,
): Promise<Answer> {
  const limit = resultLimitOf(host);
  let result = await callTool(tool, input, host);
  if (!limit) return finish(result);
  const ending = '[Cut here, since your client takes no longer result. Ask for less at a time.]';
  for (let calls = 1, room = 1; ; calls++) {
    const answer = await finish(result, limit);
    const share = shareOfLimit(answer.text, limit);
    if (share <= 1) return answer;
    room *= 0.9;
    if (calls === MOST_CALLS) {
      // Secrets are hidden before a cut can split one. The notes need room too.
      const { text } = await release(host.gate, result, 'This answer');
      return finish({ ...result, text: cutToLimit(text, scaledLimit(limit, 0.7), ending) }, limit);
    }
    const tokens = Math.max(LEAST_TOKENS, Math.floor(((await loadTokenCounter())(result.text) * room) / share));
    // Attachments get half of the window.
    result = await callTool(tool, { ...input, tokens }, { ...host, window: 2 * tokens });
  }
}
