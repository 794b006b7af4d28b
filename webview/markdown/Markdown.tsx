import { useMemo } from 'preact/hooks';
import { memo } from '../controls/memo';
import { GrowingText, parseBlocks, type TokenBlock } from './blocks';
import { elementsOf } from './elements';

const BlockView = memo(({ block }: { block: TokenBlock }) => <>{elementsOf(block.tokens)}</>);

export const MarkdownView = memo(({ text, growing }: { text: string; growing: boolean }) => {
  const stream = useMemo(() => new GrowingText(), []);
  // A link's definition may be in any block, so a finished text that has one is parsed as a whole.
  const blocks = !growing && text.includes(']:') ? parseBlocks(text) : stream.blocks(text);
  return (
    <div class="markdown">
      {blocks.map((block, index) => (
        <BlockView key={index} block={block} />
      ))}
    </div>
  );
});
