import '@vscode/codicons/dist/codicon.css';
import './styles/base.css';
import './styles/activity.css';
import './styles/welcome.css';
import './styles/transcript.css';
import './styles/markdown.css';
import './styles/composer.css';
import './styles/sheets.css';
import { render } from 'preact';
import { App } from './App';
import { ignoreSecondClicks } from './controls/clicks';
import { warmUpCommonLanguages } from './markdown/Highlighted';

ignoreSecondClicks();
render(<App />, document.body);
warmUpCommonLanguages();
