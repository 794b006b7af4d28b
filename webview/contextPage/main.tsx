import '@vscode/codicons/dist/codicon.css';
import '../styles/base.css';
import '../styles/contextPage.css';
import { render } from 'preact';
import { ProjectContextPage } from './Page';

render(<ProjectContextPage />, document.body);
