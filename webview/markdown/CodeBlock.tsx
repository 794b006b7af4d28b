import highlighter from 'highlight.js/lib/common';
import { CopyButton, IconButton } from '../controls/IconButton';
import { memo } from '../controls/memo';
import { post } from '../host';

// Highlighting takes time in proportion to the text, so a growing or huge block is done in pieces that are kept.
const PIECES = /(?:[^\n]*\n|[^\n]+){1,40}/g;
const LONGEST_PIECE = 8000;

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

const Highlighted = memo(({ code, language }: { code: string; language: string }) => {
  if (code.length > LONGEST_PIECE || !highlighter.getLanguage(language)) return <code>{code}</code>;
  // The highlighter escapes the text, and adds only spans with class names.
  const { value } = highlighter.highlight(code, { language, ignoreIllegals: true });
  return <code dangerouslySetInnerHTML={{ __html: value }} />;
});
