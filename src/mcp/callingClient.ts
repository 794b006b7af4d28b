/** Who makes a call, and its roots. Up to 2025 a client tells this once, and from revision 2026-07-28 with each call. */
import { CLIENT_CAPABILITIES_META_KEY, CLIENT_INFO_META_KEY, inputRequired } from '@modelcontextprotocol/server';
import type { InputRequiredResult, Server, ServerContext } from '@modelcontextprotocol/server';
import * as z from 'zod';

const ROOTS_MS = 3000;
/** The SDK's own schema refuses the whole list for one root that is no file address. */
const ROOTS = z
  .object({ roots: z.array(z.object({ uri: z.string() })) })
  .transform(({ roots }) => roots.map(({ uri }) => uri));
const ENVELOPE = z.object({
  [CLIENT_INFO_META_KEY]: z.object({ name: z.string() }).optional(),
  [CLIENT_CAPABILITIES_META_KEY]: z.object({ roots: z.unknown().optional() }),
});

export class CallingClient {
  private listedRoots?: Promise<string[]>;

  constructor(private readonly server: Server) {
    server.setNotificationHandler('notifications/roots/list_changed', () => void (this.listedRoots = undefined));
  }

  name({ mcpReq }: ServerContext): string {
    const info = ENVELOPE.safeParse(mcpReq.envelope).data?.[CLIENT_INFO_META_KEY] ?? this.server.getClientVersion();
    return info?.name ?? '';
  }

  /** Or the result that asks for them, after which the client makes its call again. */
  async roots({ mcpReq }: ServerContext): Promise<string[] | InputRequiredResult> {
    const envelope = ENVELOPE.safeParse(mcpReq.envelope).data;
    if (!envelope) return (this.listedRoots ??= this.listRoots());
    const wasAsked = mcpReq.inputResponses !== undefined || mcpReq.requestState() !== undefined;
    if (envelope[CLIENT_CAPABILITIES_META_KEY].roots && !wasAsked)
      return inputRequired({ inputRequests: { roots: inputRequired.listRoots() }, requestState: 'askedForRoots' });
    return ROOTS.safeParse(mcpReq.inputResponses?.roots).data ?? [];
  }

  private async listRoots(): Promise<string[]> {
    if (!this.server.getClientCapabilities()?.roots) return [];
    return this.server.request({ method: 'roots/list' }, ROOTS, { timeout: ROOTS_MS }).catch(() => []);
  }
}
