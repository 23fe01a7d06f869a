/**
 * Why one request gave no answer. After `batch` the next batch may still succeed, after `size` a smaller one may,
 * and after `endpoint` there is no use in going on.
 */
export class ReviewFailure extends Error {
  override name = 'ReviewFailure';
  readonly scope: 'batch' | 'size' | 'endpoint';

  constructor(scope: ReviewFailure['scope'], message: string) {
    super(message);
    this.scope = scope;
  }
}
