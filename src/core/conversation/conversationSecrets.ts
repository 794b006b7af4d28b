import { LRUCache } from 'lru-cache';
import { KnownSecrets } from '../workspace/knownSecrets';
import type { Conversation } from './conversation';

// Apart from the conversation, which is stored. By its id, since it is read anew when the user returns to it.
const byId = new LRUCache<string, KnownSecrets>({ max: 100, memoMethod: () => new KnownSecrets() });

/** The values that this conversation has had redacted, and those of its project's credential files. */
export const secretsOf = ({ id }: Conversation): KnownSecrets => byId.memo(id);
