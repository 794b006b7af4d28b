import { h, type ComponentChild, type ComponentChildren } from 'preact';
import { CopyButton, IconButton } from '../controls/IconButton';
import { memo } from '../controls/memo';
import { post } from '../host';
import { Highlighted } from './Highlighted';
import type { Token } from './blocks';
import { piecesOf } from './pieces';
import { citations, codeTarget, linkTarget, type LinkTarget } from './targets';

interface CodeBlockProps {
  code: string;
  language: string;
}

const CodeBlock = memo(({ code, language }: CodeBlockProps) => {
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

/** Builds elements straight from the parser's tokens, so that a model's text is never read as HTML. */
export function elementsOf(tokens: Token[]): ComponentChild[] {
  const top: ComponentChild[] = [];
  const open: { token: Token; children: ComponentChild[] }[] = [];
  const add = (child: ComponentChild) => (open.at(-1)?.children ?? top).push(child);
  for (const token of tokens) {
    if (token.nesting === 1) open.push({ token, children: [] });
    else if (token.nesting === 0)
      add(
        leaf(
          token,
          open.some((outer) => outer.token.tag === 'a'),
        ),
      );
    else {
      const closed = open.pop();
      if (closed) add(container(closed.token, closed.children));
    }
  }
  return top;
}

function container(token: Token, children: ComponentChild[]): ComponentChild {
  if (token.hidden) return children;
  switch (token.tag) {
    case 'a':
      return <Link target={linkTarget(token.attrGet('href') ?? '')}>{children}</Link>;
    case 'ol':
      return <ol start={Number(token.attrGet('start') ?? 1)}>{children}</ol>;
    case 'table':
      return (
        <div class="table">
          <table>{children}</table>
        </div>
      );
    case 'th':
    case 'td':
      return h(token.tag, { class: token.attrGet('style')?.replace('text-align:', 'align-') }, children);
    default:
      return h(token.tag, null, children);
  }
}

function leaf(token: Token, inLink: boolean): ComponentChild {
  switch (token.type) {
    case 'text':
      if (inLink || !/:\d/.test(token.content)) return token.content;
      return citations(token.content).map(({ text, target }) => (target ? <Link target={target}>{text}</Link> : text));
    case 'inline':
      return elementsOf(token.children ?? []);
    case 'fence':
    case 'code_block':
      return <CodeBlock code={token.content} language={/[\w+#-]*/.exec(token.info.trim())?.[0] ?? ''} />;
    case 'code_inline':
      return (
        <Link target={inLink ? undefined : codeTarget(token.content)}>
          <code>{token.content}</code>
        </Link>
      );
    case 'image':
      // Loading an image would tell its server whatever the model put in the address.
      return (
        <Link target={linkTarget(token.attrGet('src') ?? '')}>[image{token.content && `: ${token.content}`}]</Link>
      );
    case 'softbreak':
    case 'hardbreak':
      return <br />;
    case 'hr':
      return <hr />;
    default:
      return token.content;
  }
}

/** It has no `href`: the editor follows those by itself, and the host is to judge every target. */
function Link({ target, children }: { target?: LinkTarget; children: ComponentChildren }) {
  if (!target) return <>{children}</>;
  const follow = (event: Event) => {
    event.stopPropagation();
    post(target);
  };
  return (
    <span
      class="link"
      role="link"
      tabIndex={0}
      title={target.type === 'openLink' ? target.url : `Open ${target.path}`}
      onClick={follow}
      onKeyDown={(event) => event.key === 'Enter' && follow(event)}
    >
      {children}
    </span>
  );
}
