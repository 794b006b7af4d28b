import { useMemo } from 'preact/hooks';
import { memo } from '../controls/memo';
import { GrowingText, parseBlocks, type MarkdownBlock } from './blocks';
import { elementsOf } from './elements';

const BlockView = memo(({ block }: { block: MarkdownBlock }) => <>{elementsOf(block.tokens)}</>);

export const Markdown = memo(({ text, growing }: { text: string; growing: boolean }) => {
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
