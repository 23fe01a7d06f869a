import { createRoot } from 'react-dom/client';
import { App } from './App.js';
import { watchToken } from './lib/token.js';
import './styles/index.css';

watchToken();
createRoot(document.getElementById('app') as HTMLElement).render(<App />);
