import { type ReactNode, useEffect, useState } from 'react';
import { messageOf } from '../../../src/base/errors.js';
import type { Question, RunView } from '../../../src/ui/protocol.js';
import { api, useAction } from '../lib/api.js';
import { auditPath, navigate } from '../lib/router.js';
import { FilesTried } from '../parts/Files.js';
import { Failure, Loading, Problem, Sheet } from '../parts/States.js';
import { sentDrafts } from '../start/draft.js';
import { ChooseServers, ConfirmCommand, ConfirmPackage, ConfirmProbe } from './Questions.js';
import { Steps } from './Steps.js';

/** Each request is answered when the run next changes. */
function useRun(id: string): { run?: RunView; problem?: string } {
  const [state, setState] = useState<{ run?: RunView; problem?: string }>({});
  useEffect(() => {
    const stop = new AbortController();
    async function follow(): Promise<void> {
      for (let revision = -1; ; ) {
        const run = await api<RunView>(`/runs/${id}?after=${revision}`, { signal: stop.signal });
        const draft = sentDrafts.get(id);
        if (run.state === 'done' && draft) sentDrafts.set(run.auditId, draft);
        if (run.state === 'done') return navigate(auditPath(run.auditId), { replace: true });
        setState({ run });
        if (run.state === 'failed' || run.state === 'cancelled') return;
        revision = run.revision;
      }
    }
    follow().catch((error) => stop.signal.aborted || setState({ problem: messageOf(error) }));
    return () => stop.abort();
  }, [id]);
  return state;
}

function questionWords(question: Question): [string, string] {
  if (question.about === 'command') {
    return ['Start this command?', 'It gets no shell and a minimal environment, and is stopped afterwards.'];
  }
  if (question.about === 'package') {
    return [
      'Install this package?',
      'Its install scripts and its code run in a sandbox, with decoy credentials and no network.',
    ];
  }
  if (question.about === 'servers') {
    return [
      'Which servers may be started?',
      'To see what a server lists, its command must run or its URL be contacted.',
    ];
  }
  return question.tools.length > 0
    ? ['Confirm the plan', 'These tools will really be called, with a harmless input for each case.']
    : ['Nothing to probe', 'No tool that is safe to call takes any text.'];
}

function wordsFor(run: RunView): [string, string] {
  if (run.state === 'asking') return questionWords(run.question);
  if (run.state === 'failed') return [run.files ? 'No servers found' : `The ${run.kind} failed`, 'Nothing was saved.'];
  if (run.state === 'cancelled') return ['Cancelled', 'Nothing was saved.'];
  if (run.state === 'cancelling') return ['Stopping…', 'Waiting for the servers to end.'];
  return run.kind === 'probe'
    ? ['Probing…', 'Only the canaries are aimed at.']
    : ['Auditing…', 'No tool is called and no resource is read.'];
}

export function RunPage({ id }: { id: string }): ReactNode {
  const { run, problem } = useRun(id);
  const answering = useAction();
  const cancelling = useAction();
  if (problem) return <Failure title="This run cannot be followed" problem={problem} />;
  if (!run) return <Loading />;

  const [title, lead] = wordsFor(run);
  const goBack = (): void => (history.length > 1 ? history.back() : navigate(run.kind === 'probe' ? '/probe' : '/'));
  const stop = (): Promise<void> => cancelling.run(() => api(`/runs/${id}/cancel`, { method: 'POST' }));
  const answer = (chosen: number[]): Promise<void> =>
    answering.run(() => api(`/runs/${id}/answer`, { method: 'POST', body: { revision: run.revision, chosen } }));
  const cancel = (
    <button type="button" className="button" disabled={run.state === 'cancelling'} onClick={stop}>
      Cancel
    </button>
  );
  const question = run.state === 'asking' ? run.question : undefined;

  return (
    <Sheet title={title} lead={lead}>
      <Problem text={answering.problem ?? cancelling.problem} />
      {question?.about === 'command' && <ConfirmCommand {...{ question, answer, cancel }} />}
      {question?.about === 'package' && <ConfirmPackage {...{ question, answer, cancel }} />}
      {question?.about === 'servers' && <ChooseServers {...{ question, answer, cancel }} />}
      {question?.about === 'probe' && <ConfirmProbe {...{ question, answer, cancel }} />}
      {(run.state === 'working' || run.state === 'cancelling') && (
        <>
          <Steps steps={run.steps} />
          <div className="actions pinned">
            {cancel}
            {run.steps.some(({ phase }) => phase === 'reviewing') && (
              <small>If only the LLM is left, the rules' report is kept.</small>
            )}
          </div>
        </>
      )}
      {run.state === 'cancelled' && <p>Everything that was started has been stopped.</p>}
      {run.state === 'failed' && (
        <>
          <Problem text={run.problem} />
          <FilesTried files={run.files ?? []} />
        </>
      )}
      {(run.state === 'failed' || run.state === 'cancelled') && (
        <div className="actions">
          <button type="button" className="button primary" onClick={goBack}>
            Go back
          </button>
        </div>
      )}
    </Sheet>
  );
}
