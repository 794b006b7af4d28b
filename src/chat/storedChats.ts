import { transcriptOf } from '../core/conversation/transcript';
import type { Chats } from '../core/references/hostSources';
import type { Pin } from '../core/request/pins';
import { foldName } from '../core/workspace/paths';
import type { ChatHost, ConversationStorage } from './host';

/** Where titles repeat, the later conversations get a number. */
async function idsByTitle(store: ConversationStorage): Promise<Map<string, string>> {
  const ids = new Map<string, string>();
  for (const { id, title } of (await store.list()).rows.reverse()) {
    let name = title;
    for (let number = 2; ids.has(name); number++) name = `${title} (${number})`;
    ids.set(name, id);
  }
  return ids;
}

/** What `@chat` reads. */
export function storedChats(store: ConversationStorage): Chats {
  return {
    titles: async () => [...(await idsByTitle(store)).keys()].reverse(),
    titleOf: async (id) => [...(await idsByTitle(store))].find(([, other]) => other === id)?.[0],
    transcript: async (title) => {
      const id = (await idsByTitle(store)).get(title);
      const conversation = id === undefined ? undefined : await store.open(id);
      return conversation && transcriptOf(conversation.turns);
    },
  };
}

/** Returns a mapping that gives the pin of a conversation its id and its present title, if `pins` hold any. */
export async function followingChats(store: ConversationStorage, pins: Pin[]): Promise<(pin: Pin) => Pin> {
  const chats = pins.some(({ kind }) => kind === 'chat') ? [...(await idsByTitle(store))] : [];
  return (pin) => {
    if (pin.kind !== 'chat') return pin;
    const chat = pin.chatId
      ? chats.find(([, id]) => id === pin.chatId)
      : (chats.find(([title]) => title === pin.value) ??
        chats.find(([title]) => foldName(title) === foldName(pin.value)));
    return chat ? { ...pin, value: chat[0], chatId: chat[1] } : pin;
  };
}

/** A folder's pins, with each conversation under its present title. */
export async function readPins(host: ChatHost, folder: string) {
  const { pins, notices } = await host.pins.read(folder);
  return { pins: pins.map(await followingChats(host.conversations, pins)), notices };
}

/** The pins of every folder, by folder. */
export async function readAllPins(host: ChatHost): Promise<Map<string, Pin[]>> {
  const all = new Map<string, Pin[]>();
  for (const folder of await host.pins.folders()) all.set(folder, (await host.pins.read(folder)).pins);
  return all;
}
