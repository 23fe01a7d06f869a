import { type ReactNode, useEffect, useRef } from 'react';
import type { Loaded } from '../lib/api.js';
import type { Tone } from '../lib/format.js';
import { Link } from '../lib/router.js';
import { Advice } from './Advice.js';
import { Icon, Tower } from './Icon.js';

/** Names the tab, and takes the focus so that a screen reader hears of the new page. */
export function PageTitle({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  const heading = useRef<HTMLHeadingElement>(null);
  useEffect(() => {
    document.title = `${title} · Atalaya`;
    heading.current?.focus({ preventScroll: true });
  }, [title]);
  return (
    <h1 ref={heading} tabIndex={-1}>
      {children ?? title}
    </h1>
  );
}

export function PageHead({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="night">
      <div className="wrap page-head">
        <PageTitle title={title} />
        {children}
      </div>
    </div>
  );
}

/** A page with one thing to decide or to know. */
export function Sheet({ title, lead, children }: { title: string; lead?: string; children: ReactNode }): ReactNode {
  return (
    <div className="sheet">
      <PageHead title={title}>{lead && <p>{lead}</p>}</PageHead>
      <div className="wrap">
        <div className="panel stack">{children}</div>
      </div>
    </div>
  );
}

export function Empty({ title, children }: { title: string; children?: ReactNode }): ReactNode {
  return (
    <div className="empty">
      <Tower />
      <h2>{title}</h2>
      {children}
    </div>
  );
}

export function Notice({ tone = 'medium', children }: { tone?: Tone; children: ReactNode }): ReactNode {
  return (
    <div className="notice" data-tone={tone}>
      <Icon name="alert" />
      <div>{children}</div>
    </div>
  );
}

export function Problem({ text }: { text: string | undefined }): ReactNode {
  if (!text) return null;
  return (
    <div role="alert">
      <Notice tone="critical">
        <Advice text={text} />
      </Notice>
    </div>
  );
}

export function Loading(): ReactNode {
  return (
    <div role="status" className="loading">
      <span className="unseen">Loading</span>
      <div className="night">
        <div className="wrap page-head">
          <i className="bone bone-title" />
          <i className="bone" />
        </div>
      </div>
      <div className="wrap page">
        <i className="bone bone-row" />
        <i className="bone bone-row" />
        <i className="bone bone-row" />
      </div>
    </div>
  );
}

export function Failure({ title, problem, retry }: { title: string; problem: string; retry?(): void }): ReactNode {
  return (
    <Sheet title={title}>
      <Problem text={problem} />
      <div className="actions">
        {retry && (
          <button type="button" className="button primary" onClick={retry}>
            Try again
          </button>
        )}
        <Link className="button" to="/history">
          Go to the history
        </Link>
      </div>
    </Sheet>
  );
}

/** What to show in place of data that has not come. */
export function Pending({ loaded, failure }: { loaded: Loaded<unknown>; failure: string }): ReactNode {
  return loaded.problem ? <Failure title={failure} problem={loaded.problem} retry={loaded.reload} /> : <Loading />;
}
