import { CopyButton, IconButton } from '../controls/IconButton';
import { memo } from '../controls/memo';
import { post } from '../host';
import { Highlighted } from './Highlighted';
import { piecesOf } from './pieces';

interface CodeBlockProps {
  code: string;
  language: string;
}

export const CodeBlock = memo(({ code, language }: CodeBlockProps) => {
  const text = code.replace(/\n$/, '');
  const pieces = piecesOf(text, language);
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
