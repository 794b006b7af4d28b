import '@vscode/codicons/dist/codicon.css';
import '../styles/base.css';
import '../styles/contextPage.css';
import { render } from 'preact';
import { ignoreSecondClicks } from '../controls/clicks';
import { ProjectContextPage } from './Page';

ignoreSecondClicks();
render(<ProjectContextPage />, document.body);
