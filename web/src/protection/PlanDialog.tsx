import { type ReactNode, useEffect, useEffectEvent, useState } from 'react';
import type { ProtectOutcome, ProtectPlan, ProtectRequest } from '../../../src/ui/protocol.js';
import { api, useAction } from '../lib/api.js';
import { counted } from '../lib/format.js';
import { Dialog } from '../parts/Dialog.js';
import { Icon } from '../parts/Icon.js';
import { inOrder } from '../parts/in-order.js';
import { Notice, Problem } from '../parts/States.js';
import { Diff, Message, Name } from '../parts/Text.js';
import { Switch } from '../start/Fields.js';

export function Reach({ phrases }: { phrases: string[] }): ReactNode {
  return (
    <ul className="reach">
      {inOrder(phrases, (phrase) => (
        <li>
          <Message text={phrase} />
        </li>
      ))}
    </ul>
  );
}

function Outcomes({ outcomes }: { outcomes: ProtectOutcome[] }): ReactNode {
  return inOrder(outcomes, ({ name, done, words }) => (
    <p>
      <span data-tone={done ? 'clear' : 'medium'}>
        <Icon name={done ? 'check' : 'minus'} />
      </span>{' '}
      <b>
        <Name text={name} />:
      </b>{' '}
      <Message text={words} />
    </p>
  ));
}

function Edits({ plan }: { plan: ProtectPlan }): ReactNode {
  return (
    <>
      {inOrder(plan.problems, (text) => (
        <Notice>
          <Message text={text} />
        </Notice>
      ))}
      {inOrder(plan.edits, ({ name, place, diff, reach }) => (
        <section className="stack tight">
          <figure className="specimen edit">
            <figcaption>
              <code>
                <Name text={name} />
              </code>
              <Name text={place} length={1_000} />
            </figcaption>
            <div className="specimen-text json">
              <Diff parts={diff} />
            </div>
          </figure>
          <Reach phrases={reach} />
        </section>
      ))}
      <Outcomes outcomes={plan.skipped} />
    </>
  );
}

interface Props {
  request: ProtectRequest;
  onApplied(): Promise<void>;
  onClose(): void;
}

/** Shows each edit to a config, makes exactly those when the user agrees, and says how each went. */
export function PlanDialog({ request, onApplied, onClose }: Props): ReactNode {
  const [plan, setPlan] = useState<ProtectPlan>();
  const [outcomes, setOutcomes] = useState<ProtectOutcome[]>();
  const [check, setCheck] = useState(true);
  const planning = useAction();
  const makePlan = useEffectEvent(() =>
    planning.run(() => api<ProtectPlan>('/protection/plan', { method: 'POST', body: request }).then(setPlan)),
  );
  useEffect(() => void makePlan(), []);
  const isUndo = request.action === 'undo';

  async function apply(): Promise<void> {
    const body = { ...request, check: check && !isUndo, digests: plan?.edits.map(({ digest }) => digest) };
    setOutcomes(await api<ProtectOutcome[]>('/protection/apply', { method: 'POST', body }));
    await onApplied();
  }

  if (outcomes) {
    return (
      <Dialog
        key="outcome"
        title={`${counted(outcomes.filter(({ done }) => done).length, 'edit')} made`}
        no="Close"
        onClose={onClose}
      >
        <Outcomes outcomes={outcomes} />
        <p className="muted">A client that is running takes the change when it next starts the server.</p>
      </Dialog>
    );
  }
  const yes = plan?.edits.length ? `${isUndo ? 'Undo' : 'Protect'} ${counted(plan.edits.length, 'server')}` : undefined;
  return (
    <Dialog
      title={isUndo ? 'Take Atalaya out of these entries?' : 'Make these edits?'}
      yes={yes}
      isWide
      onYes={apply}
      onClose={onClose}
    >
      <Problem text={planning.problem} />
      {plan && <Edits plan={plan} />}
      {yes && !isUndo && (
        <Switch label="Start each server once, to check it" isOn={check} onSwitch={setCheck}>
          This runs its command or contacts its URL. One that no longer lists its tools is left as it was.
        </Switch>
      )}
    </Dialog>
  );
}
