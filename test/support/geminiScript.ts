import type { ServerResponse } from 'node:http';
import { inputOf, playFlow, usageOf, type Step } from './modelScript';

/** Plays a reply as Gemini 3 streams it: only the first call is signed, or else an empty text at the end. */
export async function playGemini(steps: Step[], response: ServerResponse, seal: string) {
  const send = (parts: object[], rest = {}, usageMetadata?: object) => {
    const chunk = { candidates: [{ content: { role: 'model', parts }, ...rest }], usageMetadata };
    return new Promise((resolve) => response.write(`data: ${JSON.stringify(chunk)}\r\n\r\n`, resolve));
  };
  let thoughtSignature: string | undefined = seal;

  response.writeHead(200, { 'content-type': 'text/event-stream' }).flushHeaders();
  for (const step of steps) {
    if (typeof step === 'string') await send([{ text: step }]);
    else if ('reasoning' in step) await send([{ text: step.reasoning, thought: true }]);
    else if ('toolCall' in step) {
      const { id, name } = step.toolCall;
      await send([{ functionCall: { id, name, args: JSON.parse(inputOf(step.toolCall)) }, thoughtSignature }]);
      thoughtSignature = undefined;
    } else if (await playFlow(step, response)) return;
  }
  const { input, output } = usageOf(steps);
  const finishReason = steps.some((step) => step.finish === 'length') ? 'MAX_TOKENS' : 'STOP';
  await send(
    [{ text: '', thoughtSignature }],
    { finishReason },
    { promptTokenCount: input, candidatesTokenCount: output },
  );
  response.end();
}
