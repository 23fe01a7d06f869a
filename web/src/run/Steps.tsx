import type { ReactNode } from 'react';
import type { Step } from '../../../src/ui/protocol.js';
import { Icon } from '../parts/Icon.js';
import { inOrder } from '../parts/in-order.js';
import { Name } from '../parts/Text.js';

const PHASES = {
  waiting: 'Waiting its turn',
  connecting: 'Connecting',
  listing: 'Listing',
  reviewing: 'The LLM is reading',
  probing: 'Calling',
  done: 'Done',
};

export const STATUSES = {
  audited: 'Audited',
  incomplete: 'Incomplete',
  failed: 'Failed',
  'not-connected': 'Not connected',
};

function Sign({ step: { phase, status } }: { step: Step }): ReactNode {
  if (phase !== 'done') return <i className={phase === 'waiting' ? 'spinner idle' : 'spinner'} />;
  if (status === 'not-connected') return <Icon name="minus" />;
  return (
    <span data-tone={status === 'audited' ? 'clear' : 'critical'}>
      <Icon name={status === 'audited' ? 'check' : 'alert'} />
    </span>
  );
}

function StepRow({ step }: { step: Step }): ReactNode {
  const login = step.loginUrl && /^https?:/.test(step.loginUrl) ? new URL(step.loginUrl) : undefined;
  return (
    <li>
      <Sign step={step} />
      <b className="one-line">
        <Name text={step.name} />
      </b>
      <span className="muted one-line">
        {login ? (
          <a href={login.href} target="_blank" rel="noreferrer">
            Sign in at {login.host}
          </a>
        ) : (
          <Name
            text={[step.status ? STATUSES[step.status] : PHASES[step.phase], step.detail].filter(Boolean).join(' · ')}
          />
        )}
      </span>
    </li>
  );
}

export function Steps({ steps }: { steps: Step[] }): ReactNode {
  const done = steps.filter(({ phase }) => phase === 'done').length;
  const fraction = steps.length > 1 ? done / steps.length : steps[0]?.fraction;
  return (
    <div className="progress">
      <div
        className="progress-bar"
        role="progressbar"
        aria-label="Progress"
        aria-valuenow={fraction === undefined ? undefined : Math.round(fraction * 100)}
      >
        <i style={fraction === undefined ? undefined : { width: `${fraction * 100}%` }} />
      </div>
      <ul>
        {steps.length === 0 && (
          <li>
            <i className="spinner" /> <span className="muted">Getting ready</span>
          </li>
        )}
        {inOrder(steps, (step) => (
          <StepRow step={step} />
        ))}
      </ul>
    </div>
  );
}
