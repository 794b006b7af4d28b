import { useMemo } from 'preact/hooks';
import { memo } from '../controls/memo';
import { GrowingText, parseBlocks, type Block } from './blocks';
import { elementsOf } from './elements';

const BlockView = memo(({ block, growing }: { block: Block; growing: boolean }) => (
  <>{elementsOf(block.tokens, growing)}</>
));

export const Markdown = memo(({ text, growing }: { text: string; growing: boolean }) => {
  const stream = useMemo(() => (growing ? new GrowingText() : undefined), [growing]);
  // A finished text is parsed as a whole, since a link's definition may come after its use.
  const blocks = stream ? stream.blocks(text) : parseBlocks(text);
  return (
    <div class="markdown">
      {blocks.map((block, index) => (
        <BlockView key={index} block={block} growing={growing && index === blocks.length - 1} />
      ))}
    </div>
  );
});
