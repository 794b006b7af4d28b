// Saves a large conversation or a pin in the folder that it is given, over and over, until it is killed.
import { newConversation, newTurn } from '../../src/core/conversation/conversation';
import { ConversationStore } from '../../src/node/conversationStore';
import { PinStore } from '../../src/node/pinStore';

async function keepWriting([kind, folder]: string[]) {
  const text = 'x'.repeat(4_000_000);
  const conversation = { ...newConversation('a'), turns: [newTurn('t', text)] };
  const [conversations, pins] = [new ConversationStore(folder), new PinStore(folder)];
  for (;;) {
    if (kind === 'pins') await pins.change('/project', () => [{ kind: 'url', value: text, readOnly: false }]);
    else {
      conversation.turns[0].text = (conversation.turns[0].text.startsWith('x') ? 'y' : 'x').repeat(text.length);
      conversations.changed(conversation);
      await conversations.flush();
    }
  }
}

void keepWriting(process.argv.slice(2));
