import { CopyButton, IconButton } from '../controls/IconButton';
import { memo } from '../controls/memo';
import { post } from '../host';
import { Highlighted, LONGEST_PIECE } from './Highlighted';

// Highlighting takes time in proportion to the text, so a growing or huge block is done in pieces that are kept.
// A piece runs on towards a blank line, where it is less likely to split a comment or a string.
const PIECES = /(?:[^\n]*\n|[^\n]+){1,16}(?:[^\n]+\n?){0,10}/g;

interface CodeBlockProps {
  code: string;
  language: string;
  growing: boolean;
}

export const CodeBlock = memo(({ code, language, growing }: CodeBlockProps) => {
  const text = code.replace(/\n$/, '');
  const pieces = growing || text.length > LONGEST_PIECE ? (text.match(PIECES) ?? []) : [text];
  return (
    <div class="code-block" role="group" aria-label={`${language} code`.trim()}>
      <header>
        <span class="muted">{language}</span>
        <CopyButton label="Copy code" text={text} />
        <IconButton icon="insert" label="Insert code" onClick={() => post({ type: 'insert', text })} />
      </header>
      <pre>
        {pieces.map((piece, index) => (
          <Highlighted key={index} code={piece} language={language} />
        ))}
      </pre>
    </div>
  );
});
