import { type ReactNode, useLayoutEffect } from 'react';
import { lastVisitTo } from '../lib/place.js';
import { Link, useAddress } from '../lib/router.js';
import { stored, useStored } from '../lib/stored.js';
import { Icon, Tower } from './Icon.js';

const theme = stored('atalaya-theme');

const SECTIONS = [
  { to: '/', label: 'Audit', pattern: /^\/$/ },
  { to: '/probe', label: 'Probe', pattern: /^\/probe/ },
  { to: '/protection', label: 'Protection', pattern: /^\/protection/ },
  { to: '/history', label: 'History', pattern: /^\/(history|compare)/ },
];

/** Switching back to what the system uses forgets the choice, so that the page follows the system again. */
function ThemeButton(): ReactNode {
  const chosen = useStored(theme);
  const system = matchMedia('(prefers-color-scheme: dark)').matches ? 'dark' : 'light';
  const other = (chosen ?? system) === 'dark' ? 'light' : 'dark';
  useLayoutEffect(() => {
    document.documentElement.style.colorScheme = chosen ?? '';
  }, [chosen]);
  return (
    <button
      type="button"
      className="icon-button"
      aria-label={`Use the ${other} theme`}
      onClick={() => theme.set(other === system ? null : other)}
    >
      <Icon name={other === 'dark' ? 'moon' : 'sun'} />
    </button>
  );
}

export function Masthead(): ReactNode {
  const { pathname } = useAddress();
  return (
    <header className="night">
      <div className="wrap masthead">
        <Link to="/" className="wordmark">
          <Tower /> <span>Atalaya</span>
        </Link>
        <nav aria-label="Main">
          {SECTIONS.map(({ to, label, pattern }) => (
            <Link key={to} to={lastVisitTo(to)} aria-current={pattern.test(pathname) && 'page'}>
              {label}
            </Link>
          ))}
        </nav>
        <ThemeButton />
      </div>
    </header>
  );
}
