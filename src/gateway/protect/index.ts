export { type ApplyOptions, applyPlan } from './apply.js';
export { planProtect, planUndo } from './plan.js';
export { surveyServers } from './survey.js';
export * from './types.js';
